"""Odds ratios and risk ratios.

What does a logistic coefficient say about risk?
"""

from derivations.kernel import Page, Term, Theorem, as_term, derivation, eq, exp, log, named, symbol

from .devices import evaluated
from .logistic import logistic
from .probability import DELTA_METHOD

beta0, beta1, x = symbol("beta0"), symbol("beta1"), symbol("x")
p = named("p", logistic(beta0 + beta1 * x))
p0, p1 = named("p0", logistic(beta0)), named("p1", logistic(beta0 + beta1))


def odds(risk: Term) -> Term:
    """Events for each non-event."""
    return risk / (1 - risk)


OR, RR = named("OR", odds(p1) / odds(p0)), named("RR", p1 / p0)

# Any two risks, with no model behind them.
unexposed, exposed = symbol("p0"), symbol("p1")
RISKS = [unexposed > 0, unexposed < 1, exposed > 0, exposed < 1]
odds_ratio, risk_ratio = named("OR", odds(exposed) / odds(unexposed)), named("RR", exposed / unexposed)

# A 2×2 table: exposed with and without the outcome, then unexposed with and without it.
a, b, c, d = map(symbol, "abcd")
CELLS = {"a": a, "b": b, "c": c, "d": d}
FILLED = [cell > 0 for cell in CELLS.values()]
risk1, risk0 = named("p1_hat", a / (a + b)), named("p0_hat", c / (c + d))


@derivation("The odds ratio is exp(β₁)")
def odds_ratio_of_a_slope(page: Page) -> Theorem:
    """One more unit of x multiplies the odds by exp(β₁), wherever it starts. Other predictors, held fixed, join β₀."""
    page.let(p, "the model's risk at x")
    page.let(p0, "the risk at x = 0, the unexposed group")
    page.let(p1, "the risk at x = 1, the exposed group")
    page.let(OR, "the odds ratio")
    page.then(exp(beta0 + beta1) / exp(beta0), "odds are the exponential of the log-odds")
    ratio = page.then(exp(beta1), "the intercept cancels")
    page.equal(
        odds(evaluated(p, {x: x + 1})) / odds(p),
        exp(beta0 + beta1 * (x + 1)) / exp(beta0 + beta1 * x),
        "likewise for a step from any x to x + 1",
    )
    return page.conclude(ratio, page.then(exp(beta1), "everything else cancels"))


@derivation("The risk ratio depends on the intercept")
def risk_ratio_of_a_slope(page: Page) -> Theorem:
    """A logit has one odds ratio but many risk ratios. The higher the baseline risk, the nearer they are to 1."""
    page.let(RR, "the risk ratio")
    page.then((1 + exp(-beta0)) / (1 + exp(-beta0 - beta1)), "put in the two risks")
    page.then(exp(beta1) * (1 + exp(beta0)) / (1 + exp(beta0 + beta1)), "multiply above and below by exp(β₀ + β₁)")
    ratio = page.then(
        exp(beta1) / (1 - p0 + p0 * exp(beta1)), "divide above and below by 1 + exp(β₀), which is 1/(1 − p₀)"
    )
    page.refute(eq(RR, exp(beta1)), "so exp(β₁) is not the risk ratio")
    return page.conclude(ratio)


@derivation("When the odds ratio is near the risk ratio", assuming=RISKS)
def rare_outcomes(page: Page) -> Theorem:
    """The odds ratio is off by the fraction (p₁ − p₀)/(1 − p₁), and is never nearer to 1 than the risk ratio.

    That fraction is small if the outcome is rare in both groups, or if the two risks are nearly equal. A rare outcome
    among the unexposed alone is not enough.
    """
    page.let(risk_ratio, "the ratio of the risk with exposure, p₁, to that without it, p₀")
    page.let(odds_ratio, "the ratio of their odds")
    factor = page.then(risk_ratio * ((1 - unexposed) / (1 - exposed)), "take out p₁/p₀")
    page.equal(odds_ratio / risk_ratio - 1, (1 - unexposed) / (1 - exposed) - 1, "the relative error of OR as RR")
    error = page.then((exposed - unexposed) / (1 - exposed), "put it over one denominator")
    page.equal(odds_ratio - 1, (exposed - unexposed) / (unexposed * (1 - exposed)), "the distance of OR from 1")
    further = page.then((risk_ratio - 1) / (1 - exposed), "RR − 1 is (p₁ − p₀)/p₀; dividing by 1 − p₁ stretches it")
    return page.conclude(factor, error, further)


rare = symbol("epsilon")


