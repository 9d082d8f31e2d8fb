"""A logistic fit to examples."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from fitting.examples import Example
from ormot_ros.scoring.scorers import BIAS


def fit(examples: Sequence[Example], names: Sequence[str]) -> dict[str, float]:
    """Weigh some cues, on the examples that have them all."""
    usable = [each for each in examples if each.cues.keys() >= set(names)]
    values = np.array([[each.cues[name] for name in names] for each in usable])
    sizes = Counter((each.scene, each.group) for each in usable)
    shares = [sizes[each.scene, each.group] ** -0.5 for each in usable]
    middle, spread = values.mean(axis=0), values.std(axis=0) + 1e-9
    model = LogisticRegression().fit(
        (values - middle) / spread, [each.is_true for each in usable], shares
    )
    weights = model.coef_[0] / spread
    fitted = {
        **dict(zip(names, weights, strict=True)),
        BIAS: model.intercept_[0] - weights @ middle,
    }
    return {name: round(float(value), 4) for name, value in fitted.items()}
