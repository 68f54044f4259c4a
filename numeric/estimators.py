"""`lm` and `glm` as scikit-learn estimators, for its pipelines, searches and cross-validation."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from numeric.arrays import Floats
from numeric.errors import RegressionError, RegressionWarning, warn
from numeric.formula.syntax import quote_name
from numeric.models.generalized import GeneralizedFit, glm
from numeric.models.linear import LinearFit, lm
from numeric.tables.tables import as_table

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("The estimators need scikit-learn: python -m pip install scikit-learn") from error


class EstimatorMisused(RegressionError):
    """The formula or the data do not suit an estimator."""


class _Estimator(BaseEstimator):  # type: ignore[misc]
    formula: str
    fit_: LinearFit | GeneralizedFit

    def _columns(self, X: Any, *, reset: bool) -> pd.DataFrame:
        """A frame keeps its names, labels and gaps. An array must be finite numbers, and its columns are x1, x2, ..."""
        if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
            validate_data(self, X, reset=reset, skip_check_array=True)
            table = as_table(X)
            return table.frame(table.names)
        values = validate_data(self, X, reset=reset, dtype=np.float64)
        names = getattr(self, "feature_names_in_", [f"x{place + 1}" for place in range(values.shape[1])])
        return pd.DataFrame(values, columns=names)

    def _target(self, y: ArrayLike | None, dtype: Any) -> NDArray[Any]:
        if y is None:
            raise EstimatorMisused(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        return np.asarray(check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=dtype, input_name="y"))

    def _model(self, X: Any, y: NDArray[Any], sample_weight: ArrayLike | None) -> dict[str, Any]:
        """The arguments of `lm` or `glm`."""
        if not isinstance(self.formula, str) or "~" in self.formula.strip()[1:]:
            raise EstimatorMisused('Give only the right side of the formula, as in "x + log(z)". The response is y.')
        data, response = self._columns(X, reset=True), "y"
        while response in data:
            response += "_"
        formula = f"{quote_name(response)} ~ {self.formula.strip().removeprefix('~')}"
        weights = None if sample_weight is None else column_or_1d(sample_weight)
        check_consistent_length(data, y, weights)
        return {"formula": formula, "data": data.assign(**{response: y}), "weights": weights}

    def _means(self, X: Any) -> Floats:
        """scikit-learn has no use for NaN, so where the data leave a coefficient open it counts as 0, as in R."""
        check_is_fitted(self, "fit_")
        rows, predictor = self.fit_.rows.for_prediction(self._columns(X, reset=False)), self.fit_._predictor
        settled = replace(predictor, linear=replace(predictor.linear, aliasing=None))
        means = np.array(settled.predict(rows))
        if predictor.linear.aliasing and (
            count := (np.isnan(rows.collect(predictor.linear.at)) > np.isnan(means)).sum()
        ):
            warn(f"The training data do not decide the prediction for {count} rows. Aliased coefficients count as 0.")
        return means


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """Least squares, or with a `family` any model of `glm`. After `fit`, `fit_` is what `lm` or `glm` returned.

    Args:
        formula: The right side alone, such as `"x + log(z)"`. Levels and transforms are learnt from each training set.
        family: As in `glm`.
        link: As in `glm`.
        contrasts: As in `lm`.
    """

    def __init__(
        self,
        formula: str = ".",
        *,
        family: str | None = None,
        link: str | None = None,
        contrasts: Mapping[str, str] | None = None,
    ) -> None:
        self.formula, self.family, self.link, self.contrasts = formula, family, link, contrasts

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the formula to the columns of `X`, and keep the result as `fit_`."""
        model = self._model(X, self._target(y, np.float64), sample_weight)
        if self.family or self.link:
            self.fit_ = glm(**model, family=self.family or "gaussian", link=self.link, contrasts=self.contrasts)
        else:
            self.fit_ = lm(**model, contrasts=self.contrasts)
        return self

    def predict(self, X: Any) -> Floats:
        """The mean at each row, or NaN where a value is missing."""
        return self._means(X)


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Logistic regression for two classes, with no penalty. After `fit`, `fit_` is what `glm` returned.

    Args:
        formula: As in `Regressor`.
        link: As in `glm`.
        method: As in `glm`. `"auto"` is `"ml"`, or with a warning `"firth"` where the classes are separated, since
            that leaves some new rows with no probability.
        contrasts: As in `glm`.
    """

    fit_: GeneralizedFit

    def __init__(
        self,
        formula: str = ".",
        *,
        link: str = "logit",
        method: str = "auto",
        contrasts: Mapping[str, str] | None = None,
    ) -> None:
        self.formula, self.link, self.method, self.contrasts = formula, link, method, contrasts

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the formula to the columns of `X`, and keep the result as `fit_`."""
        labels = self._target(y, None)
        check_classification_targets(labels)
        classes, events = np.unique(labels, return_inverse=True)
        model = self._model(X, events, sample_weight)
        if len(classes) > 2:
            raise EstimatorMisused(f"Only binary classification is supported. y has {len(classes)} classes.")
        model |= {"family": "binomial", "link": self.link, "contrasts": self.contrasts}
        if len(np.unique(events if sample_weight is None else events[model["weights"] > 0])) == 1:
            raise EstimatorMisused("The rows used have only one class, so there is nothing to tell apart.")
        self.fit_ = _logistic(model, self.method)
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`. A row with a missing value gets NaN."""
        chance = self._means(X)
        return np.column_stack([1 - chance, chance])

    def predict(self, X: Any) -> NDArray[Any]:
        """The likelier class of each row."""
        chance = self.predict_proba(X)[:, 1]
        if (unknown := np.isnan(chance)).any():
            raise EstimatorMisused(
                f"The row at position {unknown.argmax()} has no probability, and so no class. Fill in its missing "
                "values."
            )
        return np.asarray(self.classes_[(chance > 0.5).astype(int)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _logistic(model: dict[str, Any], method: Any) -> GeneralizedFit:
    with warnings.catch_warnings():
        if method == "auto":
            warnings.filterwarnings("ignore", "The data are separated", RegressionWarning)
        fit: GeneralizedFit = glm(**model, method="ml" if method == "auto" else method)
    if not (fit.separated and method == "auto"):
        return fit
    warn("The classes are separated, so the estimates have Firth's correction, which keeps them finite.")
    return _logistic(model, "firth")
