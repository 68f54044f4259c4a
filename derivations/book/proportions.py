"""Proportions.

What changes when each row is several trials, or the link is not the logit?
"""

from derivations.kernel import Page, Term, Theorem, absolute, derivation, exp, log, named, pi, sqrt, symbol
from derivations.kernel.cases import maximum, minimum, where, xlogx
from derivations.kernel.special import log_gamma

from .counts import POISSON, deviance_by_cases, poisson_deviance
from .floating import erfcx, expm1, exprel, log1p, stirling_gap, tanh
from .links import PROBABILITY, density
from .logistic import bernoulli, ell, eta, long_odds, mu, y
from .probability import NORMAL_DENSITY
from .rows import Distribution

BINOMIAL = Distribution("binomial", bernoulli(y, mu), xlogx(y) + xlogx(1 - y), mu * (1 - mu))
PROPORTION = [y >= 0, y <= 1]
m = symbol("m")
rest = named("rest", 1 - y)


def _deviance(log_p: Term, log_q: Term) -> Term:
    return named("deviance", poisson_deviance(y, log_p) + poisson_deviance(rest, log_q))


@derivation("The binomial distribution", assuming=[*PROPORTION, *PROBABILITY, m > 0])
def binomial_distribution(page: Page) -> Theorem:
    """A proportion y of m trials says as much about μ as the m separate outcomes do. So m is the row's weight.

    The deviance is that of two counts, the events and the non-events, and so it is never negative.
    """
    row = page.let(ell(BINOMIAL.log_likelihood), "the log-likelihood of one trial")
    separate = m * y * log(mu) + m * (1 - y) * log(1 - mu)
    grouped = page.equal(separate, m * row, "add it over m·y events and m(1 − y) non-events")
    orders = log_gamma(m + 1) - log_gamma(m * y + 1) - log_gamma(m * (1 - y) + 1)
    log_orders = page.let("C", orders, "grouping adds the log of the number of orders, which has no μ in it")
    page.equal(row.diff(mu), y / mu - (1 - y) / (1 - mu), "differentiate")
    variance = page.then((y - mu) / (mu * (1 - mu)), "over one denominator: the variance function is μ(1 − μ)")
    best = page.let("S", BINOMIAL.saturated, "the slope is zero at μ = y, where ℓ has this value")
    deviance = page.let("d", 2 * (best - row), "the deviance is twice the shortfall from there")
    as_count = 2 * (POISSON.saturated - POISSON.log_likelihood)
    events = page.let("d1", as_count, "the Poisson deviance of the events")
    others = page.let("d0", as_count.subs({y: 1 - y, mu: 1 - mu}), "and of the non-events")
    two_counts = page.equal(deviance, events + others, "in their sum, the terms without a logarithm cancel")
    page.at_least(events, 0, gap=deviance_by_cases(y, mu), why="the deviance of a count is never negative")
    page.at_least(others, 0, gap=deviance_by_cases(1 - y, 1 - mu), why="for the non-events too")
    never_negative = page.at_least(deviance, 0, gap=events + others, why="and so neither is their sum")
    page.function(
        "binomial_saturated",
        "The log-likelihood of a proportion y of m trials when its mean is y.",
        {"y": y, "m": m},
        stirling_gap(m) - stirling_gap(m * y) - stirling_gap(m * (1 - y)),
        equals=log_orders + m * BINOMIAL.saturated,
    )
    return page.conclude(grouped, variance, two_counts, never_negative)


@derivation("Proportions, logit link", assuming=PROPORTION)
def binomial_logit(page: Page) -> Theorem:
    """The canonical link: the score and the weight are those of a single outcome."""
    row = BINOMIAL.under("logit")
    variance = row.mean * (1 - row.mean)
    results = row.derive(
        page, (y - row.mean, "the slope and the variance are both μ(1 − μ)"), (variance, "the logistic slope"), variance
    )
    log_whole = named("log_whole", log1p(long_odds))
    log_p, log_q = named("log_p", minimum(eta, 0) - log_whole), named("log_q", minimum(-eta, 0) - log_whole)
    p, q = named("p", exp(log_p)), named("q", exp(log_q))
    row.generate_terms(page, _deviance(log_p, log_q), y * q - rest * p, p * q)
    row.generate_weight_slope(page, -tanh(eta / 2))
    return page.conclude(*results)


