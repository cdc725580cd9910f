"""Makes a solution's functions from its snapshot, running only the statements that they need.

A module starts empty. Asking it for a name runs what defines that name, so a demo, a test or a
plot beside the functions never runs at all.
"""

import builtins
import sys
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from forest_kata.course.stages import EXERCISE_OF, HELPERS
from forest_kata.runner.solution import KIT_GIVEN, Solution
from forest_kata.runner.source import Source
from forest_kata.runner.statements import Statement

type Compiled = Callable[[Statement], CodeType]


class ReferenceImported(ImportError):
    """A solution tried to import `kata.solutions`."""


class FunctionMissing(ImportError):
    """Nothing callable has that name."""


class Loader:
    """Serves `kata.grow` and plain `grow` alike, whatever the files were called."""

    def __init__(self, solution: Solution, compiled: Compiled) -> None:
        self.solution, self._compiled = solution, compiled
        self._errors: dict[tuple[str, str], BaseException] = {}
        """For a file and a name, why the statement that should have bound it failed."""
        self._done: set[tuple[str, Statement]] = set()
        self._served: list[str] = []
        self._hidden = {n: sys.modules.pop(n) for n in list(sys.modules) if _is_kata(n)}
        sys.meta_path.insert(0, self)

    def close(self) -> None:
        sys.meta_path.remove(self)
        for name in self._served:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)

    def function(self, name: str) -> Callable[..., Any]:
        if (definition := self.solution.definition(name)) and definition.error:
            raise definition.error  # even if an import has given the name a value
        found: object = getattr(self.module(self.solution.homes[name]), name, None)
        if not callable(found):
            raise FunctionMissing(name)
        return found

    def module(self, name: str) -> ModuleType:
        return import_module(f"kata.{name}")

    def cause_of(self, error: BaseException) -> BaseException:
        """A name may be missing only because the statement that binds it has failed."""
        if not isinstance(error, NameError):
            return error
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        return self._errors.get((frame.f_code.co_filename, error.name or ""), error)

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        name = fullname.removeprefix("kata.")
        if name == "solutions":
            raise ReferenceImported(fullname)
        known = {"kata", "given", *self.solution.modules, *EXERCISE_OF.values()}
        # A student's random.py must not hide the standard library's.
        if name not in known or fullname in sys.stdlib_module_names:
            return None
        self._served.append(fullname)
        return ModuleSpec(fullname, self, is_package=fullname == "kata")  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        package, _, name = module.__name__.rpartition(".")
        if package:
            vars(module)["__getattr__"] = partial(self._look_up, name, vars(module))
            if source := self.solution.modules.get(name):
                vars(module).update(__file__=source.path, display=print)
        elif name == "kata":
            vars(module)["__getattr__"] = self._submodule
        else:
            sys.modules[name] = self.module(name)

    def _submodule(self, name: str) -> ModuleType:
        if name.startswith("__") or not self.find_spec(f"kata.{name}", None):
            raise AttributeError(f"module 'kata' has no attribute {name!r}")
        return self.module(name)

    def _look_up(self, module: str, namespace: dict[str, Any], name: str) -> Any:
        if name == "__all__":
            return self._exports(module)
        if lender := self._lender(module, name):
            namespace[name] = getattr(self.module(lender), name)
        elif (source := self.solution.modules.get(module)) and not name.startswith("__"):
            self._define(module, source, namespace, name)
            if name not in namespace and (source.path, name) in self._errors:
                raise self._errors[source.path, name]
        if name not in namespace:
            raise AttributeError(f"module 'kata.{module}' has no attribute {name!r}")
        return namespace[name]

    def _lender(self, module: str, name: str) -> str | None:
        """The other module that answers for this name, if any does."""
        solution = self.solution
        source, home = solution.modules.get(module), solution.homes.get(name)
        is_own = source is not None and name in source.outline.definitions
        if module == "given":
            return KIT_GIVEN if name in HELPERS or not is_own else None
        if name in solution.supplied or EXERCISE_OF.get(name) == module:
            return home if home != module else None
        if not source:  # an exercise that was pasted into another file, with its helpers
            return next((h for f, h in solution.homes.items() if EXERCISE_OF[f] == module), None)
        return None

    def _define(self, module: str, source: Source, namespace: dict[str, Any], name: str) -> None:
        borrowed = {*self.solution.supplied, *(HELPERS if module == "given" else ())} - {name}
        statements = source.outline.needed([name], borrowed)
        for other in borrowed & {used for statement in statements for used in statement.uses}:
            if other in source.outline.definitions:
                getattr(self.module(module), other)
        for statement in statements:
            if (key := (module, statement)) not in self._done:
                self._done.add(key)
                self._run(statement, source, namespace)

    def _run(self, statement: Statement, source: Source, namespace: dict[str, Any]) -> None:
        before = {n: namespace.get(n, getattr(builtins, n, None)) for n in statement.binds}
        try:
            exec(self._compiled(statement), namespace)
        except BaseException as error:  # it matters only if the name is then missed
            if isinstance(error, KeyboardInterrupt):
                raise
            self._errors |= {(source.path, name): self.cause_of(error) for name in statement.binds}
        for name, old in before.items():
            # A demo's `gini = gini(y)` or `sum = 0` must not take a function away.
            if callable(old) and not callable(namespace.get(name, old)):
                namespace[name] = old if f"{name}(" in source.text else namespace[name]

    def _exports(self, module: str) -> list[str]:
        """What `import *` brings: the names that some function uses, and so no demo's."""
        modules = self.solution.modules
        lenders = [KIT_GIVEN] if module == "given" else []
        lenders += [home for f, home in self.solution.homes.items() if EXERCISE_OF[f] == module]
        offered = {
            name
            for lender in (module, *lenders)
            if lender in modules
            for name in modules[lender].outline.definitions
        }
        wanted = {
            used
            for other, source in modules.items()
            if other != module
            for statement in source.outline.needed(source.outline.functions)
            for used in statement.uses
        }
        return sorted(name for name in offered & wanted if self._can_export(module, name))

    def _can_export(self, module: str, name: str) -> bool:
        try:
            return name[0] != "_" and hasattr(self.module(module), name)
        except Exception:
            return False


def _is_kata(module: str) -> bool:
    return module.partition(".")[0] == "kata"
