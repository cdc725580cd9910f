"""The judge: one pytest session that stays warm and runs the stages on solution after solution."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar
from unittest.mock import patch

import pytest

from forest_kata.course.paths import STAGE_TESTS
from forest_kata.course.stages import Stage
from forest_kata.errors import KataError
from forest_kata.judge import fixtures
from forest_kata.judge.examiner import Examiner, Mistake
from forest_kata.judge.explain import explain, rule_of
from forest_kata.judge.results import Outcome, Problem, StageResult
from forest_kata.learner.learner import Learner

Result = TypeVar("Result")
_ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


class Judge:
    def __init__(self, session: pytest.Session) -> None:
        self._session = session
        self._tests: dict[str, list[pytest.Item]] = {}
        self._finished: dict[str, BaseException | None] = {}
        self._collection_errors: list[str] = []

    def tests(self, stage: Stage) -> list[pytest.Item]:
        if stage.id not in self._tests:
            self._tests[stage.id] = list(self._session.perform_collect([str(stage.tests)]))
        if self._collection_errors or not self._tests[stage.id]:
            details = "\n".join(self._collection_errors)
            raise KataError(f"The tests in {stage.tests} could not be loaded.\n{details}")
        return self._tests[stage.id]

    def run_stage(
        self,
        stage: Stage,
        learner: Learner,
        seed: int,
        every_rule: bool = False,
        before_diagnosis: Callable[[StageResult], None] = lambda result: None,
    ) -> StageResult:
        """Run the tests up to the first failure or, with `every_rule`, each rule's first."""
        learner.forget()
        examiner = self._session.config.stash[fixtures.EXAMINER] = Examiner(learner, seed)
        outcomes: list[Outcome] = []
        for test in self.tests(stage):
            rule = rule_of(test)
            if any(seen.problem and (seen.rule == rule or not every_rule) for seen in outcomes):
                continue
            error = self._run(test)
            problem = explain(error, test, stage, learner.solution) if error else None
            if problem and isinstance(error, Mistake) and not problem.not_started:
                before_diagnosis(_result(stage, [*outcomes, Outcome(rule, problem)], examiner))
                problem = _diagnosed(problem, error, examiner)
            outcomes.append(Outcome(rule, problem))
        return _result(stage, outcomes, examiner)

    def _run(self, test: pytest.Item) -> BaseException | None:
        self._finished.clear()
        test.ihook.pytest_runtest_protocol(item=test, nextitem=None)
        errors = [error for error in self._finished.values() if error is not None]
        for error in errors:
            if isinstance(error, KataError) or not isinstance(error, Exception):
                raise error
        if errors:
            return errors[0]
        return None if "call" in self._finished else AssertionError("The test gave no result.")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Keep the exception, and spare pytest the slow work of formatting it."""
        self._finished[call.when] = call.excinfo.value if call.excinfo else None
        outcome = "passed" if call.excinfo is None else "failed"
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, call.when)  # type: ignore[arg-type]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._collection_errors.append(str(report.longrepr))


def _diagnosed(problem: Problem, mistake: Mistake, examiner: Examiner) -> Problem:
    from forest_kata.judge.diagnosis import diagnose  # right code need not wait for this

    diagnosis = diagnose(mistake, examiner)
    needs_earlier_calls = diagnosis is not None and diagnosis.id == "remembers"
    return replace(
        problem, diagnosis=diagnosis, reproduce=problem.reproduce * (not needs_earlier_calls)
    )


def _result(stage: Stage, outcomes: list[Outcome], examiner: Examiner) -> StageResult:
    problems = [outcome.problem for outcome in outcomes if outcome.problem]
    if not problems:
        measured = tuple(examiner.statistics), tuple(examiner.findings)
        return StageResult(stage.id, "passed", tuple(outcomes), *measured)
    untouched = problems[0].not_started and not (stage.bonus and outcomes[0].problem is None)
    return StageResult(stage.id, "not_started" if untouched else "failed", tuple(outcomes))


class _Host(Generic[Result]):
    """Takes the place of pytest's own collecting and test loop."""

    def __init__(self, work: Callable[[Judge], Result]) -> None:
        self._work = work
        self.results: list[Result] = []
        self.error: BaseException = KataError("pytest could not start.")

    def pytest_collection(self) -> bool:
        return True

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        session.config.pluginmanager.register(judge := Judge(session))
        try:
            self.results.append(self._work(judge))
        except BaseException as error:
            self.error = error
        return True


def with_judge(work: Callable[[Judge], Result]) -> Result:
    """Do `work` inside a pytest session. It is a callback because pytest owns the main loop."""
    host = _Host(work)
    settings = Path(__file__).with_name("pytest.ini")
    with patch.dict(os.environ, _ENVIRONMENT):
        arguments = ["-c", str(settings), f"--rootdir={STAGE_TESTS}", f"--confcutdir={STAGE_TESTS}"]
        pytest.main(arguments, plugins=[fixtures, host])
    if not host.results:
        raise host.error
    return host.results[0]
