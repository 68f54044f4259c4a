"""Linear models by least squares."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from numeric import generated
from numeric.arrays import Floats
from numeric.fitting.problems import LinearProblem
from numeric.habits import advising
from numeric.inference import tails
from numeric.models.arguments import rows_from
from numeric.models.family import FamilyFit
from numeric.models.grouped import GroupFits, fit_groups
from numeric.printing.summaries import LinearSummary
from numeric.printing.tables import OF_VARIANCE
from numeric.rows.rows import Rows


@overload
def lm(formula: str | None = ..., data: Any = ..., *, by: None = ..., **options: Any) -> "LinearFit": ...
@overload
def lm(formula: str, data: Any, *, by: str | Sequence[str], **options: Any) -> GroupFits: ...
@advising  # type: ignore[misc]
def lm(
    formula: str | None = None,
    data: Any = None,
    *,
    weights: str | ArrayLike | None = None,
    subset: str | None = None,
    contrasts: Mapping[str, str] | None = None,
    by: str | Sequence[str] | None = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> "LinearFit | GroupFits":
    """Fit a linear model by least squares, as R's `lm` does.

    Args:
        formula: An R formula, such as `"y ~ x + log(z)"`.
        data: A pandas, polars, Arrow or Dask table, a dict of columns, or a file's path.
        weights: A column's name, or a value for each row, in inverse proportion to that row's variance.
        subset: A condition such as `"cyl > 4"`. Rows where it is false or missing are left out before all else.
        contrasts: For some factors by name, `"treatment"`, `"sum"`, `"helmert"` or `"poly"`.
        by: A column's name, or several, to fit each group of rows as if it were all the data.
        x: Instead of a formula, the predictors as an array with a row for each observation. The intercept is added.
        y: The response that goes with `x`.
    """
    rows = rows_from(formula, data, weights, x, y, subset, contrasts, by)
    return _fitted(rows) if by is None else fit_groups(rows, by, _fitted)


def _fitted(rows: Rows) -> "LinearFit":
    return LinearFit.of(LinearProblem.on(rows).solve())


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearFit(FamilyFit):
    """What `lm` returns."""

    least_squares, headings = True, OF_VARIANCE
    _GLANCE = "r_squared adj_r_squared sigma f_statistic f_p_value df_model log_lik aic bic deviance df_residual nobs"

    @property
    def kind(self) -> str:
        return "linear"

    @property
    def effects(self) -> Floats:
        # A response that varies only by rounding has none.
        triangle = self.estimate.aliasing
        return triangle.effects * bool(triangle.unshifted[self._first_slope : -1, -1].any())

    @property
    def explained_ss(self) -> float:
        """The regression's sum of squares, SSR. `deviance` is the residuals', SSE."""
        return self.optimum.problem.in_units(self._sums_of_squares[0])

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        return self.covariance.sigma

    @property
    def df_model(self) -> int:
        """The number of coefficients beside the intercept."""
        return self.rank - self.design.formula.intercept

    @property
    def r_squared(self) -> float:
        """The share of the variation explained: about the mean, or about 0 if the model has no intercept."""
        ssr, sse = self._sums_of_squares
        return float(generated.r_squared(ssr, sse)) if ssr + sse else math.nan

    @property
    def adj_r_squared(self) -> float:
        """R², adjusted for the number of coefficients."""
        ssr, sse = self._sums_of_squares
        if not (ssr + sse and self.df_residual):
            return math.nan
        return float(generated.adjusted_r_squared(ssr, sse, self.df_model, self.df_residual))

    @property
    def f_statistic(self) -> float:
        """The test that every coefficient beside the intercept is 0. A perfect fit has none."""
        ssr, sse = self._sums_of_squares
        if not (self.df_model and sse):
            return math.nan
        if self.sandwich:
            slopes = np.eye(len(self.aliased))[~self.aliased][self._first_slope :]
            return self.functions.combined(slopes).joint_test()[0]
        return float(generated.f_statistic(ssr, sse, self.df_model, self.df_residual))

    @property
    def f_p_value(self) -> float:
        """The p-value of `f_statistic`."""
        return float(tails.f_tail(self.f_statistic, self.df_model, self.covariance.df))

    @property
    def press(self) -> float:
        """The sum of squared errors when each row is predicted from the others."""
        return self.rows.reduce(self._influence.press, float.__add__)

    @property
    def standardized_coef(self) -> "pd.Series[float]":
        """The slopes in standard deviations of y and of each column; in root mean squares if there is no intercept."""
        first, upper = self._first_slope, self.estimate.aliasing.upper
        squares, total = (upper[first:, :-1] ** 2).sum(axis=0), sum(self._sums_of_squares) or np.nan
        slopes = generated.standardized_coefficient(self.estimate.coef / self.estimate.origin.units, squares, total)
        return self._by_coefficient(slopes, "beta")[first:]

    def summary(self) -> LinearSummary:
        return LinearSummary(
            call=f"lm(formula = {self.design.written})",
            **self._summary_parts(),
            sigma=self.sigma,
            r_squared=self.r_squared,
            adj_r_squared=self.adj_r_squared,
            f_statistic=self.f_statistic,
            f_p_value=self.f_p_value,
            df_model=self.df_model,
            df_test=int(self.covariance.df),
            weighted=self.rows.weighted,
        )

    @property
    def _first_slope(self) -> int:
        return int(self.design.formula.intercept)

    @cached_property
    def _sums_of_squares(self) -> tuple[float, float]:
        """SSR and SSE in the problem's units."""
        effects = self.effects[self._first_slope :]
        return float(effects @ effects), self.optimum.submodel.deviance

    def _own_notes(self) -> Iterator[str]:
        if not self.df_residual:
            yield "There are as many coefficients as rows, so nothing is left from which to estimate the error."
        elif not any(self._sums_of_squares):
            yield f"{self.design.formula.response} is constant, so there is nothing to explain or test."
        elif not self.optimum.submodel.deviance:
            yield "The fit is perfect but for the rounding of the data, so there is no error to test against."