@derivation("Rare in both groups is enough", assuming=[*RISKS, rare < 1, unexposed <= rare, exposed <= rare])
def rare_in_both_groups(page: Page) -> Theorem:
    """Let neither risk be above ε. If ε is 5%, each ratio is at least 95% of the other."""
    page.equal(risk_ratio / odds_ratio, (1 - exposed) / (1 - unexposed), "from the relation between the two")
    page.then(1 - exposed + odds(unexposed) * (1 - exposed), "1/(1 − p₀) is 1 + p₀/(1 − p₀)")
    gap = odds(unexposed) * (1 - exposed) + (rare - exposed)
    one_way = page.at_least(risk_ratio / odds_ratio, 1 - rare, gap=gap, why="the last term is positive, and p₁ ≤ ε")
    gap = odds(exposed) * (1 - unexposed) + (rare - unexposed)
    other_way = page.at_least(odds_ratio / risk_ratio, 1 - rare, gap=gap, why="swap the groups, and use p₀ ≤ ε")
    return page.conclude(one_way, other_way)


@derivation("The three measures of a 2×2 table", assuming=FILLED)
def table_measures(page: Page) -> Theorem:
    """Of the exposed, a have the outcome and b do not. Of the unexposed, c have it and d do not."""

    page.let(risk1, "the risk among the exposed")
    page.let(risk0, "the risk among the unexposed")
    difference = page.let("RD", risk1 - risk0, "the risk difference")
    by_cells = page.then((a * d - b * c) / ((a + b) * (c + d)), "put it over one denominator")
    ratio = page.let("RR", risk1 / risk0, "the risk ratio")
    of_risks = page.then(a * (c + d) / (c * (a + b)), "put in the two risks")
    cross = page.let("OR", odds(risk1) / odds(risk0), "the odds ratio")
    page.then((a / b) / (c / d), "each group's total cancels from its odds")
    of_odds = page.then(a * d / (b * c), "the ratio of the table's cross-products")
    page.function("odds_ratio", "The odds ratio of a 2×2 table.", CELLS, of_odds.right, equals=cross)
    page.function("risk_ratio", "The risk ratio of a 2×2 table.", CELLS, of_risks.right, equals=ratio)
    page.function("risk_difference", "The risk difference of a 2×2 table.", CELLS, by_cells.right, equals=difference)
    return page.conclude(by_cells, of_risks, of_odds)


@derivation("The variances of a table's measures", assuming=[*FILLED, *RISKS])
def table_variances(page: Page) -> Theorem:
    """The two ratios are skewed, so their intervals are made on the log scale. The smallest cell decides the width."""
    observed = {exposed: risk1, unexposed: risk0}
    v1 = page.let("v1", risk1 * (1 - risk1) / (a + b), "the variance of a proportion, for the exposed")
    page.then(a * b / (a + b) ** 3, "in terms of the cells")
    v0 = page.let("v0", risk0 * (1 - risk0) / (c + d), "and for the unexposed")
    page.then(c * d / (c + d) ** 3, "likewise")

    def delta(name: str, measure: Term, by_exposed: Term, by_unexposed: Term, why: str) -> None:
        page.equal(measure.diff(exposed), by_exposed, why)
        page.equal(measure.diff(unexposed), -by_unexposed, "and by p₀")
        weighted = by_exposed.subs(observed) ** 2 * v1 + by_unexposed.subs(observed) ** 2 * v0
        page.let(f"V_{name}", weighted, "weight each variance by the squared slope, at the observed risks")

    one = as_term(1)
    delta("RD", named("RD", exposed - unexposed), one, one, "differentiate the risk difference by p₁")
    difference = page.then(a * b / (a + b) ** 3 + c * d / (c + d) ** 3, "in terms of the cells")

    delta("logRR", log(risk_ratio), 1 / exposed, 1 / unexposed, "log RR is log p₁ − log p₀")
    risks = page.then(b / (a * (a + b)) + d / (c * (c + d)), "in terms of the cells")

    by_exposed, by_unexposed = (1 / (risk * (1 - risk)) for risk in (exposed, unexposed))
    delta("logOR", log(odds_ratio), by_exposed, by_unexposed, "log OR is a difference of log-odds")
    page.then((a + b) / (a * b) + (c + d) / (c * d), "in terms of the cells")
    reciprocals = page.then(1 / a + 1 / b + 1 / c + 1 / d, "split each fraction")

    formulas = {"risk_difference": difference, "log_risk_ratio": risks, "log_odds_ratio": reciprocals}
    for name, formula in formulas.items():
        summary = f"The large-sample variance of a 2×2 table's {name.replace('_', ' ')}."
        page.function(f"{name}_variance", summary, CELLS, formula.right, equals=formula.left)
    normal = "In large samples RD, log RR and log OR are nearly normal, with these variances."
    why = "the delta method: the two proportions are independent and, by the central limit theorem, nearly normal"
    return page.conclude(*formulas.values(), page.cite(DELTA_METHOD, normal, premises=[*formulas.values()], why=why))
