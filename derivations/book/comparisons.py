"""After the fit.

Which groups differ, and was the model of the right shape and on the right scale?
"""

from derivations.kernel import (
    Errors,
    Page,
    Theorem,
    absolute,
    column,
    count,
    derivation,
    exp,
    log,
    named,
    sqrt,
    symbol,
    total,
)
from derivations.kernel.cases import minimum

from . import logistic
from .counts import poisson_deviance
from .devices import exceeds
from .floating import expm1, exprel
from .groups import GROUP, MEMBER, ONE_WAY, SSE, SSR, effect, epsilon, group_mean, mu, size, y
from .proportions import BINOMIAL, PROPORTION, rest
from .sampling import random, sigma

c = column("c", GROUP)
V = named("V", total(c**2 / size, GROUP))
s, t, r, m = symbol("s"), symbol("t"), count("r"), count("m")


@derivation("A contrast of group means")
def contrast_of_means(page: Page) -> Theorem:
    """Weigh the groups' means by any numbers cᵢ. With 1, −1 and zeros, this is the difference of a pair."""
    errors = Errors({epsilon: sigma**2})
    estimate = random(page.let("L", total(c * group_mean, GROUP), "the weighted sum of the groups' means"), ONE_WAY)
    unbiased = page.equal(errors.mean(estimate), total(c * mu, GROUP), "each group's mean is unbiased")
    page.let(V, "the weights' squares, each over its group's size")
    spread = page.equal(errors.variance(estimate), sigma**2 * V, "the groups share no rows, so their variances add")
    return page.conclude(unbiased, spread)


@derivation("Tukey's method: a pair's t is a studentised range", assuming=[s > 0])
def tukey_range(page: Page) -> Theorem:
    """Let each group have r rows, and let s estimate the errors' standard deviation.

    The largest t among all pairs is that of the two means furthest apart. So no pair passes a limit unless the range
    does, and the law of the range gives one limit for them all.
    """
    d = symbol("d")
    q = page.let("q", absolute(d) / (s / sqrt(r)), "the distance d between two means, in standard errors of one mean")
    pair = page.let("t", d / (s * sqrt(2) / sqrt(r)), "their difference has twice the variance of one mean")
    same = page.equal(q, sqrt(2) * absolute(pair), "the two differ only by that factor")
    page.function("studentized_range", "A pair's t, as a studentised range.", {"t": pair}, same.right, equals=q)
    page.function(
        "tukey_multiplier",
        "The standard errors in a pair's margin, from a quantile of the studentised range.",
        {"q": q},
        q / sqrt(2),
        equals=absolute(pair),
    )
    return page.conclude(same)


@derivation("Scheffé's method: no contrast explains more than the factor", assuming=[V > 0, s > 0])
def scheffe_bound(page: Page) -> Theorem:
    """Where the weights add to zero, a contrast of the means is the same contrast of the effects.

    Its t² is at most r·F, where the factor has r degrees of freedom. So F's law covers every contrast at once, even
    one that was chosen after seeing the data.
    """
    L = page.let("L", total(c * effect, GROUP), "a contrast of the estimated effects")
    page.let(V, "its variance, in units of σ²")
    gap = total(size * (effect - L * c / (size * V)) ** 2, GROUP)
    page.equal(SSR, L**2 / V + gap, "split the effects into a multiple of cᵢ/nᵢ and what is left")
    statistic = page.let("t", L / (s * sqrt(V)), "the contrast, counted in standard errors; s estimates σ")
    F = page.let("F", SSR / r / s**2, "the factor's F statistic")
    how, why = "divide the two parts of SSR by rs²", "what is left is a sum of squares"
    bound = exceeds(page, F, statistic**2 / r, gap / (r * s**2), how, why)
    as_f = named("F_c", statistic**2 / r)
    page.function("scheffe_statistic", "A contrast's t, on the scale of F.", {"t": statistic, "rank": r}, as_f)
    page.function(
        "scheffe_multiplier",
        "The standard errors in a contrast's margin, from a quantile of F.",
        {"f": as_f, "rank": r},
        sqrt(r * as_f),
        equals=absolute(statistic),
    )
    return page.conclude(bound)


first, second, p = symbol("A"), symbol("B"), symbol("p")


@derivation("Bonferroni's method: false alarms at most add up", assuming=[first >= 0, second >= 0])
def bonferroni_bound(page: Page) -> Theorem:
    """Let A be 1 if any test so far gave a false alarm, and B if the next does; otherwise each is 0.

    Their averages are chances. So each test adds at most its own level, and m tests at level α/m keep within α.
    """
    either = page.let("E", 1 - (1 - first) * (1 - second), "this is 1 if either is")
    parts = page.then(first + second - first * second, "multiply out")
    bound = page.at_least(first + second, either, gap=first * second, why="the overlap is never negative")
    adjusted = named("p_adj", minimum(m * p, 1))
    page.function("bonferroni", "A p-value that allows for so many tests.", {"p": p, "tests": m}, adjusted)
    return page.conclude(parts, bound)


