"""The quiz as quiz.toml declares it, and which questions a learner has answered."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from forest_kata.course.stages import STAGES
from forest_kata.course.state import recall, store


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    right: bool = False


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    after: str
    """The stage whose passing makes it worth asking."""
    prompt: str
    options: tuple[Option, ...]
    otherwise: str = ""
    """Set when the answer is a number and the options stay hidden: the reply to any other."""

    @property
    def answer(self) -> Option:
        return next(option for option in self.options if option.right)

    @property
    def lettered(self) -> dict[str, Option]:
        return {} if self.otherwise else dict(zip(ascii_lowercase, self.options, strict=False))

    def understand(self, typed: str) -> Option | None:
        """The option that was meant, or None if this is no answer to the question."""
        if self.lettered:
            return self.lettered.get(typed.strip(" \t\r\n().").lower())
        if (number := _number(typed)) is None:
            return None
        known = (option for option in self.options if _number(option.text) == number)
        return next(known, Option(typed.strip(), self.otherwise))


def _number(text: str) -> Fraction | None:
    """0.375, 0,375, 3/8 and 37.5% are all the same."""
    plain = "".join(text.split()).replace(",", ".")
    if "e" in plain.lower():  # Fraction would work out all the digits of 1e999999999
        return None
    try:
        return Fraction(plain.removesuffix("%")) / (100 if plain.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        return None


def _question(entry: dict[str, Any]) -> Question:
    return Question(**{**entry, "options": tuple(Option(**each) for each in entry["options"])})


_QUIZ = tomllib.loads(Path(__file__).with_name("quiz.toml").read_text(encoding="utf-8"))
QUESTIONS = {entry["id"]: _question(entry) for entry in _QUIZ["question"]}


def answers(workspace: Path | None) -> dict[str, bool]:
    """For each question answered, whether the last answer was right."""
    return recall(workspace, "quiz") if workspace else {}


def record(workspace: Path, question: Question, right: bool) -> None:
    store(workspace, "quiz", answers(workspace) | {question.id: right})


def unanswered(workspace: Path | None) -> list[Question]:
    answered = answers(workspace)
    return [question for question in QUESTIONS.values() if question.id not in answered]


def suggestion(workspace: Path | None, passed_stage_ids: Collection[str]) -> Question | None:
    """An unanswered question about the furthest stage that has one."""
    ready = [question for question in unanswered(workspace) if question.after in passed_stage_ids]
    return max(ready, key=lambda question: STAGES[question.after].number, default=None)
