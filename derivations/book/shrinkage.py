"""Shrinkage.

Least squares is the best unbiased estimate. Can a biased one be nearer the truth?
"""

from derivations.kernel import (
    Errors,
    Page,
    Theorem,
    absolute,
    derivation,
    identity,
    inverse,
    invertible,
    named,
    squared_length,
    symbol,
)
from derivations.kernel.cases import maximum

from .devices import exceeds
from .floating import signum
from .matrix_form import X, beta, k, y
from .sampling import random, sigma, vector_errors

penalty = symbol("lambda")
PENALISED = X.T * X + penalty * identity(k)
SOLVABLE = [penalty >= 0, invertible(PENALISED)]
A = named("A", inverse(PENALISED))
estimate = named("beta_hat", A * X.T * y)


@derivation("Ridge regression", assuming=SOLVABLE)
def ridge_coefficients(page: Page) -> Theorem:
    """A price on the coefficients' squares adds λ to the diagonal of X′X. At λ = 0 this is least squares.

    The columns and y are centred, so that the intercept pays nothing.
    """
    loss = page.let("D", squared_length(y - X * beta) + penalty * squared_length(beta), "the error, with its penalty")
    page.gradient(loss, beta, 2 * PENALISED * beta - 2 * X.T * y, "the penalty adds 2λβ to the gradient")
    page.let(A, "to solve for a zero gradient, multiply by this inverse")
    page.let(estimate, "the solution")
    gap = squared_length(X * (beta - estimate)) + penalty * squared_length(beta - estimate)
    page.equal(
        loss, loss.subs({beta: estimate}) + gap, "add and subtract β̂: its gradient is zero, so only squares are left"
    )
    return page.conclude(estimate, page.minimum(loss, at={beta: estimate}, gap=gap, why="any other β adds squares"))


@derivation("The bias and the variance of ridge", assuming=SOLVABLE)
def ridge_bias_and_variance(page: Page) -> Theorem:
    """The estimate is pulled towards zero, by an amount that depends on the unknown β. So no t test applies to it."""
    page.let(A, "as before")
    found = random(estimate)
    page.equal(vector_errors.mean(found), A * X.T * X * beta, "put Xβ + ε for y; the errors have mean zero")
    bias = page.then(beta - penalty * A * beta, "X′X is the inverse of A, less λI")
    page.equal(vector_errors.variance(found), sigma**2 * A * X.T * X * A, "only AX′ε varies")
    return page.conclude(bias, page.then(sigma**2 * (A - penalty * A * A), "the same substitution"))


d, z, b = symbol("d"), symbol("z"), symbol("b")


@derivation("Some shrinkage always helps", assuming=[d > 0, penalty >= 0, b**2 > 0])
def ridge_mean_squared_error(page: Page) -> Theorem:
    """Take a column, or a principal direction, with the sum of squares d, the product z with y and the slope b.

    The squared bias starts flat and the variance starts falling. The best penalty is σ²/b², which is not 0.
    """
    shrunk = page.let("beta_hat", z / (d + penalty), "ridge's estimate, with the penalty λ")
    noise = symbol("u")
    miss = (d * b + noise) / (d + penalty) - b
    why = "its mean squared error, as z is d·b plus an error u of variance σ²d"
    error = page.let("M", Errors({noise: sigma**2 * d}).mean(miss**2), why)
    page.then((penalty**2 * b**2 + sigma**2 * d) / (d + penalty) ** 2, "the squared bias plus the variance")
    slope = page.equal(error.diff(penalty), 2 * d * (penalty * b**2 - sigma**2) / (d + penalty) ** 3, "differentiate")
    gap = d * (penalty * b**2 - sigma**2) ** 2 / ((d + penalty) ** 2 * (d * b**2 + sigma**2))
    lowest = sigma**2 * b**2 / (d * b**2 + sigma**2)
    least = exceeds(page, error, lowest, gap, "take out its value at λ = σ²/b²", "the rest is not negative")
    summary = "Ridge's coefficient along a principal direction with the sum of squares d and the product z with y."
    page.function("ridge_coefficient", summary, {"z": z, "d": d, "penalty": penalty}, shrunk)
    return page.conclude(slope, least)


@derivation("Soft thresholding", assuming=[d > 0, penalty >= 0])
def soft_thresholding(page: Page) -> Theorem:
    """The lasso's answer for one coefficient, with the others held: take λ from the size of z, and stop at zero.

    Here z is the column's mean product with the others' residuals, and d its mean square, plus any ridge penalty.
    """
    loss = page.let("D", d * b**2 / 2 - z * b + penalty * absolute(b), "the part of the objective that has b")
    soft = page.let("S", signum(z) * maximum(absolute(z) - penalty, 0), "z, moved towards zero by at most λ")
    with page.supposing(absolute(z) <= penalty, why="if the column's pull is no more than the penalty"):
        page.equal(soft, 0, "the coefficient is exactly zero")
    pull = page.let("g", z - soft, "the pull that is left at b = S/d")
    bounded = page.holds(absolute(pull) <= penalty, "it is z if |z| ≤ λ, and ±λ otherwise")
    balanced = page.equal(pull * soft, penalty * absolute(soft), "and it is λ, with the sign of S, unless S is zero")
    page.holds(penalty * absolute(b) - pull * b >= 0, "so the penalty outweighs it, for any b")
    gap = d * (b - soft / d) ** 2 / 2 + (penalty * absolute(b) - pull * b)
    page.equal(loss, loss.subs({b: soft / d}) + gap, "write z as S + g, complete the square in b, and use gS = λ|S|")
    least = page.minimum(loss, at={b: soft / d}, gap=gap, why="neither of the last two parts is negative")
    page.function("soft_threshold", "z, moved towards zero by at most the penalty.", {"z": z, "penalty": penalty}, soft)
    return page.conclude(soft, bounded, balanced, least)
