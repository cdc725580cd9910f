"""Stage 7: bagging against a random forest, grown and scored by your three functions."""

import pytest

from forest_kata.testing import rule, shipped, statistics, winner, your_forest, your_votes


@rule("decorrelation")
@pytest.mark.timeout(300)
def test_fewer_features_decorrelate_the_trees(yours):
    """Trees that see one feature at each split agree less than trees that see all six."""
    your_forest(yours, shipped("twins"), 6, trees=3)  # most bugs need not wait for 200 trees
    assert yours.broken_rule_so_far() is None
    forests = [your_forest(yours, shipped("twins"), features, trees=100) for features in (6, 1)]
    assert yours.broken_rule_so_far() is None
    for forest, answers in zip(forests, your_votes(yours, forests), strict=True):
        assert answers == [winner(votes) for votes in forest.held_out_predictions.T.tolist()]
    bagging, random_forest = map(statistics, forests)

    # Which forest errs less is partly luck, so that is shown to you but not tested.
    assert random_forest.correlation < bagging.correlation
    assert max(random_forest.root_features) < max(bagging.root_features)
    yours.statistics += [bagging, random_forest]
    bagged, drawn = (forest.trees for forest in forests)
    panels = {"One tree": bagged[:1], "Bagging, 100 trees": bagged, "Forest, 100 trees": drawn}
    yours.picture = shipped("twins"), panels
