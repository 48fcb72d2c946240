"""scikit-learn's linear and quadratic discriminant analysis, with their default settings."""

from typing import Any

import numpy as np
import sklearn
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from logistic_conformance import Adapter

Array = np.ndarray


class ScikitLearn(Adapter):
    name = "scikit-learn"
    version = sklearn.__version__

    def linear_discriminant(self, x: Array, train: Array, labels: Array) -> dict[str, Array]:
        return by_class(LinearDiscriminantAnalysis().fit(train, labels), x)

    def quadratic_discriminant(self, x: Array, train: Array, labels: Array) -> dict[str, Array]:
        return by_class(QuadraticDiscriminantAnalysis().fit(train, labels), x)


def by_class(classifier: Any, x: Array) -> dict[str, Array]:
    return dict(zip(classifier.classes_, classifier.predict_proba(x).T, strict=True))


ADAPTER = ScikitLearn
