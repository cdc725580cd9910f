"""The quiz, and that its measurements bear its answers out."""

import pytest

from forest_kata.course.quiz import QUESTIONS, answers, record, suggestion
from forest_kata.course.stages import STAGES
from forest_kata.lab.demonstrations import DEMONSTRATIONS
from lab_support import reference_grower, solved_workspace

grower = pytest.fixture(reference_grower)


@pytest.fixture
def measure(grower):
    """The columns of a question's measurement."""
    return lambda name: list(zip(*DEMONSTRATIONS[name](grower).rows.values(), strict=True))


def test_every_question_is_complete():
    assert QUESTIONS.keys() == DEMONSTRATIONS.keys()
    for question in QUESTIONS.values():
        assert question.after in STAGES
        assert sum(option.right for option in question.options) == 1
        assert len({option.why for option in question.options}) == len(question.options) >= 3


@pytest.mark.parametrize("typed", ["0.32", "8/25", "0,32", " .320\r\n", "16 / 50", "32%"])
def test_ways_to_write_the_right_number(typed):
    assert QUESTIONS["gini"].understand(typed).right


@pytest.mark.parametrize("typed", ["", "a", "1/0", "nan", "1e999999999", "1,2,3"])
def test_what_is_no_number_is_no_answer(typed):
    assert QUESTIONS["gini"].understand(typed) is None


def test_wrong_answers_get_their_own_explanation():
    gini, pure = QUESTIONS["gini"], QUESTIONS["pure"]
    assert "sum of the squares" in gini.understand("17/25").why
    assert (gini.understand("0.38").why, gini.understand("0.38").right) == (gini.otherwise, False)
    assert pure.understand("B)\n") == pure.options[1]
    assert pure.understand("e") is None


def test_the_hand_questions(measure):
    assert measure("gini")[0] == pytest.approx((0.32, 0, 0.5), abs=0.002)
    assert measure("gain")[-1] == pytest.approx((0.02, 4 / 75, 0.12, 0.02), abs=0.002)
    assert [QUESTIONS[name].answer.text for name in ("gini", "gain")] == ["0.32", "0.12"]


def test_pure_leaves_do_not_generalise(measure):
    training, held_out = measure("pure")
    assert training[-1] == 0
    assert held_out[-1] > min(held_out) > 0.2


def test_subsets_trade_strength_for_independence(measure):
    tree_error, correlation, error = measure("subsets")
    assert tree_error[1] > tree_error[0]
    assert correlation[1] < correlation[0]
    assert error[1] < error[0]


def test_error_falls_then_levels_off(measure):
    _, ten, hundred, thousand = measure("trees")[-1]
    assert ten - hundred > 2 * abs(hundred - thousand)


def test_neither_more_trees_nor_fewer_features_always_help(measure):
    many_trees, few_trees = measure("more")[-1]
    assert many_trees > few_trees + 0.05
    _, correlation, error = measure("fewer")
    assert correlation[-1] < correlation[0]
    assert error[-1] > error[0] + 0.1


def test_banning_umbrellas_spoils_only_the_forecast(measure):
    usual, banned = measure("importance")[-1]
    assert usual < 0.1 < 0.4 < banned


def test_only_boosting_removes_bias(measure):
    bagging, boosting = measure("boosting")
    assert boosting[-1] < 0.03 < 0.1 < bagging[-1]


def test_suggestions_follow_the_stages_and_do_not_repeat(tmp_path):
    assert suggestion(tmp_path, ["predict"]) is None
    passed = ["predict", "grow", "gini"]
    for expected in ("gain", "gini"):
        assert suggestion(tmp_path, passed).id == expected
        record(tmp_path, QUESTIONS[expected], right=False)
    assert suggestion(tmp_path, passed) is None


def test_a_piped_answer_is_measured_with_the_learners_code(kata, tmp_path):
    done = kata("quiz", cwd=solved_workspace(tmp_path), input="what?\n0,32\n")
    assert (done.returncode, done.stdout.count("Your prediction")) == (0, 2)
    assert "Measured with your code" in done.stdout
    assert "Right." in done.stdout
    assert "quiz gain" in done.stdout
    assert answers(tmp_path) == {"gini": True}


def test_unfinished_code_is_measured_with_the_reference(kata, tmp_path):
    solved_workspace(tmp_path, "X, y = np.asarray(X), np.asarray(y)", "raise NotImplementedError")
    screen = " ".join(kata("quiz", "pure", input="a").stdout.split())
    assert "Measured with the reference, until you pass stage 2" in screen
    assert QUESTIONS["pure"].options[0].why in screen
    assert "pure Do pure leaves generalise? wrong" in " ".join(
        kata("quiz", "--list").stdout.split()
    )


def test_no_answer_gives_nothing_away(kata, tmp_path):
    done = kata("quiz", cwd=solved_workspace(tmp_path))
    assert (done.returncode, answers(tmp_path)) == (0, {})
    assert "stays open" in done.stdout
    assert "0.32" not in done.stdout


def test_an_unknown_question(kata, tmp_path):
    done = kata("quiz", "entropy", cwd=solved_workspace(tmp_path))
    assert done.returncode == 2
    assert "gini, gain" in done.stderr