@derivation("Proportions, probit link", assuming=PROPORTION)
def binomial_probit(page: Page) -> Theorem:
    """An event pulls η up with the force A, and a non-event pulls it down with the force B."""
    row = BINOMIAL.under("probit")
    page.cite(NORMAL_DENSITY, "The slope of Φ is the normal density.")
    A, B = named("A", density / row.mean), named("B", density / (1 - row.mean))
    results = row.derive(
        page,
        (y * A - (1 - y) * B, "the slope is φ, and y − μ is y(1 − μ) − (1 − y)μ"),
        (y * A * (A + eta) + (1 - y) * B * (B - eta), "by the quotient rule, A′ = −A(A + η) and B′ = B(B − η)"),
        A * B,
        (density, "the density; its own slope is −ηφ"),
        (A, "the slope of log μ"),
        (B, "the slope of −log(1 − μ)"),
    )

    # Everything comes from the smaller tail, scaled so that it does not underflow.
    scaled_tail = named("scaled_tail", erfcx(absolute(eta) / sqrt(2)))
    log_tail = named("log_tail", log(scaled_tail / 2) - eta**2 / 2)
    tail = named("tail", exp(log_tail))
    log_bulk = named("log_bulk", log1p(-tail))
    strong = named("strong", sqrt(2 / pi) / scaled_tail)
    weak = named("weak", strong * tail / (1 - tail))
    up, down = named("up", where(eta > 0, weak, strong)), named("down", where(eta > 0, strong, weak))
    log_p, log_q = (
        named("log_p", where(eta > 0, log_bulk, log_tail)),
        named("log_q", where(eta > 0, log_tail, log_bulk)),
    )
    row.generate_terms(page, _deviance(log_p, log_q), y * up - rest * down, strong * weak)
    row.generate_curvature(page, y * up * (up + eta) + rest * down * (down - eta))
    row.generate_weight_slope(page, down - up - 2 * eta)
    return page.conclude(*results)


@derivation("Proportions, complementary log-log link", assuming=PROPORTION)
def binomial_cloglog(page: Page) -> Theorem:
    """This link is not symmetric: a non-event pulls η down with a force that grows without limit."""
    row = BINOMIAL.under("cloglog")
    rate = named("lambda", exp(eta))
    A = named("A", rate * exp(-rate) / row.mean)
    results = row.derive(
        page,
        (y * A - (1 - y) * rate, "the slope is λ(1 − μ), and y − μ is y(1 − μ) − (1 − y)μ"),
        (y * A * (A + rate - 1) + (1 - y) * rate, "by the quotient rule, A′ = A(1 − λ − A)"),
        A * rate,
        (rate, "the rate of events, which is also the slope of −log(1 − μ)"),
        (A, "the slope of log μ"),
    )

    rate = named("rate", exp(eta))
    scaled_p = named("scaled_p", where(eta > 0, -expm1(-rate), exprel(-rate)))  # μ/min(λ, 1), from 0.63 to 1
    log_up = named("log_scaled_up", maximum(eta, 0) - rate)
    up, weight = named("up", exp(log_up) / scaled_p), named("weight", exp(eta + log_up) / scaled_p)
    down = named("down", rest * where(rest > 0, rate, 0))  # 0 for an event, even when the rate has overflowed
    log_p = named("log_p", minimum(eta, 0) + log(scaled_p))
    row.generate_terms(page, _deviance(log_p, -rate), y * up - down, weight)
    half = named("half", rate / 2)
    # A + λ − 1 cancels when λ is small. In this form the part that cancels is the smaller one.
    bend = named("bend", where(up * half > 0, half / tanh(half) - 1 + half, 0))
    row.generate_curvature(page, y * up * bend + down)
    row.generate_weight_slope(page, 2 - up - rate)
    return page.conclude(*results)
