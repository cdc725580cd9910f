"""What the lab takes from scikit-learn: three real datasets, and a forest to compare with."""

from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier

from forest_kata.lab.datasets import Dataset, from_table, held_out_rows


def bundled(name: str, seed: int) -> Dataset:
    table = getattr(datasets, f"load_{name.replace('-', '_')}")()
    features, classes = list(map(str, table.feature_names)), list(map(str, table.target_names))
    held = held_out_rows(table.target, seed)
    return from_table(name, features, classes, table.data, table.target, held)


def held_out_error(data: Dataset, max_features: int, trees: int, seed: int) -> float:
    forest = RandomForestClassifier(
        trees,
        max_depth=data.max_depth,
        max_features=max_features,
        random_state=seed % 2**32,
        n_jobs=-1,
    )
    forest.fit(data.X, data.y)
    return float((forest.predict(data.held_out_X) != data.held_out_y).mean())
