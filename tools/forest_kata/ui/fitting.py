"""Fits a screen to a short terminal, by moving what matters least below the fold."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.segment import Segment

# Ranks, from what is shown whatever the room, to what is the first to go. A gap is an empty line.
MUST, EVIDENCE, DETAIL, USEFUL, GAP, SPARE = range(6)
type ScreenLine = list[Segment]


class Piece(NamedTuple):
    rank: int
    part: RenderableType


type Paragraph = list[Piece]


def whole(paragraphs: Iterable[Paragraph]) -> list[RenderableType]:
    """For where there is room for everything."""
    parts = ([piece.part for piece in paragraph] for paragraph in paragraphs if paragraph)
    return [each[0] if len(each) == 1 else Group(*each) for each in parts]


def fitted(
    paragraphs: Iterable[Sequence[tuple[int, list[ScreenLine]]]], room: int
) -> list[ScreenLine]:
    """The best-ranked pieces that fit, in their own order, and then the others."""
    gap: tuple[int, list[ScreenLine]] = GAP, [[]]
    pieces = [piece for paragraph in paragraphs if paragraph for piece in (gap, *paragraph)][1:]
    kept: set[int] = set()
    for number in sorted(range(len(pieces)), key=lambda number: pieces[number][0]):
        rank, lines = pieces[number]
        if rank == MUST or len(lines) <= room:
            kept.add(number)
            room -= len(lines)
    first: list[ScreenLine] = []
    for number in sorted(kept):
        if pieces[number] is not gap or (first and first[-1]):
            first += pieces[number][1]
    rest = [piece for n, piece in enumerate(pieces) if n not in kept and piece is not gap]
    return first + [line for _, lines in rest for line in ([], *lines)]
