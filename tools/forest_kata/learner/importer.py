"""Imports a solution from its snapshot: never from disk, and never from cached bytecode."""

import __future__

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from forest_kata.course.stages import EXERCISE_OF
from forest_kata.learner.solution import Solution
from forest_kata.learner.source import Source

# A package, a file, or another exercise that is not written yet.
_NOT_HERE = (ModuleNotFoundError, OSError, NotImplementedError)


class ReferenceImported(ImportError):
    """A solution tried to import `kata.solutions`."""


class FunctionMissing(ImportError):
    """The file ran, and left no function of that name."""


class Importer:
    """Serves `kata.grow` and plain `grow` alike, whatever the files were called."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._aliases = {EXERCISE_OF[f]: home for f, home in solution.homes.items()}
        self._served: list[str] = []
        self.skipped: list[Exception] = []
        """The errors of the top-level statements that were passed over."""
        self._hidden = {n: sys.modules.pop(n) for n in list(sys.modules) if _is_kata(n)}
        sys.meta_path.insert(0, self)

    def close(self) -> None:
        sys.meta_path.remove(self)
        for name in self._served:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)

    def function(self, name: str) -> Callable[..., Any]:
        found: object = getattr(self._module(self._solution.homes[name]), name, None)
        if not callable(found):
            raise FunctionMissing(name)
        return found

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        name = fullname.removeprefix("kata.")
        if name == "solutions":
            raise ReferenceImported(fullname)
        known = name == "kata" or name in self._solution.modules or name in self._aliases
        # A student's random.py must not hide the standard library's.
        if not known or fullname in sys.stdlib_module_names:
            return None
        self._served.append(fullname)
        return ModuleSpec(fullname, self, is_package=fullname == "kata")  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        package, _, name = module.__name__.rpartition(".")
        if module.__name__ == "kata":
            return
        if not package:
            sys.modules[name] = self._module(name)
        elif source := self._solution.modules.get(name):
            module.__file__ = source.path
            self._run(source, vars(module))
            for function in self._solution.supplied:
                if function in vars(module):
                    setattr(module, function, self.function(function))
        else:
            self._fill_alias(module, self._module(self._aliases[name]))

    def _run(self, source: Source, namespace: dict[str, Any]) -> None:
        code = compile(source.data, source.path, "exec", dont_inherit=True)
        is_notebook = source.path.lower().endswith(".ipynb")
        if not (is_notebook or self._solution.away_from_home):
            exec(code, namespace)
            return
        # Statement by statement, so that a plot or a demo that cannot run here stops nothing else.
        flags = code.co_flags & __future__.annotations.compiler_flag
        for statement in ast.parse(source.data).body:
            part = ast.Module([statement], type_ignores=[])
            try:
                exec(compile(part, source.path, "exec", flags, dont_inherit=True), namespace)
            except Exception as error:
                follows = self.skipped and isinstance(error, NameError)
                harmless = is_notebook or follows or isinstance(error, _NOT_HERE)
                if isinstance(error, ReferenceImported) or not harmless:
                    raise
                self.skipped.append(error)

    def _fill_alias(self, alias: ModuleType, home: ModuleType) -> None:
        vars(alias).update({k: v for k, v in vars(home).items() if not k.startswith("__")})
        # Three files pasted into one import functions that are defined further down.
        for function in self._solution.homes:
            definition = self._solution.definition(function)
            if definition and not definition.imported:
                vars(alias).setdefault(function, self._deferred(function))

    def _deferred(self, function: str) -> Callable[..., Any]:
        return lambda *args, **keywords: self.function(function)(*args, **keywords)

    def _module(self, name: str) -> ModuleType:
        return import_module(f"kata.{name}")


def _is_kata(module: str) -> bool:
    return module.partition(".")[0] == "kata"
