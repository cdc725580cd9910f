"""Runs the stages' test files with pytest."""

import os
import shlex
from collections.abc import Collection, Generator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import pytest

from forest_kata.checking.report import StageResult, Status
from forest_kata.course.paths import PACKAGE, STAGE_TESTS
from forest_kata.course.stages import RULES, Stage
from forest_kata.errors import KataError
from forest_kata.exercises.common.case import Failure, PlainCase
from forest_kata.exercises.common.yours import Yours
from forest_kata.lab.regions import regions
from forest_kata.runner.calls import Call, Cancelled, Reply
from forest_kata.runner.program import Program

_ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
# Named on the command line, since from pytest.ini they would be loaded first and removed again.
_UNUSED_PLUGINS = (
    "terminal terminalprogress capture cacheprovider stepwise logging warnings faulthandler "
    "unraisableexception threadexception debugging junitxml doctest unittest pastebin legacypath "
    "setuponly setupplan subtests reports recwarn"
)
_ARGUMENTS = [
    *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS.split()),
    *("-c", str(Path(__file__).with_name("pytest.ini"))),
    *(f"--rootdir={STAGE_TESTS}", f"--confcutdir={STAGE_TESTS}"),
    # By module name, since pytest takes a [ in a path for the start of a test's parameters.
    *("-o", f"pythonpath={shlex.quote(STAGE_TESTS.as_posix())}", "--pyargs"),
]
# Or hypothesis would keep its cache in the current folder, which may be a student's.
os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(PACKAGE / "__pycache__" / "hypothesis"))


def run_stage(stage: Stage, program: Program, seed: int, **options: Any) -> StageResult:
    return run_stages([stage], program, seed, **options)[0]


def run_stages(
    stages: Sequence[Stage],
    program: Program,
    seed: int,
    to_the_end: bool = False,
    skip: Collection[str] = (),
    showcases: bool = False,
) -> list[StageResult]:
    """In one run of pytest, up to the first failure unless `to_the_end`. `skip` holds tests' names.

    A stage whose function is not there needs no pytest, and also ends the list.
    """
    if failure := _absence(stages[0], program):
        status: Status = "not_started" if failure.not_started else "failed"
        return [StageResult(stages[0].id, status, (failure,))]
    stages = list(takewhile(lambda stage: not _absence(stage, program), stages))
    reporter = _Reporter(stages, program, seed, skip, showcases)
    options = [] if to_the_end else ["--exitfirst"]
    options += [] if showcases else ["-m", "not showcase"]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in _ENVIRONMENT.items():
            patch.setenv(name, value)
        modules = (stage.tests.stem for stage in stages)
        code = pytest.main([*_ARGUMENTS, *modules, *options], plugins=[reporter])
    if reporter.interruption:
        raise reporter.interruption
    if code != pytest.ExitCode.OK and not (skip or any(r.failures for r in reporter.results)):
        raise KataError(f"The tests in {stages[0].tests} could not be run.")
    return reporter.results


def explain(error: BaseException, yours: Yours, test: pytest.Function, stage: Stage) -> Failure:
    """Why a test failed: the first of its calls that broke a rule, or else its own assertion."""
    marker = test.get_closest_marker("rule")
    rule = str(marker.args[0]) if marker else stage.rules[0].id
    if rule not in RULES:
        raise KataError(f"{test.nodeid} is marked with {rule!r}, which is no rule in course.toml.")
    unexplained = Failure("rule", f"This rule does not hold. {error}".strip())
    failure = yours.broken_rule_so_far() or unexplained
    title = (test.function.__doc__ or test.name).strip()
    return _placed(failure, stage, rule, title, test.name)


def _placed(failure: Failure, stage: Stage, rule: str, title: str = "", test: str = "") -> Failure:
    function = failure.case.call().function if failure.case else RULES[rule].function
    absent = failure.crash.kind if failure.crash else None
    not_started = absent == "not_started" or (absent == "missing" and stage.bonus)
    return replace(
        failure,
        function=function,
        stage=stage.id,
        rule=rule,
        title=title,
        test=test,
        not_started=not_started,
    )


def _absence(stage: Stage, program: Program) -> Failure | None:
    """There is no need to start pytest for a function that is not there."""
    if (crash := program.why_not_callable(stage.functions[0])) is None:
        return None
    failure = PlainCase(Call(stage.functions[0], {})).failure(Reply(crash=crash))
    return failure and _placed(failure, stage, stage.rules[0].id)


class YoursPlugin:
    """What the stage files need from pytest, under the checker and under bare pytest alike."""

    latest: Yours

    @pytest.fixture
    def yours(self) -> Yours:
        """The learner's functions."""
        return self.latest

    def begin(self, test: pytest.Function, program: Program, seed: int) -> None:
        self.latest = Yours(program, seed)
        if hasattr(test.obj, "hypothesis"):
            import hypothesis  # slow to import, and most stages do without it

            test.obj = hypothesis.seed(seed)(test.obj)


class _Reporter(YoursPlugin):
    def __init__(
        self,
        stages: Sequence[Stage],
        program: Program,
        seed: int,
        skip: Collection[str],
        showcases: bool,
    ) -> None:
        self._program, self._seed, self._skip, self._showcases = program, seed, skip, showcases
        self._stage_of = {stage.tests.name: stage for stage in stages}
        self.results: list[StageResult] = []
        self._failure: Failure | None = None
        self.interruption: BaseException | None = None
        self._begin_stage(stages[0])

    def _begin_stage(self, stage: Stage) -> None:
        self._stage, self._has_passes = stage, False
        self.results.append(StageResult(stage.id, "passed"))
        self._program.load_afresh()

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if item.name not in self._skip]

    def pytest_runtest_setup(self, item: pytest.Function) -> None:
        if (stage := self._stage_of[item.path.name]) is not self._stage:
            self._begin_stage(stage)
        self.begin(item, self._program, self._seed)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Generator[None]:
        try:
            try:
                yield
            except KataError:
                raise
            except (Exception, pytest.fail.Exception) as error:
                self._failure = explain(error, self.latest, item, self._stage)
                raise pytest.fail.Exception(pytrace=False) from None  # a traceback is slow to draw
        except (KataError, Cancelled) as error:
            self.interruption = error
            pytest.exit("interrupted")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        result = self.results[-1]
        if report.failed and report.when == "call" and self._failure:
            failures = (*result.failures, self._failure)
            untouched = failures[0].not_started and not (self._stage.bonus and self._has_passes)
            self.results[-1] = StageResult(
                result.id, "not_started" if untouched else "failed", failures
            )
        elif report.failed:
            self.pytest_collectreport(report)
        elif report.passed and report.when == "call" and not result.failures:
            self._has_passes, picture = True, self._showcases and self.latest.picture
            self.results[-1] = replace(
                result,
                statistics=(*result.statistics, *self.latest.statistics),
                regions=regions(*picture) if picture else result.regions,
                findings=(*result.findings, *self.latest.findings),
            )
        self._failure = None

    def pytest_collectreport(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        if report.failed:
            message = f"The tests in {self._stage.tests} could not be run.\n{report.longrepr}"
            self.interruption = KataError(message)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interruption = self.interruption or excinfo.value
