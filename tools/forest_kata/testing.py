"""All that a stage file imports from the kit."""

import pytest

from forest_kata.exercises.bagging.cases import (
    BootstrapCase,
    OobCase,
    TuningCase,
    never_unlucky,
    oob_cases,
    unfair_row,
)
from forest_kata.exercises.boosting.cases import BoostCase, SumCase, boost_cases, sum_cases
from forest_kata.exercises.common.case import TextTable
from forest_kata.exercises.common.chance import seed_ignored
from forest_kata.exercises.experiment.cases import error_by_size, your_forest, your_votes
from forest_kata.exercises.forest.cases import (
    CrossValidationCase,
    FitCase,
    ForestPredictCase,
    SharesCase,
)
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.exercises.grow.datasets import copies, graded, one_useful, two_kinds
from forest_kata.exercises.importance.cases import ImportanceCase, importance_cases
from forest_kata.exercises.predict.cases import PredictCase
from forest_kata.exercises.split.cases import (
    GiniCase,
    SplitCase,
    gini_cases,
    mirrored_cases,
    split_cases,
    useless_cases,
)
from forest_kata.exercises.subsets.cases import difference_on_repeating, odd_count
from forest_kata.exercises.vote.cases import VoteCase
from forest_kata.lab.datasets import shipped
from forest_kata.lab.statistics import statistics
from forest_kata.trees import leaf, nodes, place, random_tree, split, winner

rule = pytest.mark.rule
"""Marks a test with the rule in course.toml that it is about."""
