"""Mends one function, and proves each edit with the real stages before anything is claimed."""

import ast
import difflib
import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from itertools import islice

from forest_kata.checking.mending.code import Code, Edit, Edits, Splice
from forest_kata.checking.mending.search import Search
from forest_kata.checking.mending.typos import syntax_corrections
from forest_kata.checking.report import Bug
from forest_kata.checking.stage import run_stage
from forest_kata.course.stages import RULES, STAGES, Stage
from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.known_bugs import known_bugs
from forest_kata.exercises.common.mending import Mending, Trial
from forest_kata.exercises.common.naming import name_failure
from forest_kata.runner.program import Program
from forest_kata.runner.solution import Solution

MAX_PROOFS = 4
MAX_EFFORT = 4  # a case that is allowed more time than this is too slow to be a trial
MAX_CODE_LINES = 400


@dataclass(frozen=True)
class Proof:
    solution: Solution
    bugs: list[Bug]
    stages: Sequence[str] = ()
    """Those that the mended code was seen to pass."""
    may_go_on: bool = True


class Prover:
    def __init__(self, program: Program, failure: Failure, seed: int, only: str | None) -> None:
        self._program, self._failure, self._seed = program, failure, seed
        self._function = failure.function
        module = f"forest_kata.exercises.{failure.case.exercise if failure.case else 'common'}"
        has_own = not module.endswith("common") and find_spec(f"{module}.mending")
        self.mending: Mending = import_module(f"{module}.mending").MENDING if has_own else Mending()
        stage = STAGES[failure.stage]
        self._stages = [stage]
        if not only:
            self._stages += [STAGES[name] for name in self.mending.stages if name != stage.id]

    @property
    def has_work_to_mend(self) -> bool:
        """Mending corrects what was written. It never writes what was not."""
        solution = self._program.solution
        if self._program.absence(self._function) or self._function in solution.supplied:
            return False
        code = Code(solution, self._function)
        if not self.mending.subject or not code.scopes:
            return True
        own = {scope.node.name for scope in code.scopes}
        for scope in code.scopes:
            parts = scope.parts
            calls = [p for p in parts if isinstance(p, ast.Call) and ast.unparse(p.func) in own]
            handed_on = {
                a for call in calls for a in (*call.args, *(k.value for k in call.keywords))
            }
            names = {scope.parameters.get(name) for name in self.mending.subject}
            if any(isinstance(p, ast.Name) and p.id in names and p not in handed_on for p in parts):
                return True
        return False

    def renamed(self) -> Proof | None:
        """A function that is there under a name very like its own is only misspelt."""
        crash, solution = self._failure.crash, self._program.solution
        if not (crash and crash.kind == "missing" and crash.detail) or self._failure.not_started:
            return None
        module = next(m for m, s in solution.modules.items() if crash.detail in s.outline.functions)
        code = Code(
            replace(solution, homes=solution.homes | {self._function: module}), self._function
        )
        uses = re.finditer(rf"\b{crash.detail}\b(?= *\()", code.text)
        line = code.source.outline.definitions[crash.detail].first
        edit = Edit(
            "missing_function", 0, line, tuple(Splice(*use.span(), self._function) for use in uses)
        )
        if self._failure_of(code, (edit,), self._stages[:1]):
            return None
        return Proof(code.edited([edit]), [self._bug(code, [edit], self._failure)])

    def prove(self) -> Proof | None:
        code = Code(self._program.solution, self._function)
        if sum(statement.last - statement.first for statement in code.statements) > MAX_CODE_LINES:
            return None
        if self._failure.crash and self._failure.crash.kind == "syntax":
            edit = min(islice(syntax_corrections(code), 20), key=lambda e: e.rank, default=None)
            return (
                Proof(code.edited([edit]), [self._bug(code, [edit], self._failure)])
                if edit
                else None
            )
        search = Search(code, self._program, self.mending, self._trial_for(self._failure))
        for edits in islice(search.complete_mends(), MAX_PROOFS):
            if (failure := self._failure_of(code, edits, self._stages)) is None:
                return self._proof(code, edits, self._stages)
            search.trials += self._trial_for(failure)
        return self._partial_proof(code, search.best_partial_mend())

    def _partial_proof(self, code: Code, edits: Edits) -> Proof | None:
        """The edits count if all that they leave is one bug, which its behaviour gives away."""
        program = self._running(code, edits)
        results = (run_stage(stage, program, self._seed, to_the_end=True) for stage in self._stages)
        failures = [failure for result in results for failure in result.failures] if edits else []
        name = name_failure(program, failures[0]) if failures else None
        self._program.forget()
        if name in (None, self.mending.not_begun) or known_bugs()[name or ""].symptom:
            return None
        proof = self._proof(code, edits, self._stages, skip={failure.test for failure in failures})
        return proof and replace(proof, stages=(), may_go_on=False)

    def _proof(
        self, code: Code, edits: Edits, stages: list[Stage], skip: Collection[str] = ()
    ) -> Proof | None:
        """Undoing one edit leaves a program with one bug, whose failure is that bug's evidence."""
        found: list[tuple[list[Edit], Bug]] = []
        for edit in edits:
            others = tuple(other for other in edits if other is not edit)
            failure = (
                self._failure_of(code, others, stages, skip) if others or skip else self._failure
            )
            if failure is None:  # the stages do not need it
                return self._proof(code, others, stages, skip)
            name = name_failure(self._running(code, others), failure)
            bug = self._bug(code, [edit], failure, name)
            twin = next((pair for pair in found if _is_one_bug(pair[1], bug)), None)
            if twin:
                found.remove(twin)
                both = sorted([*twin[0], edit], key=lambda each: each.line)
                found.append((both, replace(twin[1], mended=_difference(code, both))))
            else:
                found.append(([edit], bug))
        bugs = sorted((bug for _, bug in found), key=self._order)
        return Proof(code.edited(edits), bugs, [stage.id for stage in stages]) if bugs else None

    def _order(self, bug: Bug) -> tuple[int, bool, int]:
        """First the bug that the learner's own code fails on."""
        is_seen = (bug.failure.test, bug.failure.message) == (
            self._failure.test,
            self._failure.message,
        )
        return STAGES[bug.stage].number, not is_seen, bug.place.line if bug.place else 0

    def _bug(self, code: Code, edits: list[Edit], failure: Failure, name: str | None = None) -> Bug:
        words = known_bugs(self._function)
        by_edit, by_behaviour = words[edits[0].bug], words.get(name or "")
        # Where the code crashes, the edit says more about the cause than the crash does.
        trusted = by_behaviour and (
            by_behaviour.slip or not (failure.crash or by_behaviour.symptom)
        )
        known = (
            by_behaviour
            if by_behaviour and (trusted or by_edit.vague) and not by_edit.sure
            else by_edit
        )
        rule = known.rule or (by_behaviour and by_behaviour.rule) or failure.rule
        if known.slip:  # it would fail whichever test came first
            rule = next(r.id for r in RULES.values() if r.function == self._function)
        failure = replace(failure, function=self._function)
        return Bug(
            failure, (rule,), known, code.source.place(edits[0].line), _difference(code, edits)
        )

    def _running(self, code: Code, edits: Edits) -> Program:
        return Program(code.edited(edits), self._program.runners)

    def _failure_of(
        self, code: Code, edits: Edits, stages: list[Stage], skip: Collection[str] = ()
    ) -> Failure | None:
        program = self._running(code, edits)
        results = (run_stage(stage, program, self._seed, skip=skip) for stage in stages)
        failure = next((result.failures[0] for result in results if result.failures), None)
        self._program.forget()  # the workers now hold other code
        return failure

    def _trial_for(self, failure: Failure) -> list[Trial]:
        case = failure.case
        usable = case and failure.repeats == 1 and case.call().function == self._function
        return [Trial(case)] if case and usable and case.call().effort <= MAX_EFFORT else []


def _is_one_bug(one: Bug, other: Bug) -> bool:
    same_line = one.place == other.place and one.rules == other.rules
    return same_line or (one.known == other.known and not (one.known and one.known.vague))


def _difference(code: Code, edits: Sequence[Edit]) -> str:
    new = code.edited(edits).source_of(code.function).text.split("\n")
    changed = [line for line in difflib.ndiff(code.lines, new) if line[0] in "-+"]
    changed = [line for line in changed if line[0] == "-" or line[1:].strip() != "pass"]
    texts = textwrap.dedent("\n".join(line[2:] for line in changed)).split("\n")
    return "\n".join(f"{line[0]} {text}" for line, text in zip(changed, texts, strict=False))
