"""Ordered outcomes.

An answer is low, medium or high. How can one line predict it, when the gaps between the answers have no size?
"""

from derivations.kernel import (
    Named,
    Page,
    Relation,
    Term,
    Theorem,
    absolute,
    derivation,
    exp,
    log,
    named,
    pi,
    sqrt,
    symbol,
)
from derivations.kernel.cases import maximum, minimum, where
from derivations.kernel.special import normal_cdf

from .devices import evaluated
from .floating import expm1, log1p, log_ndtr
from .logistic import ell, eta, logistic
from .probability import NORMAL_DENSITY

# The thresholds above and below a row's outcome, each less the row's η.
a, b = symbol("a"), symbol("b")
INPUTS = {"a": a, "b": b}
SUMMARY = "A row's deviance, its pulls on the thresholds above and below it, and its three weights."


def _derive(page: Page, row: Named, pulls: tuple[Term, Term], weights: tuple[Term, Term, Term]) -> list[Relation]:
    """The score and the Hessian in a and b, and what they make of η."""
    (up, down), (above, below, between) = pulls, weights
    return [
        page.equal(row.diff(a), up, "the chain rule: the row pulls the threshold above it up"),
        page.equal(row.diff(b), -down, "and the one below it down"),
        page.equal(row.diff(a, b), between, "differentiate the first pull by b"),
        page.equal(-row.diff(a, a), above + between, "and by a, with the sign changed"),
        page.equal(-row.diff(b, b), below + between, "and the second pull by b"),
        page.equal(
            -row.diff(a, a) - 2 * row.diff(a, b) - row.diff(b, b),
            above + below,
            "add these up for the curvature in η, which moves a and b together",
        ),
    ]


def _exact(row: Named) -> tuple[Term, ...]:
    mixed = row.diff(a, b)
    return -2 * row, row.diff(a), -row.diff(b), -row.diff(a, a) - mixed, -row.diff(b, b) - mixed, mixed


@derivation("Proportional odds")
def proportional_odds(page: Page) -> Theorem:
    """Raising η by β multiplies the odds of being above a threshold by exp(β), whichever threshold τ it is."""
    tau, beta = symbol("tau"), symbol("beta")
    below = page.let("C", logistic(tau - eta), "the chance that η plus a logistic error falls below the threshold")
    odds = page.let("O", (1 - below) / below, "the odds of an outcome above it")
    simple = page.then(exp(eta - tau), "the logit undoes the logistic function")
    ratio = page.equal(evaluated(odds, {eta: eta + beta}) / odds, exp(beta), "in a ratio of two such odds, τ cancels")
    return page.conclude(simple, ratio)


@derivation("The ordinal logit's score and Hessian", assuming=[exp(a) > exp(b)])
def ordinal_logit(page: Page) -> Theorem:
    """A row's outcome lies between two thresholds, and a and b are those thresholds less η.

    The three weights are positive, so the log-likelihood is concave. The lowest outcome has b = −∞, and the highest
    a = ∞. With only those two, this is logistic regression.
    """
    upper = page.let("F_a", logistic(a), "the chance of this outcome or a lower one")
    lower = page.let("F_b", logistic(b), "the chance of a lower one")
    page.holds(exp(a - b) - 1 > 0, "the thresholds are in order")
    gap = page.let("g", 1 / (exp(a - b) - 1), "this is large when they are close")
    product = upper * (1 - lower) / (1 + gap)
    page.equal(upper - lower, upper * (1 - lower) * (1 - exp(b - a)), "the outcome's chance, over one denominator")
    factored = page.then(product, "1 + g is 1/(1 − exp(b − a))")
    page.equal(gap.diff(a), -gap * (1 + gap), "the chain rule; by b, the sign changes")
    row = page.let(ell(log(product)), "the row's log-likelihood")
    weights = upper * (1 - upper), lower * (1 - lower), gap * (1 + gap)
    results = _derive(page, row, (1 - upper + gap, lower + gap), weights)

    odds_a, odds_b = named("odds_a", exp(-absolute(a))), named("odds_b", exp(-absolute(b)))
    whole_a, whole_b, g = named("whole_a", 1 + odds_a), named("whole_b", 1 + odds_b), named("g", 1 / expm1(a - b))
    rest = named("rest", odds_a + odds_b * whole_a)
    deviance = named("deviance", 2 * (log1p(rest + g * (1 + rest)) + maximum(b, 0) - minimum(a, 0)))
    up, down = named("up", where(a > 0, odds_a, 1) / whole_a + g), named("down", where(b > 0, 1, odds_b) / whole_b + g)
    stable = deviance, up, down, odds_a / whole_a**2, odds_b / whole_b**2, g * (1 + g)
    page.function("ordinal_logit_terms", SUMMARY, INPUTS, stable, equals=_exact(row))
    return page.conclude(factored, *results)


@derivation("The ordinal probit's score and Hessian", assuming=[normal_cdf(a) > normal_cdf(b)])
def ordinal_probit(page: Page) -> Theorem:
    """The outcome is the interval in which η plus a standard normal error falls."""
    page.cite(NORMAL_DENSITY, "The slope of Φ is the normal density.")
    chance = page.let("P", normal_cdf(a) - normal_cdf(b), "the chance of the outcome")
    row = page.let(ell(log(chance)), "the row's log-likelihood")
    A = page.let("A", exp(-(a**2) / 2) / sqrt(2 * pi) / chance, "the density at a, over that chance")
    B = page.let("B", exp(-(b**2) / 2) / sqrt(2 * pi) / chance, "and at b")
    page.equal(A.diff(a), -A * (A + a), "the quotient rule: the density's slope at a is −a times the density")
    page.equal(B.diff(b), B * (B - b), "likewise")
    results = _derive(page, row, (A, B), (A * (A - B + a), B * (B - A - b), A * B))

    # Of the interval and its mirror image, take the one in the lower tail, where Φ keeps its digits.
    log_near = named("log_near", log_ndtr(where(a + b > 0, -b, a)))
    log_far = named("log_far", log_ndtr(where(a + b > 0, -a, b)))
    log_p = named("log_p", log_near + log1p(-exp(log_far - log_near)))
    up, down = (named(name, exp(-(z**2) / 2 - log_p) / sqrt(2 * pi)) for name, z in (("up", a), ("down", b)))
    stable = -2 * log_p, up, down, up * (up - down + a), down * (down - up - b), up * down
    page.function("ordinal_probit_terms", SUMMARY, INPUTS, stable, equals=_exact(row))
    return page.conclude(*results)
