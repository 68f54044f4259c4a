"""How the estimates vary from sample to sample.

If the data were collected again, how different would the fit be?
"""

from collections.abc import Mapping

from derivations.kernel import (
    Errors,
    Page,
    Term,
    Theorem,
    column,
    derivation,
    eq,
    identity,
    matrix,
    mean,
    n,
    named,
    squared_length,
    symbol,
    total,
    trace,
    vector,
)

from . import matrix_form, sums_of_squares
from .line import SS_XX, b0, b1, beta0, beta1, x, x_bar, y
from .matrix_form import FULL_RANK, G, X, beta, k
from .projection import M

sigma = symbol("sigma")

# A line, with an error in each row.
epsilon = column("epsilon")
errors = Errors({epsilon: sigma**2})
epsilon_bar = named("epsilon_bar", mean(epsilon))

# Any linear model, with a vector of errors.
noise = vector("epsilon", n)
vector_errors = Errors({noise: sigma**2})

MODEL: dict[Term, Term] = {y: named("y", beta0 + beta1 * x + epsilon), matrix_form.y: named("y", X * beta + noise)}


def random(quantity: Term, model: Mapping[Term, Term] = MODEL) -> Term:
    """A quantity of the fit, under its usual name, with the model behind y so that it varies with the errors."""
    if not quantity.parts:
        return model.get(quantity, quantity)
    return quantity.rebuilt(tuple(random(part, model) for part in quantity.parts))


slope, intercept = random(b1), random(b0)
estimate, residuals, SSE = random(matrix_form.b), random(matrix_form.e), random(matrix_form.SSE)


@derivation("The slope and the intercept are unbiased", assuming=[SS_XX > 0], references=["slr-olsmean"])
def unbiased_line(page: Page) -> Theorem:
    """Let y = β₀ + β₁x + ε, with errors of mean zero. Over many samples, the estimates average to the truth."""
    page.let(epsilon_bar, "the mean of this sample's errors")
    page.equal(
        slope,
        total((x - x_bar) * (beta1 * (x - x_bar) + (epsilon - epsilon_bar))) / SS_XX,
        "put the model into SS_XY/SS_XX: β₀ cancels from y − ȳ",
    )
    page.then(
        beta1 + total((x - x_bar) * epsilon) / SS_XX, "the deviations of x add to zero, so the mean error drops out"
    )
    of_slope = page.equal(errors.mean(slope), beta1, "x is fixed, and each error has mean zero")
    page.equal(intercept, beta0 - (slope - beta1) * x_bar + epsilon_bar, "put the model into ȳ − β̂₁x̄")
    return page.conclude(of_slope, page.equal(errors.mean(intercept), beta0, "both of the last terms have mean zero"))


@derivation("The variances of the slope and the intercept", assuming=[SS_XX > 0], references=["slr-olsvar"])
def variances_of_a_line(page: Page) -> Theorem:
    """The slope is most precise when x is widely spread. The intercept is least precise when x is far from zero."""
    w = page.let("w", (x - x_bar) / SS_XX, "the weight of row i in the slope")
    page.equal(errors.variance(slope), errors.variance(total(w * epsilon)), "the slope is β₁ + Σwε, and β₁ is fixed")
    page.then(sigma**2 * total(w**2), "the errors are uncorrelated, so their variances add")
    of_slope = page.then(sigma**2 / SS_XX, "Σw² is SS_XX/SS_XX²")
    page.equal(errors.covariance(epsilon_bar, slope), sigma**2 * total(w / n), "the mean error weights each row by 1/n")
    page.then(0, "the weights w add to zero")
    page.equal(
        errors.variance(intercept),
        errors.variance(epsilon_bar) + x_bar**2 * errors.variance(slope),
        "the intercept is off by the mean error less x̄ times the slope's error, and these are uncorrelated",
    )
    of_intercept = page.then(sigma**2 * (1 / n + x_bar**2 / SS_XX), "a mean of n errors has variance σ²/n")
    page.then((sigma**2 / SS_XX) * (total(x**2) / n), "or, over one denominator, as SS_XX + n·x̄² is Σx²")
    page.equal(errors.covariance(intercept, slope), -x_bar * errors.variance(slope), "only the second part is shared")
    return page.conclude(of_slope, of_intercept, page.then(-(sigma**2) * x_bar / SS_XX, "put in the slope's variance"))


@derivation("Centring makes the two estimates uncorrelated", assuming=[SS_XX > 0], references=["slr-olscorr"])
def uncorrelated_when_centred(page: Page) -> Theorem:
    """The line pivots about the means. Measure x from x̄, and an error in the slope no longer moves the intercept."""
    height = page.let("alpha_hat", intercept + slope * x_bar, "the intercept when x is measured from x̄")
    page.then(beta0 + beta1 * x_bar + epsilon_bar, "it is ȳ")
    page.equal(
        errors.covariance(height, slope),
        errors.covariance(intercept, slope) + x_bar * errors.variance(slope),
        "a covariance is linear in each side",
    )
    return page.conclude(height, page.then(0, "the two terms are −σ²x̄/SS_XX and σ²x̄/SS_XX"))


