"""The plugin behind bare `pytest`. It calls the learner's code directly, so debuggers work."""

import io
from collections.abc import Generator
from pathlib import Path

import pytest

from forest_kata.course.paths import SOLUTIONS
from forest_kata.course.stages import STAGES, Stage, prerequisites
from forest_kata.errors import KataError
from forest_kata.judge import fixtures
from forest_kata.judge.examiner import Examiner, Mistake
from forest_kata.judge.explain import explain
from forest_kata.judge.fixtures import EXAMINER
from forest_kata.judge.results import Problem
from forest_kata.learner.executor import Executor
from forest_kata.learner.learner import Learner
from forest_kata.learner.solution import Solution, read_solution, read_workspace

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
    config.pluginmanager.register(fixtures)
    config.pluginmanager.register(_Stages(config))


class _Stages:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._executor = Executor()
        self._stage: Stage | None = None
        self._failed: set[str] = set()
        self._not_started: dict[str, str] = {}
        config.add_cleanup(self._executor.close)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if only := self._config.getoption("stage"):
            others = [item for item in items if _stage_of(item) is not STAGES[only]]
            self._config.hook.pytest_deselected(items=others)
            items[:] = [item for item in items if item not in others]
        for item in filter(_stage_of, items):
            if not item.get_closest_marker("timeout") and not self._config.getoption("timeout"):
                item.add_marker(pytest.mark.timeout(SECONDS_A_TEST))

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if (stage := _stage_of(item)) is None:
            return
        for earlier in prerequisites(stage):
            if earlier.id in self._failed:
                pytest.skip(f"locked: pass stage {earlier.number}, {earlier.id}, first")
        if stage.id in self._not_started:
            pytest.skip(self._not_started[stage.id])
        if stage is not self._stage:
            learner = Learner(self._solution(), [self._executor])
            self._config.stash[EXAMINER] = Examiner(learner, self._config.getoption("seed"))
            self._stage = stage

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        if (stage := _stage_of(item)) is None:
            return (yield)
        try:
            return (yield)
        except Mistake as caught:
            mistake = caught
        except BaseException:
            self._failed.add(stage.id)
            raise
        self._failed.add(stage.id)
        problem = explain(mistake, item, stage, self._config.stash[EXAMINER].learner.solution)
        if problem.not_started:
            reason = self._not_started[stage.id] = f"not started: {problem.message}"
            if stage.bonus:
                pytest.skip(reason)
            pytest.fail(f"{reason} {stage.task}", pytrace=False)
        accident = mistake.reply.accident
        if accident and accident.error and self._config.getoption("usepdb"):
            raise accident.error
        if self._config.getoption("step") and problem.call:
            self._step_through(mistake, _as_text(problem))
        pytest.fail(_as_text(problem), pytrace=False)

    def _solution(self) -> Solution:
        path = (
            SOLUTIONS if self._config.getoption("solutions") else self._config.getoption("solution")
        )
        try:
            return read_solution(path.absolute()) if path else read_workspace(self._config.rootpath)
        except KataError as error:
            pytest.exit(str(error))

    def _step_through(self, mistake: Mistake, description: str) -> None:
        import pdb

        from pytest_timeout import pytest_enter_pdb

        call = mistake.case.call() if mistake.case else mistake.call
        function = self._executor.function(call.function)
        pytest_enter_pdb()  # stops the test's clock
        self._config.pluginmanager.getplugin("capturemanager").suspend(in_=True)
        print(f"\n{description}\nn: next line, s: step in, p NAME: print, c: carry on, q: quit")
        pdb.runcall(function, *call.arguments.values(), **call.keywords)


def _stage_of(item: pytest.Item) -> Stage | None:
    return _STAGE_OF_FILE.get(item.path.name)


def _as_text(problem: Problem) -> str:
    from rich.console import Console

    from forest_kata.views.problem import problem_parts

    console = Console(file=(page := io.StringIO()), width=78, markup=False, force_terminal=False)
    for part in problem_parts(problem):
        console.print(part)
    return f"{problem.message}\n\n{page.getvalue()}\n{problem.reproduce}".rstrip()
