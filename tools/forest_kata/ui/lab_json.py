"""An experiment as the JSON that `lab --json` prints."""

from dataclasses import asdict
from typing import Any

from forest_kata.files import FORMAT
from forest_kata.lab.datasets import Dataset
from forest_kata.lab.experiments import Draws, Sweep
from forest_kata.lab.survey import Survey


def lab_json(data: Dataset, seed: int, result: Survey | Sweep | Draws) -> dict[str, Any]:
    about = {
        "name": data.name,
        "target": data.target,
        "features": data.features,
        "classes": data.classes,
        "training_rows": len(data.y),
        "held_out_rows": len(data.held_out_y),
        "max_depth": data.max_depth,
        "notes": data.notes,
    }
    return {"format": FORMAT, "seed": seed, "data": about, **_fields(result)}


def _fields(result: Survey | Sweep | Draws) -> dict[str, Any]:
    match result:
        case Survey():
            return {
                "forest": asdict(result.forest),
                "bagging": asdict(result.bagging) if result.bagging else None,
                "scikit_learn_error": result.scikit_learn_error,
                "challenges": [asdict(challenge) for challenge in result.challenges],
                "importances": [each._asdict() for each in result.importances],
                "oob_errors": [forest.oob_error for forest in result.history],
                "held_out_errors": [forest.held_out_error for forest in result.history],
            }
        case Sweep():
            theirs = result.scikit_learn_errors
            return {
                "sweep": [
                    asdict(forest) | {"scikit_learn_error": theirs.get(forest.max_features)}
                    for forest in result.forests
                ],
                "pick": result.pick.max_features,
                "noise": result.noise,
                "within_noise": result.within_noise,
            }
        case Draws():
            return {
                "draws": [{"forest": asdict(a), "bagging": asdict(b)} for a, b in result.pairs],
                "wins": result.wins,
                "ties": result.ties,
                "losses": result.losses,
                "less_correlated": result.less_correlated,
            }
