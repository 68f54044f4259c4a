"""Likelihood, AIC, BIC and Cp.

R² never falls, so what should decide whether a predictor stays?
"""

from collections.abc import Mapping
from dataclasses import replace

from derivations.kernel import (
    Errors,
    Named,
    Page,
    Relation,
    Symbol,
    Term,
    Theorem,
    count,
    derivation,
    determinant,
    exp,
    inverse,
    invertible,
    log,
    n,
    named,
    pi,
    sqrt,
    squared_length,
    symbol,
    total,
    trace,
    vector,
)

from . import line, matrix_form
from .devices import evaluated
from .line import SS_XX, b0, b1, beta0, beta1, x
from .logistic import ell as log_likelihood
from .matrix_form import FULL_RANK, UNEQUAL, WHITENS, V, W, X, b, beta, k, weighted_estimate, y
from .probability import LAPLACE
from .projection import H, M
from .sums_of_squares import SSE as SSE_OF_LINE

v = symbol("v", latex=r"\sigma^{2}", text="σ²")
SSE, SSE0, SST = symbol("SSE"), symbol("SSE0"), symbol("SST")
m = named("m", k + 1)  # parameters: the coefficients and σ²


def _variance(squared_error: Term) -> Named:
    return named("v_hat", squared_error / n, latex=r"\hat{\sigma}^{2}", text="σ̂²")


def _log_likelihood(squared_error: Term) -> Term:
    return -(n / 2) * log(2 * pi * v) - squared_error / (2 * v)


def _at_maximum(squared_error: Term) -> Term:
    return -(n / 2) * (log(2 * pi * squared_error / n) + 1)


def _highest(
    page: Page, ell: Named, fit: Mapping[Symbol, Term], variance: Named, excess: Term
) -> tuple[Term, Relation]:
    """Prove that the least-squares fit and its σ̂² are the maximum. Other coefficients add `excess` to the error."""
    error, top = variance.body.parts[0], ell.subs({**fit, v: variance})
    why = "put in the estimates, and subtract. By least squares, any other fit adds a sum of squares to SSE"
    page.equal(top - ell, (n / 2) * log(v / variance) - n / 2 + (error + excess) / (2 * v), why)
    gap = excess / (2 * v) + (n / 2) * (variance / v - 1 - log(variance / v))
    page.then(gap, "write SSE as nσ̂², and take out n/2")
    return top, page.at_least(top, ell, gap=gap, why="squares are not negative, and nor is z − 1 − log z")


best = named("ell_hat", _at_maximum(SSE), latex=r"\hat{\ell}", text="ℓ̂")
best0 = named("ell_hat0", _at_maximum(SSE0), latex=r"\hat{\ell}_{0}", text="ℓ̂₀")
AIC = named("AIC", -2 * best + 2 * m)
BIC = named("BIC", -2 * best + m * log(n))


@derivation(
    "Maximum likelihood for a line", assuming=[SS_XX > 0, v > 0, SSE_OF_LINE > 0], references=["slr-mle", "slr-mle2"]
)
def likelihood_of_a_line(page: Page) -> Theorem:
    """With independent normal errors, the least-squares line is the one under which the data are most probable."""
    miss = line.y - beta0 - beta1 * x
    ell = log_likelihood(total(log(exp(-(miss**2) / (2 * v)) / sqrt(2 * pi * v))))
    page.let(ell, "the log-likelihood: independent densities multiply, so their logarithms add")
    page.then(total(-log(2 * pi * v) / 2 - miss**2 / (2 * v)), "the logarithm undoes the exponential")
    page.then(_log_likelihood(line.D), "the line enters only through its squared error D")
    page.equal(ell.diff(v), -n / (2 * v) + line.D / (2 * v**2), "differentiate by σ²")
    page.solves(
        [ell.diff(v).subs({beta0: b0, beta1: b1})], {v: SSE_OF_LINE / n}, "set it to zero, at the line of least D"
    )
    variance = page.let(_variance(SSE_OF_LINE), "call this σ̂²")
    _, highest = _highest(page, ell, {beta0: b0, beta1: b1}, variance, total((b0 - beta0 + (b1 - beta1) * x) ** 2))
    return page.conclude(variance, highest)