@derivation("The mean and the covariance of the coefficients", assuming=[FULL_RANK])
def coefficient_moments(page: Page) -> Theorem:
    """Let y = Xβ + ε. The coefficients are unbiased, and the diagonal of σ²(X′X)⁻¹ holds their variances."""
    page.equal(estimate, G * X.T * (X * beta + noise), "put the model into β̂")
    page.then(beta + G * X.T * noise, "X′X cancels its inverse")
    unbiased = page.equal(vector_errors.mean(estimate), beta, "X is fixed, and the errors have mean zero")
    page.equal(vector_errors.variance(noise), sigma**2 * identity(n), "they are uncorrelated, with variance σ²")
    page.equal(
        vector_errors.variance(estimate),
        G * X.T * vector_errors.variance(noise) * X * G,
        "the covariance of Aε is A Var(ε) A′",
    )
    spread = page.then(sigma**2 * G, "X′X cancels one of the inverses")
    page.equal(vector_errors.covariance(estimate, residuals), sigma**2 * G * X.T * M, "the residuals are Mε")
    return page.conclude(unbiased, spread, page.then(0, "X′M is zero"))


@derivation("Why a sample variance divides by n − 1", assuming=[n > 1], references=["resvar-bias", "resvar-unb"])
def sample_variance(page: Page) -> Theorem:
    """Let y = μ + ε. The sample is closer to its own mean than to μ, so dividing by n gives too little."""
    observed = page.let("y", symbol("mu") + epsilon, "the model with an intercept alone")
    spread = page.let("SS_YY", total((observed - named("y_bar", mean(observed))) ** 2), "the squared deviations")
    page.then(total(epsilon**2) - n * epsilon_bar**2, "μ cancels; this is the shortcut form")
    page.equal(
        errors.mean(spread), n * sigma**2 - n * (sigma**2 / n), "each error has variance σ², and their mean σ²/n"
    )
    biased = page.equal(errors.mean(spread / n), ((n - 1) / n) * sigma**2, "so the divisor n falls short by σ²/n")
    return page.conclude(biased, page.equal(errors.mean(spread / (n - 1)), sigma**2, "and n − 1 is exactly right"))


@derivation("The mean squares of a line", assuming=[SS_XX > 0, n > 2])
def mean_squares_of_a_line(page: Page) -> Theorem:
    """MSE estimates σ² whatever the slope is. SSR does so only if the slope is zero, which is why F compares them."""
    explained, left = random(sums_of_squares.SSR), random(sums_of_squares.SSE)
    page.equal(errors.mean(explained), errors.mean(slope**2) * SS_XX, "SSR is β̂₁²·SS_XX")
    page.then((errors.variance(slope) + beta1**2) * SS_XX, "a mean square is the variance plus the squared mean")
    signal = page.then(sigma**2 + beta1**2 * SS_XX, "the variance is σ²/SS_XX")
    page.equal(
        left,
        total((epsilon - epsilon_bar) ** 2) - (slope - beta1) ** 2 * SS_XX,
        "the residuals are those of a line fitted to the errors alone",
    )
    page.equal(errors.mean(left), (n - 1) * sigma**2 - sigma**2, "the sum has mean (n − 1)σ², and Var β̂₁ is σ²/SS_XX")
    return page.conclude(signal, page.equal(errors.mean(left / (n - 2)), sigma**2, "divide by n − 2"))


@derivation("SSE/(n − k) is unbiased for σ²", assuming=[FULL_RANK, n > k])
def unbiased_variance(page: Page) -> Theorem:
    """The fit absorbs k of the errors' n dimensions, so the residuals are smaller than the errors."""
    page.equal(residuals, M * noise, "e is My, and MX is zero")
    page.equal(SSE, noise.T * M * noise, "M′M is M")
    page.equal(vector_errors.mean(SSE), sigma**2 * trace(M), "the mean of ε′Aε is σ² tr A")
    page.then(sigma**2 * (n - k), "M has n − k dimensions")
    biased = page.equal(vector_errors.mean(SSE / n), ((n - k) / n) * sigma**2, "so the divisor n falls short")
    return page.conclude(biased, page.equal(vector_errors.mean(SSE / (n - k)), sigma**2, "and n − k is exactly right"))


C = matrix("C", k, n)


@derivation("Gauss–Markov", assuming=[FULL_RANK, eq(C * X, identity(k))])
def gauss_markov(page: Page) -> Theorem:
    """Of all estimates Cy that are linear in y and unbiased, least squares varies least.

    That holds for every combination a′β: each coefficient, each difference and each prediction. CX = I is what it
    takes for Cy to be unbiased whatever β is.
    """
    a, variance = vector("a", k), vector_errors.variance
    rival = page.let("beta_tilde", C * random(matrix_form.y), "any other estimate that is linear in y")
    page.equal(vector_errors.mean(rival), C * X * beta, "the errors have mean zero")
    page.then(beta, "CX is I")
    extra = page.let("D", C - G * X.T, "how its weights differ from those of least squares")
    page.equal(extra * X, 0, "both sets of weights turn X into I")
    page.equal(variance(rival), sigma**2 * (G * X.T + extra) * (G * X.T + extra).T, "the covariance of Cε is σ²CC′")
    page.then(variance(estimate) + sigma**2 * extra * extra.T, "DX is zero, so there are no cross terms")
    gap = sigma**2 * squared_length(extra.T * a)
    page.equal(variance(a.T * rival), variance(a.T * estimate) + gap, "multiply by a′ on the left and a on the right")
    best = page.at_least(variance(a.T * rival), variance(a.T * estimate), gap=gap, why="the last term is a square")
    return page.conclude(rival, best)
