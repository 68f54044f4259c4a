"""A fit's numbers in sentences."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from derivations.worked.blocks import MOST_DIGITS, Table, number, numbers
from numeric import Fit, GeneralizedFit, LinearFit

MOST_COEFFICIENTS = 8
SHORT = 4  # the digits of a number in a sentence


def coefficient_table(fit: Fit) -> Table:
    table = fit.tidy().dropna()
    headings = ("Estimate", "Std. error", "Estimate / error", "p-value")
    return Table(list(table.index), list(zip(headings, map(numbers, table.to_numpy().T), strict=True)))


def linear_meanings(fit: LinearFit) -> Iterator[str]:
    response, limits = fit.design.formula.response, fit.confint()
    if fit.design.formula.intercept:
        yield f"The intercept, {_short(fit.coef.iloc[0])}, is the fitted {response} where every other column is 0."
    for name, comparison in _comparisons(fit):
        coef, (lower, upper) = fit.coef[name], np.asarray(limits.loc[name])
        interval = f" (95% interval for the change: {_short(lower)} to {_short(upper)})" if fit.sigma > 0 else ""
        direction = "higher" if coef >= 0 else "lower"
        yield f"{comparison} {response} is on average {_short(abs(coef))} {direction}{interval}."
    if fit.sigma > 0:
        yield (
            f"The model accounts for {fit.r_squared:.1%} of the variation in {response}, and misses a typical row"
            f"{' of weight 1' if fit.rows.weighted else ''} by about s = {_short(fit.sigma)}."
        )
    if fit.f_p_value >= 0:
        yield (
            "If no predictor mattered, and the model's assumptions held, an F this large would have probability "
            f"{_short(fit.f_p_value, 2) if fit.f_p_value else 'below 1e−300'}."
        )
    yield from _caveats(fit)


def logistic_meanings(fit: GeneralizedFit) -> Iterator[str]:
    ratios = fit.odds_ratios(method="wald")
    for name, comparison in _comparisons(fit):
        # A ratio near 1 needs more digits, to show how far it is from 1.
        size = max(abs(fit.coef[name]), fit.se[name])
        digits = min(SHORT + max(0, int(-np.log10(size))), MOST_DIGITS) if size > 0 else SHORT
        ratio, lower, upper = numbers(np.asarray(ratios.loc[name]), digits)
        yield (
            f"{comparison} the odds of the event are exp({number(fit.coef[name])}) = {ratio} times as large "
            f"(95% Wald interval: {lower} to {upper})."
        )
    yield "An odds ratio is further from 1 than the risk ratio. They are near if the event is rare in both groups."
    yield (
        f"The deviance falls from {number(fit.null_deviance)} with no predictors to {number(fit.deviance)}. "
        "The further it falls, the better the model tells the outcomes apart."
    )
    yield from _caveats(fit)


def _comparisons(fit: Fit) -> Iterator[tuple[str, str]]:
    """The coefficients that can be read alone, each with the start of its sentence."""
    design = fit.design
    terms = design.formula.terms
    uses = Counter(name for term in terms for tree in term.expressions for name in tree.names)
    others = ", with the other predictors unchanged," if len(terms) > 1 else ""
    found = []
    for name, owner in zip(design.columns, design.assign, strict=True):
        if not owner or not np.isfinite(fit.coef[name]) or len((term := terms[owner - 1]).variables) > 1:
            continue
        shape, (coding,) = design.shapes[term.label], design.codings[owner - 1]
        if any(uses[column] > 1 for column in term.expressions[0].names):
            continue
        if shape.kind == "number":
            found.append((name, f"Where {name} is greater by 1{others or ','}"))
        elif coding.skipped:
            level = name.removeprefix(term.label)
            found.append((name, f"Where {term.label} is {level} rather than {shape.levels[0]}{others or ','}"))
    yield from found[:MOST_COEFFICIENTS]


def _caveats(fit: Fit) -> Iterator[str]:
    if sum(1 for _ in _comparisons(fit)) < fit.rank - fit.design.formula.intercept:
        yield (
            "Not every coefficient is put into words. One that shares a predictor with another term cannot be read "
            "alone: use marginal_effects or predict."
        )
    yield "These are associations in the rows at hand. They show cause only if the design of the study does."
    yield from fit.summary().notes


def _short(value: float, digits: int = SHORT) -> str:
    return number(value, digits)
