"""The plugin behind bare `pytest`. It calls the learner's code directly, so debuggers work."""

import sys
from collections.abc import Generator
from functools import cached_property
from pathlib import Path

import pytest

from forest_kata.checking.check import check
from forest_kata.checking.snippet import call_text
from forest_kata.checking.stage import YoursPlugin, explain
from forest_kata.course.paths import SOLUTIONS, require_solutions
from forest_kata.course.stages import STAGES, Stage, prerequisites
from forest_kata.errors import KataError
from forest_kata.exercises.common.case import Failure
from forest_kata.runner.calls import Call
from forest_kata.runner.executor import Executor
from forest_kata.runner.finding import read_solution
from forest_kata.runner.program import Program
from forest_kata.runner.solution import Solution

SECONDS_A_TEST = 30
_STAGE_OF_FILE = {stage.tests.name: stage for stage in STAGES.values()}


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("forest kata").addoption
    add("--stage", choices=list(STAGES), help="run one stage, locked or not")
    add("--solutions", action="store_true", help="test the reference solution")
    add("--solution", type=Path, metavar="PATH", help="test this file or folder, unconfined")
    add("--seed", type=int, default=0, help="draw other random cases")
    add("--step", action="store_true", help="repeat a failing call in the debugger, line by line")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "rule(id): the rule in course.toml that a test is about")
    config.addinivalue_line("markers", "showcase: for a learner to see, and never graded")
    config.pluginmanager.register(_Stages(config))


class _Stages(YoursPlugin):
    def __init__(self, config: pytest.Config) -> None:
        self._option = config.getoption
        self._config = config
        self._executor = Executor()
        self._programs: dict[str, Program] = {}
        self._failures: dict[str, Failure] = {}
        """The first of each stage."""
        config.add_cleanup(self._executor.close)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if only := self._option("stage"):
            others = [item for item in items if _stage_of(item) is not STAGES[only]]
            self._config.hook.pytest_deselected(items=others)
            items[:] = [item for item in items if item not in others]
        for item in filter(_stage_of, items):
            if not item.get_closest_marker("timeout") and not self._option("timeout"):
                item.add_marker(pytest.mark.timeout(SECONDS_A_TEST))

    def pytest_runtest_setup(self, item: pytest.Function) -> None:
        if (stage := _stage_of(item)) is None:
            return
        for earlier in prerequisites(stage):
            if earlier.id in self._failures:
                pytest.skip(f"locked: pass stage {earlier.number}, {earlier.id}, first")
        if (failure := self._failures.get(stage.id)) and failure.not_started:
            pytest.skip(f"not started: {failure.message}")
        if stage.id not in self._programs:
            self._programs[stage.id] = Program(self._solution, [self._executor])
        self.begin(item, self._programs[stage.id], self._option("seed"))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Generator[None]:
        if (stage := _stage_of(item)) is None:
            return (yield)
        try:
            return (yield)
        except (Exception, pytest.fail.Exception) as error:
            failure = explain(error, self.latest, item, stage)
            self._failures.setdefault(stage.id, failure)
            if self._option("step") and failure.case and call_text(failure):
                self._step_through(failure.case.call(), failure.message)
            if isinstance(error, AssertionError) and not failure.crash:
                error.add_note(failure.message)
                raise
        if failure.not_started:
            stop = pytest.skip.Exception if stage.bonus else pytest.fail.Exception
            raise stop(f"not started: {failure.message} {stage.task}", pytrace=False)
        if failure.crash and failure.crash.error and self._option("usepdb"):
            raise failure.crash.error
        pytest.fail(failure.message, pytrace=False)

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        """The checker's own diagnosis. It edits the code, and so runs it in a confined process."""
        failed = [stage for stage, failure in self._failures.items() if not failure.not_started]
        if not failed or any(map(self._option, ("usepdb", "step", "no_summary"))):
            return
        from forest_kata.cli.workers import workers
        from forest_kata.ui.console import as_text
        from forest_kata.ui.problem import problem_parts

        self._executor.close()
        with workers(1) as started:
            *_, report = check(self._solution, started, self._option("seed"), only=failed[0])
        if report.problem:
            terminalreporter.write_sep("=", "Forest Kata")
            text = as_text(problem_parts(report, report.problem), 78, sys.stdout.encoding)
            for line in text.splitlines():  # pytest escapes the whole of what it cannot encode
                terminalreporter.write_line(line)

    @cached_property
    def _solution(self) -> Solution:
        path = SOLUTIONS if self._option("solutions") else self._option("solution")
        try:
            if self._option("solutions"):
                require_solutions("test the reference")
            solution = read_solution(path.absolute() if path else self._config.rootpath)
            return solution.with_helpers_judged() if self._option("stage") else solution
        except KataError as error:
            pytest.exit(str(error))

    def _step_through(self, call: Call, description: str) -> None:
        import pdb

        from pytest_timeout import pytest_enter_pdb

        function = self._executor.loader.function(call.function)
        pytest_enter_pdb()  # stops the test's clock
        self._config.pluginmanager.getplugin("capturemanager").suspend(in_=True)
        print(f"\n{description}\nn: next line, s: step in, p NAME: print, c: carry on, q: quit")
        if call.script:
            pdb.run(call.script, call.arguments | {call.function: function})
        else:
            pdb.runcall(function, *call.arguments.values(), **call.keywords)


def _stage_of(item: pytest.Item) -> Stage | None:
    return _STAGE_OF_FILE.get(item.path.name)