@derivation("Maximum likelihood for any number of predictors", assuming=[FULL_RANK, v > 0, matrix_form.SSE > 0])
def maximum_likelihood(page: Page) -> Theorem:
    """The estimates are β̂ and SSE/n. The second divides by n, not n − k, and so is too small on average."""
    ell = page.let(log_likelihood(_log_likelihood(squared_length(y - X * beta))), "the log-likelihood, as for a line")
    page.gradient(ell, beta, X.T * (y - X * beta) / v, "its gradient is zero where the normal equations hold")
    variance = page.let(_variance(matrix_form.SSE), "and its slope in σ² is then zero here, as for a line")
    _, highest = _highest(page, ell, {beta: b}, variance, squared_length(X * (b - beta)))
    return page.conclude(variance, highest)


volume = determinant(V)
weighted_error = named("SSE", squared_length(W * (y - X * weighted_estimate)))


@derivation(
    "Maximum likelihood with correlated errors",
    assuming=[invertible(V), WHITENS, invertible(X.T * inverse(V) * X), v > 0, volume > 0, weighted_error > 0],
    references=["mlr-mle"],
    example=UNEQUAL,
)
def weighted_likelihood(page: Page) -> Theorem:
    """If the errors have covariance σ²V, the estimates are those of generalised least squares."""
    miss = y - X * beta
    ell = log_likelihood(_log_likelihood(miss.T * inverse(V) * miss) - log(volume) / 2)
    page.let(ell, "the logarithm of the normal density")
    page.let(weighted_estimate, "generalised least squares")
    page.let(weighted_error, "its squared error, after W has made the errors uncorrelated")
    left = y - X * weighted_estimate
    variance = page.let(_variance(weighted_error), "the estimate of σ²")
    formula = page.then(left.T * inverse(V) * left / n, "W′W is the inverse of V")
    excess = squared_length(W * X * (weighted_estimate - beta))
    top, highest = _highest(page, ell, {beta: weighted_estimate}, variance, excess)
    value = page.equal(top, _at_maximum(weighted_error) - log(volume) / 2, "put in σ̂²")
    return page.conclude(weighted_estimate, formula, highest, value)


@derivation(
    "The criteria with correlated errors",
    assuming=[SSE > 0, SSE0 > 0, v > 0, volume > 0, n > m + 1],
    references=["mlr-mll", "mlr-dev", "mlr-llr", "mlr-aic", "mlr-aicc", "mlr-bic"],
)
def weighted_criteria(page: Page) -> Theorem:
    """SSE is now the weighted sum e′V⁻¹e, and each criterion gains log det V. With V = I, that is zero.

    Models that share V are ranked as before. Models with different weights can be compared only with this term.
    """
    ell = log_likelihood(_log_likelihood(SSE) - log(volume) / 2)
    page.let(ell, "the log-likelihood of coefficients whose weighted squared error is SSE")
    deviance = page.equal(-2 * ell, SSE / v + n * (log(v) + log(2 * pi)) + log(volume), "the deviance")
    top = page.let(replace(best, body=ell.body.subs({v: _variance(SSE)})), "its maximum: put σ̂² = SSE/n")
    maximum = page.then(-(n / 2) * log(SSE / n) - (n / 2) * (1 + log(2 * pi)) - log(volume) / 2, "split the logarithm")
    smaller = page.let(
        replace(best0, body=maximum.right.subs({SSE: SSE0})), "the same for a smaller model, whose error is SSE₀"
    )
    ratio = page.equal(smaller - top, (n / 2) * log((SSE / n) / (SSE0 / n)), "between them, the constants cancel")
    page.let(m, "the parameters are the k coefficients and σ²")
    fit, criteria = n * log(SSE / n) + n * (1 + log(2 * pi)) + log(volume), []
    for name, charge, in_k in (
        ("AIC", 2 * m, 2 * (k + 1)),
        ("AICc", 2 * m + 2 * m * (m + 1) / (n - m - 1), 2 * n * (k + 1) / (n - k - 2)),
        ("BIC", m * log(n), (k + 1) * log(n)),
    ):
        page.let(name, -2 * top + charge, "the definition")
        criteria.append(page.then(fit + in_k, "put in the maximum"))
    return page.conclude(deviance, maximum, ratio, *criteria)


