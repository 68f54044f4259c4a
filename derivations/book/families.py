"""The exponential family.

What do the normal, binomial, Poisson and gamma distributions share, so that one algorithm fits them all?
"""

from derivations.kernel import Page, Relation, Term, Theorem, as_term, derivation, exp, log, named, symbol
from derivations.kernel.special import log_gamma

from .devices import evaluated
from .floating import expm1, filled, stirling_gap
from .logistic import bernoulli, ell, eta, mu, y
from .rows import Distribution

GAUSSIAN = Distribution("gaussian", -((y - mu) ** 2) / 2, as_term(0), as_term(1))
GAMMA = Distribution("gamma", -y / mu - log(mu), -1 - log(y), mu**2)
shape, theta = symbol("nu"), symbol("theta")


def _in_the_family(page: Page, name: str, row: Term, mean: Term, b: Term, variance: Term) -> Relation:
    """Prove that a log-likelihood is yθ − b(θ), where b′ is the mean and b″ the variance function."""
    mean = page.let(f"mu_{name}", mean, f"for the {name}, write the mean in terms of θ")
    spelling = {"latex": rf"\ell_{{\mathrm{{{name}}}}}", "text": f"ℓ_{name}"}
    page.let(named(f"ell_{name}", row.subs({mu: mean}), **spelling), "the terms of its log-likelihood that have μ")
    form = page.then(y * theta - b, "put in the mean")
    b = page.let(f"b_{name}", b, "what is taken from yθ has no y in it")
    page.equal(b.diff(theta), mean, "the slope of b is the mean")
    page.equal(b.diff(theta, theta), variance.subs({mu: mean}), "and its curvature is the variance function")
    return form


@derivation("Three distributions, one form")
def exponential_family(page: Page) -> Theorem:
    """Each log-likelihood is yθ − b(θ), apart from terms without μ and a constant factor, the dispersion.

    So the slope in θ is always y − μ, and the curvature is always the variance function V(μ). The link that makes
    η = θ is called canonical.
    """
    chance = exp(theta) / (1 + exp(theta))
    return page.conclude(
        _in_the_family(page, "normal", y * mu - mu**2 / 2, theta, theta**2 / 2, GAUSSIAN.variance),
        _in_the_family(page, "binomial", bernoulli(y, mu), chance, log(1 + exp(theta)), mu * (1 - mu)),
        _in_the_family(page, "Poisson", y * log(mu) - mu, exp(theta), exp(theta), mu),
    )


@derivation("The gamma has the same form", assuming=[theta < 0])
def gamma_in_the_family(page: Page) -> Theorem:
    """Its θ is −1/μ, which is negative. Its usual link, 1/μ, drops the sign."""
    return page.conclude(_in_the_family(page, "gamma", GAMMA.log_likelihood, -1 / theta, -log(-theta), GAMMA.variance))


@derivation("Normal errors, identity link")
def gaussian_identity(page: Page) -> Theorem:
    """This is the linear model: the score is the residual, the deviance is its square, and every row has weight 1."""
    row, residual = GAUSSIAN.under("identity"), named("residual", y - eta)
    results = row.derive(page, (y - row.mean, "the slope is 1"), (as_term(1), "differentiate again"), as_term(1))
    row.generate_terms(page, residual**2, residual, filled(eta, 1))
    return page.conclude(*results)


@derivation("Normal errors, log link")
def gaussian_log(page: Page) -> Theorem:
    """The mean grows exponentially and the errors keep one size, unlike those of a linear model for log y."""
    row = GAUSSIAN.under("log")
    mean, residual = row.mean, named("residual", y - row.mean)
    results = row.derive(
        page,
        ((y - mean) * mean, "the slope is μ"),
        (mean * (2 * mean - y), "the product rule"),
        mean**2,
    )
    row.generate_terms(page, residual**2, residual * mean, mean**2)
    row.generate_curvature(page, mean * (mean - residual))
    return page.conclude(*results)


