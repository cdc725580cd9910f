"""Mends one function, and proves each edit with the real stages before anything is claimed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from forest_kata.checking.mending.code import Code, Edit, Edits
from forest_kata.checking.mending.edits_as_bugs import bug_of, distinct
from forest_kata.checking.mending.search import Search
from forest_kata.checking.mending.typos import renaming, syntax_corrections
from forest_kata.checking.report import Bug, StageResult
from forest_kata.checking.stage import run_stage
from forest_kata.course.stages import EXERCISES, STAGES, Stage
from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.known_bugs import known_bugs
from forest_kata.exercises.common.mending import Mending, Trial, mending_for
from forest_kata.exercises.common.naming import name_failure
from forest_kata.runner.program import Program
from forest_kata.runner.solution import Solution

MAX_PROOFS = 4
MAX_EFFORT = 4  # a case that is allowed more time than this is too slow to be a trial
MAX_CODE_LINES, MAX_CODE_PARTS = 400, 8000


@dataclass(frozen=True)
class Proof:
    solution: Solution
    bugs: list[Bug]
    passed: Sequence[str] = ()
    """The stages that the mended code was seen to pass."""
    is_partial: bool = False
    """One bug remains, which no edit mends."""


def mend(program: Program, failure: Failure, seed: int, alone: bool) -> Proof | None:
    """With `alone`, the mended code has to pass only the stage that failed."""
    function, solution, mending = failure.function, program.solution, mending_for(failure)
    names = dict.fromkeys([failure.stage, *(() if alone else mending.stages)])
    stages = [STAGES[name] for name in names]
    if absence := program.why_not_callable(function):
        if absence.kind != "missing" or not absence.detail or failure.not_started:
            return None
        code, edit = renaming(solution, absence.detail, function)
        return _Prover(code, program, failure, seed, stages).first_passing([edit])
    code = Code(solution, function)
    if failure.not_started or function in solution.supplied or not code.is_begun(mending):
        return None  # mending corrects what was written, and never writes what was not
    lines = sum(each.last - each.first for each in code.statements)
    if lines > MAX_CODE_LINES or sum(len(scope.parts) for scope in code.scopes) > MAX_CODE_PARTS:
        return None
    prover = _Prover(code, program, failure, seed, stages)
    if failure.crash and failure.crash.kind == "syntax":
        edits = syntax_corrections(code)[:MAX_PROOFS]
        return (prover.first_passing(edits) or prover.taking(edits[0])) if edits else None
    proofs = (replace(prover, code=each).by_search(mending) for each in _with_helper_files(code))
    return next(filter(None, proofs), None)


def _with_helper_files(code: Code) -> list[Code]:
    """An exercise's file comes first, since a function that has just begun to use it was right."""
    solution = code.solution
    modules = dict.fromkeys(
        module for module, _ in solution.imported_by(code.module, code.function)
    )
    own = [m for m in modules if m in solution.modules and m not in ("given", code.module)]
    others = [each for m in own if (each := Code(solution, code.function, m)).scopes]
    return sorted([code, *others], key=lambda each: each is code or each.module not in EXERCISES)


@dataclass(frozen=True)
class _Prover:
    code: Code
    program: Program
    failure: Failure
    seed: int
    stages: list[Stage]

    def first_passing(self, edits: Sequence[Edit]) -> Proof | None:
        return next((self.taking(e) for e in edits if not self._failure_with((e,))), None)

    def taking(self, edit: Edit) -> Proof:
        """For a line that is known to be wrong."""
        return Proof(self.code.edited([edit]), [bug_of(self.code, edit, self.failure, None)])

    def by_search(self, mending: Mending) -> Proof | None:
        search = Search(self.code, self.program, mending, self._trial_for(self.failure))
        for edits in islice(search.complete_mends(), MAX_PROOFS):
            if (failure := self._failure_with(edits)) is None:
                return self._proof(edits)
            search.trials += self._trial_for(failure)
        # Otherwise edits count if all that they leave is one bug, which its behaviour gives away.
        for edits in search.partial_mends():
            program = self._edited(edits)
            results = [run_stage(each, program, self.seed, to_the_end=True) for each in self.stages]
            if not (failures := list(self._own_failures(results))):
                return self._proof(edits)
            name = name_failure(program, failures[0])
            is_named = name and name != mending.not_begun and not known_bugs()[name].symptom
            if is_named and (proof := self._proof(edits, {failure.test for failure in failures})):
                return proof
        return next(map(self.taking, search.crash_mends()), None)

    def _proof(self, edits: Edits, skip: Collection[str] = ()) -> Proof | None:
        """Undoing one edit leaves a program with one bug, whose failure is that bug's evidence."""
        found = []
        for edit in edits:
            others = tuple(other for other in edits if other is not edit)
            failure = self._failure_with(others, skip) if others or skip else self.failure
            if failure is None:  # the stages do not need this edit
                return self._proof(others, skip)
            name = name_failure(self._edited(others), failure)
            found.append((edit, bug_of(self.code, edit, failure, name)))
        # First the bug that the learner's own code fails on.
        bugs = distinct(self.code, found)
        bugs.sort(key=lambda bug: (STAGES[bug.stage].number, not bug.failure.is_like(self.failure)))
        passed = [] if skip else [stage.id for stage in self.stages if not stage.bonus]
        return Proof(self.code.edited(edits), bugs, passed, bool(skip)) if bugs else None

    def _edited(self, edits: Edits) -> Program:
        return Program(self.code.edited(edits), self.program.runners)

    def _failure_with(self, edits: Edits, skip: Collection[str] = ()) -> Failure | None:
        program = self._edited(edits)
        results = (run_stage(stage, program, self.seed, skip=skip) for stage in self.stages)
        return next(self._own_failures(results), None)

    def _own_failures(self, results: Iterable[StageResult]) -> Iterator[Failure]:
        """An optional stage tests its functions in turn, and a later one is another matter."""
        for failure in (failure for result in results for failure in result.failures):
            is_own = failure.function == self.code.function and not failure.not_started
            if is_own or not STAGES[failure.stage].bonus:
                yield failure

    def _trial_for(self, failure: Failure) -> list[Trial]:
        if failure.case is None or failure.repeats > 1 or failure.function != self.code.function:
            return []
        return [Trial(failure.case)] if failure.case.call().effort <= MAX_EFFORT else []