@derivation("The log-likelihood at its maximum", assuming=[SSE > 0, SSE0 > 0, v > 0])
def maximised_likelihood(page: Page) -> Theorem:
    """Two models of the same rows differ in likelihood only through the ratio of their squared errors."""
    variance = page.let(_variance(SSE), "the estimate of σ², from the model's squared error SSE")
    page.equal(_log_likelihood(SSE).subs({v: variance}), best.body, "put it into ℓ: the last term becomes n/2")
    page.let(best, "call this maximum ℓ̂")
    page.let(best0, "and that of a smaller model, whose squared error is SSE₀")
    deviance = page.equal(-2 * _log_likelihood(SSE), SSE / v + n * log(2 * pi * v), "the deviance, for a known σ²")
    ratio = page.equal(best - best0, (n / 2) * log(SSE0 / SSE), "between two models, the constants cancel")
    page.function(
        "gaussian_log_likelihood", "The log-likelihood of a linear model at its maximum.", {"sse": SSE, "n": n}, best
    )
    return page.conclude(best, deviance, ratio)


@derivation("AIC and BIC", assuming=[SSE > 0])
def information_criteria(page: Page) -> Theorem:
    """Both charge for each parameter, and smaller is better. BIC charges more from n = 8, when log n passes 2."""
    page.let(m, "the parameters are the k coefficients and σ²")
    page.let(AIC, "Akaike's criterion charges 2 for each")
    akaike = page.then(n * log(SSE / n) + n * (log(2 * pi) + 1) + 2 * (k + 1), "put in the maximum")
    page.let(BIC, "the Bayesian criterion charges log n")
    bayesian = page.then(n * log(SSE / n) + n * (log(2 * pi) + 1) + (k + 1) * log(n), "likewise")
    page.function("aic", "Akaike's information criterion, for k parameters.", {"log_lik": best, "k": m}, AIC)
    page.function(
        "bic", "The Bayesian information criterion, for k parameters.", {"log_lik": best, "k": m, "n": n}, BIC
    )
    return page.conclude(akaike, bayesian)


peak, prior, information = symbol("L_hat"), symbol("g"), symbol("J")


@derivation("Where BIC comes from", assuming=[peak > 0, prior > 0, information > 0], references=["bic-der"])
def bic_from_evidence(page: Page) -> Theorem:
    """A model's evidence, or marginal likelihood, is its likelihood averaged over a prior for its m parameters.

    Let L̂ be the greatest likelihood. At the estimates, let g be the prior density and J the determinant of one row's
    information. Neither grows with n.
    """
    m = count("m")
    volume = exp((m / 2) * log(2 * pi / n)) / sqrt(information)
    evidence = page.let("E", peak * prior * volume, "Laplace's approximation to the evidence")
    criterion = page.let("BIC", -2 * log(peak) + m * log(n), "the Bayesian criterion")
    rest = log(information) - 2 * log(prior) - m * log(2 * pi)
    split = page.equal(-2 * log(evidence), criterion + rest, "the logarithm of a product is a sum")
    sentence = "In large samples, BIC is −2 times the logarithm of the evidence, apart from terms that do not grow."
    return page.conclude(criterion, split, page.cite(LAPLACE, sentence, premises=[split]))


