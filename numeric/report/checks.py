"""Whether to trust a fit, in plain words. The tests are those of `analysis`."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

import numeric
from numeric.analysis.diagnostics import (
    SHAPIRO_WILK_ROWS,
    AssumptionTest,
    DiagnosticUnavailable,
    pearson_test,
    vif_by_column,
)
from numeric.models.family import FamilyFit
from numeric.models.generalized import GeneralizedFit
from numeric.models.linear import LinearFit
from numeric.printing.numbers import format_number, format_p_value
from numeric.report.findings import LEVEL
from numeric.wording import listed

_HIGH_VIF = 10
_HIGH_COOKS_DISTANCE = 0.5
_HIGH_DISPERSION = 1.5
_OUTCOMES_PER_SLOPE = 10


class Check(NamedTuple):
    """One assumption, and what the data say about it."""

    topic: str
    verdict: Literal["no concern", "take care", "not checked"]
    text: str


def of_linear(fit: LinearFit) -> Iterator[Check]:
    yield from (_equal_spread(fit), _normality(fit), _independence(fit))
    yield from _of_design(fit)
    try:
        tests = numeric.outlier_test(fit)
    except DiagnosticUnavailable:
        return
    far = tests["student_residual"][tests["bonferroni"] < LEVEL]
    text = f"No residual is larger than chance allows among {fit.nobs:,} rows."
    if far.size:
        text = f"The studentised residual is larger than chance allows in {_rows(far)}."
    yield _check("Outliers", bool(far.size), text)


def of_generalized(fit: GeneralizedFit) -> Iterator[Check]:
    if fit.separated:
        text = "The predictors settle some rows' outcomes exactly, so some coefficients have no finite estimate."
        yield _check("Separation", True, text)
    binomial, y = fit.family.proportions, fit.response
    if binomial and fit.terms:
        rarer = min(fit.weights @ y, fit.weights @ (1 - y))
        slopes = fit.rank - fit.design.formula.intercept
        few = rarer < _OUTCOMES_PER_SLOPE * slopes
        text = f"The rarer outcome occurs {rarer:,.0f} times, for {slopes} {'slope' if slopes == 1 else 'slopes'}."
        if few:
            text += f" With fewer than {_OUTCOMES_PER_SLOPE} for each, the estimates tend to be too extreme."
        yield _check("Enough events", few, text)
    if fit.family.fixed_dispersion and fit.df_residual and not (binomial and y.isin([0, 1]).all()):
        test = pearson_test(fit)
        over = test.statistic > _HIGH_DISPERSION and test.p_value < LEVEL
        text = f"The counts vary {test.statistic:.2f} times as much as the family assumes."
        if over and fit.sandwich:
            text += " The sandwich standard errors allow for this."
        elif over and fit.family.theta is not None:
            text += " The standard errors are too small; sandwich errors allow for this."
        elif over:
            text += f" The standard errors are too small; the quasi{fit.family.name} family allows for this."
        yield _check("Dispersion", over and not fit.sandwich, text)
    yield from _of_design(fit)


def _check(topic: str, concern: bool | np.bool_, text: str) -> Check:
    return Check(topic, "take care" if concern else "no concern", text)


def _tested(
    topic: str, test: Callable[[LinearFit], AssumptionTest], fit: LinearFit, fine: str, worry: str, advice: str
) -> Check:
    try:
        result = test(fit)
    except DiagnosticUnavailable as reason:
        return Check(topic, "not checked", str(reason))
    evidence = f"({result.title}, {format_p_value(result.p_value)})."
    concern = result.p_value < LEVEL
    return _check(topic, concern, f"{worry} {evidence} {advice}" if concern else f"{fine} {evidence}")


def _equal_spread(fit: LinearFit) -> Check:
    if fit.sandwich:
        text = "The standard errors allow for unequal spread. Prediction intervals do not."
        return _check("Equal spread", False, text)
    return _tested(
        "Equal spread",
        numeric.breusch_pagan,
        fit,
        "Nothing shows that the residuals' spread changes with the predictors",
        "The residuals' spread changes with the predictors, so the standard errors may be wrong",
        "Robust standard errors allow for this, and a logarithm of the response may remove it.",
    )


def _independence(fit: LinearFit) -> Check:
    if fit.covariance.clustered:
        text = "The standard errors allow for dependence within a cluster, and take the clusters to be independent."
        return Check("Independence", "not checked", text)
    return _tested(
        "Independence",
        numeric.durbin_watson,
        fit,
        "Nothing shows that each row's residual follows the one before",
        "Neighbouring rows have similar residuals",
        "If the rows are in time order, the standard errors are probably too small. If they are merely sorted, "
        "a term may be missing.",
    )


def _normality(fit: LinearFit) -> Check:
    if fit.nobs > SHAPIRO_WILK_ROWS:
        text = "With so many rows this matters mainly for prediction intervals. Judge it by the Q–Q plot."
        return Check("Normal errors", "not checked", text)
    return _tested(
        "Normal errors",
        numeric.shapiro_wilk,
        fit,
        "The residuals are consistent with a normal distribution",
        "The residuals do not look normal",
        "This matters for prediction intervals, and for tests on few rows.",
    )


def _collinearity(fit: FamilyFit) -> Check:
    try:
        inflation = vif_by_column(fit)
    except DiagnosticUnavailable as reason:
        return Check("Collinearity", "not checked", str(reason))
    high = inflation[inflation > _HIGH_VIF].sort_values(ascending=False)
    if high.empty:
        text = f"No term is close to a combination of the others (largest variance inflation {inflation.max():.1f})."
        return _check("Collinearity", False, text)
    terms = listed([f"{term} ({format_number(value, 2)})" for term, value in high.items()], 6)
    text = f"Overlap with other terms inflates the variance of {terms}. Their separate effects are hard to tell apart."
    return _check("Collinearity", True, f"{text} Predictions suffer little.")


def _of_design(fit: FamilyFit) -> Iterator[Check]:
    """The checks that suit any fit."""
    if len(fit.terms) > 1:
        yield _collinearity(fit)
    rows = fit.augment()
    if (distance := rows["cooks_d"].dropna()).any():
        high = distance[distance > _HIGH_COOKS_DISTANCE].sort_values(ascending=False)
        text = f"No single row moves the fit much (largest Cook's distance {format_number(distance.max(), 2)})."
        if high.size:
            text = f"The fit leans on {_rows(high)}, by Cook's distance. Check the data there, and refit to compare."
        yield _check("Influence", bool(high.size), text)
    if (pinned := rows.index[rows["hat"] == 1]).size and fit.df_residual:
        names = listed([str(label) for label in pinned[:1000]], 6)
        yield _check("Leverage", True, f"Part of the fit rests on a single row, which it must pass through: {names}.")


def _rows(values: "pd.Series[float]") -> str:
    named = [f"{label} ({format_number(value, 2)})" for label, value in values.items()]
    return f"{'rows' if len(named) > 1 else 'row'} {listed(named, 5)}"
