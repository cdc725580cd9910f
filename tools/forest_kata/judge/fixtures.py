"""What the stage tests need from pytest, under the checker and under plain pytest alike."""

import pytest

from forest_kata.judge.examiner import Examiner

EXAMINER = pytest.StashKey[Examiner]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "rule(id): the rule in course.toml that a test is about")


@pytest.fixture
def yours(request: pytest.FixtureRequest) -> Examiner:
    """The learner's functions, each call checked against the rules."""
    return request.config.stash[EXAMINER]
