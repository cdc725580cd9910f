"""Models of a forest_predict with one bug."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from forest_kata.exercises.common import labels
from forest_kata.exercises.common.rivals import NO_NAME, Lineup, Model
from forest_kata.exercises.predict.bugs import INEXACT, Walker
from forest_kata.exercises.vote.cases import VoteCase
from forest_kata.trees import Tree, leaf, random_tree, split, winner

type Ballots = list[list[Any]]


@dataclass(frozen=True, eq=False)
class Voter:
    """The right vote, with each of its steps open to replacement."""

    trees: Callable[[list[Tree]], list[Tree]] = list
    walker: Walker | None = None
    regroup: Callable[[Ballots], Any] = list
    pick: labels.Pick = winner
    deliver: Callable[[list[Any]], Any] = list

    def __call__(self, case: VoteCase) -> Any:
        walk, trees = (self.walker or Walker()).walk, self.trees(case.trees)
        ballots = [[walk(tree, x) for tree in trees] for x in case.X.tolist()]
        return self.deliver([self.pick(list(votes)) for votes in self.regroup(ballots)])


def _picking(picks: list[labels.Pick]) -> list[Model]:
    return [Voter(pick=pick) for pick in picks]


def _slicing(*slices: slice) -> list[Model]:
    return [Voter(trees=operator.itemgetter(part)) for part in slices]


def _longest_run(votes: list[Any]) -> Any:
    return min((-len(list(run)), label) for label, run in groupby(votes))[1]


def _counted_in(kind: type[np.integer[Any]], votes: list[Any]) -> Any:
    return max(sorted(set(votes)), key=lambda label: np.array(votes.count(label)).astype(kind))


def _distinct(trees: list[Tree]) -> list[Tree]:
    return list({repr(tree): tree for tree in trees}.values())


def _cut_like(sample: Callable[[VoteCase], Any], case: VoteCase) -> Any:
    """Strings stored in an array whose type was taken from one label."""
    return np.array(case.winners, dtype=np.array(sample(case)).dtype)


def _as_positions(case: VoteCase) -> list[int]:
    known = sorted({vote for votes in case.ballots for vote in votes})
    return [known.index(label) for label in case.winners]


@cache
def _probes() -> list[VoteCase]:
    rng, values = np.random.default_rng(0), [-1.0, 0.0, 0.5, 2.0]
    probes = [
        VoteCase(
            [random_tree(rng, n % 3, 2, values, names) for _ in range(1 + n % 7)],
            rng.choice(values, (1 + n % 5, 2)),
        )
        for n, names in enumerate(labels.LABEL_SETS * 6)
    ]
    polls = [
        [0] * 60 + [1] * 61,
        [1] * 260 + [0] * 9,
        [1, 1, 1, 2, 2, 3, 3, 3, 3],
        [3, 2, 2, 3, 1],
        [2, 3, 2, 3],
    ]
    probes += [VoteCase([leaf(vote) for vote in poll], np.zeros((1, 1))) for poll in polls]
    near = np.array([[0.1], [0.1 + 2e-4], [0.1 + 2e-13], [0.0]])
    return [*probes, VoteCase([split(0, 0.1, leaf("elm"), leaf("maple"))], near)]


LINEUP = Lineup(
    _probes,
    Voter(),
    {
        "vote_tie_to_first": _picking(labels.TIE_TO_FIRST),
        "vote_tie_to_last": _picking(labels.TIE_TO_LAST),
        "vote_tie_to_larger": _picking(labels.TIE_TO_LARGER),
        "vote_tie_as_text": _picking(labels.TIE_AS_TEXT),
        "vote_uncounted": _picking(labels.EXTREME),
        "vote_longest_run": _picking([_longest_run]),
        "vote_count_overflows": _picking(
            [partial(_counted_in, kind) for kind in (np.uint8, np.int8)]
        ),
        "vote_rarest": _picking(labels.RAREST),
        "vote_averaged": _picking(labels.AVERAGE),
        "vote_labels_as_positions": _picking(labels.BINCOUNT),
        "vote_returns_position": [*_picking(labels.POSITION), _as_positions],
        "vote_returns_count": _picking(labels.COUNT),
        "vote_needs_over_half": _picking(labels.OVER_HALF),
        "vote_labels_converted": [
            *_picking(labels.CONVERTED),
            lambda case: np.array(case.winners).astype(str).astype("U1"),
        ],
        "vote_labels_cut_short": [
            partial(_cut_like, lambda case: case.winners[0]),
            partial(_cut_like, lambda case: case.ballots[0][0]),
        ],
        "vote_drops_zero": _picking([lambda votes: winner([vote for vote in votes if vote])]),
        "only_first_tree": _slicing(slice(1)),
        "only_last_tree": _slicing(slice(-1, None)),
        "skips_trees": [
            *_slicing(slice(1, None), slice(-1), slice(None, None, 2)),
            *_slicing(*(slice(most) for most in (2, 3, 5, 10, 20, 25, 50, 64, 100, 128, 200, 256))),
            Voter(trees=lambda trees: trees[1:] or trees),
            Voter(trees=lambda trees: trees[:-1] or trees),
            Voter(trees=lambda trees: trees[: len(trees) - 1 + len(trees) % 2]),
            Voter(trees=lambda trees: trees[: len(trees) // 2 + 1]),
        ],
        "equal_trees_vote_once": [Voter(trees=_distinct)],
        "one_tree_votes_twice": [
            Voter(trees=lambda trees: [trees[0], *trees]),
            Voter(trees=lambda trees: [*trees, trees[-1]]),
        ],
        "votes_pile_up": [Voter(regroup=accumulate)],
        "one_answer_per_tree": [Voter(regroup=lambda ballots: zip(*ballots, strict=True))],
        "votes_reshaped": [
            Voter(regroup=lambda ballots: np.array(ballots).T.reshape(len(ballots), -1).tolist())
        ],
        "one_election_for_all": [
            Voter(regroup=lambda ballots: [np.ravel(ballots).tolist()], deliver=deliver)
            for deliver in (list, operator.itemgetter(0))
        ],
        "only_one_row": [
            Voter(deliver=operator.itemgetter(which))
            for which in (0, -1, slice(1), slice(-1, None))
        ],
        "same_answer_for_all": [
            Voter(deliver=lambda answers: answers[:1] * len(answers)),
            Voter(deliver=lambda answers: answers[-1:] * len(answers)),
        ],
        "answers_reordered": [Voter(deliver=sorted), Voter(deliver=lambda answers: answers[::-1])],
        "votes_not_combined": [
            lambda case: case.ballots,
            lambda case: list(zip(*case.ballots, strict=True)),
            lambda case: [vote for votes in case.ballots for vote in votes],
        ],
        "answers_nested": [Voter(deliver=lambda answers: [[answer] for answer in answers])],
        "vote_walks_wrongly": [
            Voter(walker=Walker(goes_left=compare))
            for compare in (operator.lt, operator.gt, operator.ge, *INEXACT)
        ],
        NO_NAME: [lambda case: 1 / 0],
        "returns_nothing": [lambda case: None],
    },
    symptoms={
        "vote_tie": "vote_tie_not_smaller",
        "not_a_list": "answers_not_a_list",
        "answer_count": "not_one_per_row",
    },
    cures=[
        *labels.label_cures(
            lambda case: labels.labels_in(*case.trees),
            lambda case, names: VoteCase([labels.relabelled(t, names) for t in case.trees], case.X),
        ),
        ("rows_interfere", lambda case: [replace(case, X=row[None]) for row in case.X]),
    ],
)
name_bug = LINEUP.name_bug