@derivation("Clusters in two directions")
def two_way_clusters(page: Page) -> Theorem:
    """A sandwich adds up the products u of the scores of those pairs of rows that may be dependent.

    Let fᵢ be 1 if pair i shares a firm, and gᵢ if it shares a year. The result is a difference, and can be negative.
    """
    u, f, g = (column(name, GROUP) for name in "ufg")
    by_first = page.let("M1", total(f * u, GROUP), "clustering by firm alone")
    by_second = page.let("M2", total(g * u, GROUP), "by year alone")
    by_both = page.let("M3", total(f * g * u, GROUP), "by firm and year at once")
    meat = page.let("M", total((1 - (1 - f) * (1 - g)) * u, GROUP), "the pairs that share either")
    parts = page.then(by_first + by_second - by_both, "a pair that shares both was counted twice")
    inputs = {"first": by_first, "second": by_second, "both": by_both}
    page.function("two_way_meat", "A sandwich's middle, for two clusterings.", inputs, parts.right, equals=meat)
    return page.conclude(parts)


@derivation("An error on the response's scale", assuming=[sigma > 0])
def delta_method(page: Page) -> Theorem:
    """Near the estimate, the mean follows its tangent, whose slope in η is d. This is exact for the tangent alone."""
    level, slope, e = symbol("mu"), symbol("d"), column("e", GROUP)
    tangent = page.let("T", level + slope * e, "the tangent, where η is off by an error e of variance σ²")
    spread = page.equal(Errors({e: sigma**2}).variance(tangent), slope**2 * sigma**2, "a factor comes out squared")
    page.function(
        "tangent_error",
        "The standard error of a function of an estimate, from its slope there.",
        {"slope": slope, "std_error": sigma},
        absolute(slope) * sigma,
        equals=sqrt(spread.right),
    )
    return page.conclude(spread)


@derivation("Residuals = lack of fit + pure error")
def lack_of_fit_partition(page: Page) -> Theorem:
    """Group the rows that have the same predictors. Any model gives all of group i one fitted value, fᵢ.

    No model can touch the spread within the groups, so it estimates σ² whether or not this one is right.
    """
    fitted = column("f", GROUP)
    lack = page.let("SSL", total(size * (group_mean - fitted) ** 2, GROUP), "lack of fit: how it misses the means")
    page.let(SSE, "pure error: how rows vary about their own group's mean")
    page.let("RSS", total((y - fitted) ** 2, GROUP, MEMBER), "the model's squared error")
    page.then(total(((y - group_mean) + (group_mean - fitted)) ** 2, GROUP, MEMBER), "add and subtract the mean")
    return page.conclude(page.then(lack + SSE, "deviations add to zero within each group"))


power, value, typical = symbol("lambda"), symbol("y"), symbol("g")


@derivation("Box and Cox's powers", assuming=[value > 0, typical > 0, power**2 > 0])
def box_cox_powers(page: Page) -> Theorem:
    """Squared errors on different scales cannot be compared, because a power stretches the response.

    The log-likelihood gains the logarithm of each row's stretch. Where g is the geometric mean, the rows' u add to
    zero, so that gain is the same at every λ, and the least squared error is the greatest likelihood.
    """
    u = page.let("u", log(value / typical), "the logarithm of the response, over a typical value g")
    z = page.let("z", (exp(power * u) - 1) / power, "the power (y/g)^λ, shifted and scaled so that it tends to u at 0")
    page.equal(z.diff(value), exp((power - 1) * u) / typical, "its slope is how far it stretches a row")
    stretch = page.equal(log(z.diff(value)), (power - 1) * u - log(typical), "take the logarithm")
    summary = "Box and Cox's transform, from the logarithm of the response. It keeps its digits near the power 0."
    page.function("box_cox_transform", summary, {"log_y": u, "power": power}, u * exprel(power * u), equals=z)
    return page.conclude(z, stretch)


@derivation("Proportions, log link", assuming=[*PROPORTION, logistic.eta < 0])
def binomial_log(page: Page) -> Theorem:
    """Each coefficient is the logarithm of a risk ratio. A risk is below 1, so η must stay negative in every row."""
    row, eta, share = BINOMIAL.under("log"), logistic.eta, logistic.y
    risk = row.mean
    results = row.derive(
        page,
        ((share - risk) / (1 - risk), "the slope is μ"),
        ((1 - share) * risk / (1 - risk) ** 2, "the quotient rule"),
        risk / (1 - risk),
    )
    q = named("q", -expm1(eta))
    odds = named("odds", exp(eta) / q)
    deviance = named("deviance", poisson_deviance(share, eta) + poisson_deviance(rest, log(q)))
    row.generate_terms(page, deviance, share - rest * odds, odds)
    row.generate_curvature(page, rest * odds / q)
    return page.conclude(*results)