@derivation("Normal errors, inverse link")
def gaussian_inverse(page: Page) -> Theorem:
    """The curvature is negative where y is above 1.5μ, so the likelihood need not be concave."""
    row = GAUSSIAN.under("inverse")
    mean, residual = row.mean, named("residual", y - row.mean)
    results = row.derive(
        page,
        (-(y - mean) * mean**2, "the slope is −μ²"),
        (mean**3 * (3 * mean - 2 * y), "the product rule"),
        mean**4,
    )
    row.generate_terms(page, residual**2, -residual * mean**2, (mean**2) ** 2)
    row.generate_curvature(page, mean**3 * (mean - 2 * residual))
    return page.conclude(*results)


@derivation("The gamma distribution", assuming=[y > 0, mu > 0, shape > 0])
def gamma_distribution(page: Page) -> Theorem:
    """For positive amounts whose spread is proportional to their mean. The deviance depends only on the ratio y/μ."""
    constant = (shape + 1) * log(shape) + (shape - 1) * log(y) - log_gamma(shape + 1)
    row = page.let(ell(GAMMA.log_likelihood), "the part of the log-density that has μ")
    density = page.let("L", shape * row + constant, "the whole log-density, with mean μ and shape ν")
    variance = page.equal(row.diff(mu), (y - mu) / mu**2, "differentiate: the variance function is μ²")
    page.equal(evaluated(row, {mu: y}), GAMMA.saturated, "the slope is zero at μ = y, which is the saturated model")
    deviance = page.let("d", 2 * (evaluated(row, {mu: y}) - row), "the deviance is twice the shortfall from there")
    by_ratio = page.then(2 * (y / mu - 1 - log(y / mu)), "join the logarithms")
    best = page.at_least(deviance, 0, gap=by_ratio.right, why="log z is never above z − 1")
    page.function(
        "gamma_saturated",
        "A row's gamma log-likelihood when its mean is y.",
        {"y": y, "shape": shape},
        log(shape) - stirling_gap(shape) - log(y),
        equals=density.subs({mu: y}),
    )
    return page.conclude(variance, by_ratio, best)


@derivation("Gamma errors, inverse link", assuming=[y > 0, eta > 0])
def gamma_inverse(page: Page) -> Theorem:
    """The canonical link, apart from its sign: the curvature does not depend on y."""
    row, ratio = GAMMA.under("inverse"), named("ratio", y * eta)
    mean = row.mean
    results = row.derive(page, (mean - y, "the slope is −μ²"), (mean**2, "differentiate again"), mean**2)
    row.generate_terms(page, 2 * (ratio - 1 - log(ratio)), mean - y, mean**2)
    return page.conclude(*results)


@derivation("Gamma errors, log link", assuming=[y > 0])
def gamma_log(page: Page) -> Theorem:
    """The score is the relative error, and every row has the same weight."""
    row, log_ratio = GAMMA.under("log"), named("log_ratio", log(y) - eta)
    mean, score = row.mean, named("score", expm1(log_ratio))
    results = row.derive(page, (y / mean - 1, "the slope is μ"), (y / mean, "differentiate again"), as_term(1))
    row.generate_terms(page, 2 * (score - log_ratio), score, filled(eta, 1))
    row.generate_curvature(page, exp(log_ratio))
    return page.conclude(*results)


@derivation("Gamma errors, identity link", assuming=[y > 0, eta > 0])
def gamma_identity(page: Page) -> Theorem:
    """A straight line, in which rows with a large mean count for less."""
    row, ratio = GAMMA.under("identity"), named("ratio", y / eta)
    mean, error = row.mean, named("relative_error", (y - eta) / eta)
    results = row.derive(
        page, ((y - mean) / mean**2, "the slope is 1"), ((2 * y - mean) / mean**3, "the quotient rule"), 1 / mean**2
    )
    row.generate_terms(page, 2 * (ratio - 1 - log(ratio)), error / eta, (1 / eta) ** 2)
    row.generate_curvature(page, (ratio + error) / eta / eta)
    return page.conclude(*results)