@derivation("Why AIC and a stepwise search print different numbers", assuming=[SSE > 0])
def aic_gap(page: Page) -> Theorem:
    """A search prints R's extractAIC, which leaves out terms that are the same for every model of the same rows.

    So it ranks models as AIC does, but the two must never be compared with each other.
    """
    penalty = symbol("c")
    short = page.let("A", n * log(SSE / n) + penalty * k, "the criterion of a search, with a charge of c a coefficient")
    gap = page.equal(AIC - evaluated(short, {penalty: 2}), n * (log(2 * pi) + 1) + 2, "neither SSE nor k is left")
    other = page.equal(
        BIC - evaluated(short, {penalty: log(n)}), n * (log(2 * pi) + 1) + log(n), "and the same for BIC"
    )
    inputs = {"sse": SSE, "n": n, "k": k, "penalty": penalty}
    page.function(
        "selection_aic", "R's extractAIC, for k coefficients. A penalty of log n gives BIC's order.", inputs, short
    )
    return page.conclude(short, gap, other)


@derivation("AIC for small samples", assuming=[SSE > 0, n > m + 1], references=["aicc-mll"])
def corrected_aic(page: Page) -> Theorem:
    """The correction matters when n is not much larger than the number of parameters."""
    corrected = page.let("AICc", AIC + 2 * m * (m + 1) / (n - m - 1), "AIC with its correction")
    from_likelihood = page.then(-2 * best + 2 * m * n / (n - m - 1), "add the two charges")
    from_error = page.then(
        n * log(SSE / n) + n * (log(2 * pi) + 1) + 2 * n * (k + 1) / (n - k - 2), "put in the maximum"
    )
    return page.conclude(corrected, from_likelihood, from_error)


tolerance = symbol("delta")


@derivation(
    "The correction vanishes in large samples",
    assuming=[SSE > 0, tolerance > 0, n > m + 1 + 2 * m * (m + 1) / tolerance],
    references=["aicc-aic"],
    example={"k": 1, "delta": 4},
)
def corrected_aic_limit(page: Page) -> Theorem:
    """However small δ is, every large enough n brings AICc within δ of AIC. That is what it means to tend to AIC."""
    threshold = 2 * m * (m + 1) / tolerance
    spare = page.let("d", n - m - 1, "the denominator of the correction")
    page.holds(spare - threshold > 0, "n is assumed to be this large")
    page.at_least(spare, spare - threshold, gap=threshold, why="the threshold is positive")
    page.holds(spare > 0, "and so d is too")
    corrected = page.let("AICc", AIC + 2 * m * (m + 1) / spare, "AIC with its correction")
    above = page.holds(corrected - AIC > 0, "the correction is positive")
    page.equal(tolerance - (corrected - AIC), tolerance * (spare - threshold) / spare, "over one denominator")
    return page.conclude(above, page.holds(corrected - AIC < tolerance, "and each factor of that is positive"))


@derivation(
    "R², F and the likelihood",
    assuming=[SSE > 0, SST > SSE, k > 1, n > k],
    references=["rsq-resvar", "rsq-mll", "snr-rsq", "snr-mll"],
)
def fit_from_likelihood(page: Page) -> Theorem:
    """R², the signal-to-noise ratio and F all measure the gain in log-likelihood over an intercept alone."""
    R2 = page.let(named("R2", 1 - SSE / SST, latex="R^{2}", text="R²"), "the intercept alone leaves an error of SST")
    page.then(1 - (SSE / n) / (SST / n), "so R² compares two estimates of σ²")
    unbiased = page.let(named("s2", SSE / (n - k), latex="s^{2}", text="s²"), "the unbiased estimate of σ²")
    of_y = page.let(named("s2_y", SST / (n - 1), latex="s_{y}^{2}", text="s²_y"), "and the sample variance of y")
    variances = page.equal(R2, 1 - (n - k) * unbiased / ((n - 1) * of_y), "write each sum with its variance")
    gain = page.let(
        named(
            "gain",
            best - named("ell_hat0", _at_maximum(SST), latex=best0.latex, text=best0.text),
            latex=r"\Delta",
            text="Δ",
        ),
        "the gain in log-likelihood over the intercept alone",
    )
    page.then((n / 2) * log(SST / SSE), "the constants cancel")
    share = page.equal(R2, 1 - exp(-2 * gain / n), "solve for SSE/SST")
    page.let("SNR", (SST - SSE) / SSE, "the signal-to-noise ratio")
    odds = page.then(R2 / (1 - R2), "divide above and below by SST")
    signal = page.then(exp(2 * gain / n) - 1, "put in R²")
    back = page.equal(R2, odds.left / (1 + odds.left), "or solve for R²")
    page.let("F", ((SST - SSE) / (k - 1)) / (SSE / (n - k)), "the overall F statistic")
    return page.conclude(
        variances, share, odds, signal, back, page.then(signal.right * ((n - k) / (k - 1)), "it is SNR, rescaled")
    )


