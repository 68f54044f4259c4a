"""Links.

A link carries the mean μ to the scale on which the model is a straight line, η. Its inverse carries η back.
"""

from derivations.kernel import Named, Page, Relation, Term, Theorem, derivation, exp, log, named, pi, sqrt
from derivations.kernel.special import normal_cdf, normal_quantile

from .floating import expm1, filled, log1p
from .logistic import eta, logistic, mu
from .probability import NORMAL_DENSITY

MEANS = {
    "identity": eta,
    "log": exp(eta),
    "inverse": 1 / eta,
    "sqrt": eta**2,
    "logit": logistic(eta),
    "probit": normal_cdf(eta),
    "cloglog": 1 - exp(-exp(eta)),
}
PROBABILITY = [mu > 0, mu < 1]
density = named("phi", exp(-(eta**2 / 2)) / sqrt(2 * pi))


def _undoes(page: Page, name: str, link: Term, why: str, stable: Term | None = None) -> tuple[Named, Relation]:
    """Prove that a link is the inverse of its mean, and generate it."""
    page.function(f"{name}_link", f"The {name} link: η from the mean μ.", {"mu": mu}, stable or link, equals=link)
    g = page.let("g", link, "the link")
    return g, page.equal(MEANS[name].subs({eta: g}), mu, why)


def _generate(page: Page, name: str, mean: Term, slope: Term) -> None:
    exact = MEANS[name]
    page.function(f"{name}_mean", f"The mean μ under the {name} link.", {"eta": eta}, mean, equals=exact)
    page.function(f"{name}_slope", f"dμ/dη under the {name} link.", {"eta": eta}, slope, equals=exact.diff(eta))


@derivation("The identity link")
def identity_link(page: Page) -> Theorem:
    """A coefficient adds to the mean, as in a linear model."""
    mean = page.let("mu", eta, "the mean is the linear predictor itself")
    page.function("identity_link", "The identity link: η from the mean μ.", {"mu": mu}, mu)
    _generate(page, "identity", eta, filled(eta, 1))
    return page.conclude(mean, page.equal(mean.diff(eta), 1, "differentiate"))


@derivation("The log link", assuming=[mu > 0])
def log_link(page: Page) -> Theorem:
    """A coefficient multiplies the mean, which is always positive."""
    inverse = _undoes(page, "log", log(mu), "the exponential undoes it")
    _generate(page, "log", exp(eta), exp(eta))
    return page.conclude(*inverse, page.equal(MEANS["log"].diff(eta), exp(eta), "the exponential is its own slope"))


@derivation("The inverse link")
def inverse_link(page: Page) -> Theorem:
    """The model is linear in a rate, and the mean is the time that it takes."""
    inverse = _undoes(page, "inverse", 1 / mu, "it undoes itself")
    _generate(page, "inverse", 1 / eta, -1 / eta**2)
    return page.conclude(*inverse, page.equal(MEANS["inverse"].diff(eta), -1 / eta**2, "differentiate"))


@derivation("The square-root link", assuming=[mu >= 0])
def sqrt_link(page: Page) -> Theorem:
    """On this scale, every count carries the same information."""
    inverse = _undoes(page, "sqrt", sqrt(mu), "the square undoes it")
    _generate(page, "sqrt", eta**2, 2 * eta)
    return page.conclude(*inverse, page.equal(MEANS["sqrt"].diff(eta), 2 * eta, "differentiate"))


@derivation("The logit link", assuming=PROBABILITY)
def logit_link(page: Page) -> Theorem:
    """A coefficient multiplies the odds."""
    return page.conclude(*_undoes(page, "logit", log(mu / (1 - mu)), "the logistic function undoes the log-odds"))


@derivation("The probit link", assuming=PROBABILITY)
def probit_link(page: Page) -> Theorem:
    """The event happens when η plus a standard normal error is positive. Its tails are thinner than the logit's."""
    page.cite(NORMAL_DENSITY, "Φ is the standard normal distribution function.")
    inverse = _undoes(page, "probit", normal_quantile(mu), "Φ undoes the normal quantile")
    _generate(page, "probit", normal_cdf(eta), density.body)
    return page.conclude(*inverse, page.equal(MEANS["probit"].diff(eta), density.body, "the slope is the density"))


@derivation("The complementary log-log link", assuming=PROBABILITY)
def cloglog_link(page: Page) -> Theorem:
    """The chance of at least one event, when events come at the rate exp(η). A coefficient multiplies that rate."""
    inverse = _undoes(page, "cloglog", log(-log(1 - mu)), "undo one logarithm at a time", log(-log1p(-mu)))
    page.equal(MEANS["cloglog"].diff(eta), exp(eta) * exp(-exp(eta)), "the chain rule")
    slope = page.then(exp(eta - exp(eta)), "join the exponentials")
    _generate(page, "cloglog", -expm1(-exp(eta)), slope.right)
    return page.conclude(*inverse, slope)