q = count("q")


@derivation("AIC is an F test with a fixed threshold", assuming=[SSE > 0, SSE0 > 0, n > k], references=["fstat-mll"])
def aic_and_f(page: Page) -> Theorem:
    """Dropping q of k coefficients lowers AIC when F is below a threshold. For large n it is near 2, whatever q is.

    For one coefficient that is a test at about the 16% level, which is why AIC keeps predictors with no star.
    """
    F = page.let("F", ((SSE0 - SSE) / q) / (SSE / (n - k)), "the partial F statistic; SSE₀ is the error without them")
    change = page.let(
        named("change", (-2 * best0 + 2 * (m - q)) - AIC, latex=r"\Delta", text="Δ"),
        "the change in AIC on dropping them",
    )
    page.then(n * log(SSE0 / SSE) - 2 * q, "the constants cancel")
    formula = page.then(n * log(1 + q * F / (n - k)) - 2 * q, "write the ratio with F")
    threshold = page.equal(F, ((n - k) / q) * (exp((change + 2 * q) / n) - 1), "solve for F: Δ = 0 gives the threshold")
    gained = page.equal(F, ((n - k) / q) * (exp(2 * (best - best0) / n) - 1), "Δ + 2q is twice the gain in ℓ̂")
    return page.conclude(formula, threshold, gained)


@derivation("Mallows' Cp", assuming=[FULL_RANK, v > 0])
def mallows_cp(page: Page) -> Theorem:
    """Cp estimates, without bias, how far the fitted values are from the true means μ, in units of σ².

    The model need not be right: y = μ + ε for any μ. If it is right, Cp is k on average.
    """
    mu, epsilon = vector("mu", n), vector("epsilon", n)
    mean = Errors({epsilon: v}).mean
    bias = squared_length(M * mu)
    error = page.let("SSE", squared_length(M * (mu + epsilon)), "the residuals are My")
    page.equal(mean(error), bias + v * trace(M), "the mean of ε′Mε is σ² tr M")
    page.then(bias + v * (n - k), "M has n − k dimensions")
    distance = page.let("J", squared_length(H * (mu + epsilon) - mu) / v, "the distance of the fit from the truth")
    page.then(squared_length(H * epsilon - M * mu) / v, "Hμ − μ is −Mμ")
    page.equal(mean(distance), bias / v + k, "the mean of ε′Hε is σ² tr H, which is σ²k")
    Cp = page.let("C_p", error / v - n + 2 * k, "so correct SSE by the difference")
    page.function(
        "mallows_cp",
        "Mallows' Cp, for k coefficients and a given error variance.",
        {"sse": error, "variance": v, "n": n, "k": k},
        Cp,
    )
    page.equal(mean(Cp), bias / v + (n - k) - n + 2 * k, "put in the mean of SSE")
    return page.conclude(Cp, page.then(mean(distance), "n cancels, and the two means agree"))
