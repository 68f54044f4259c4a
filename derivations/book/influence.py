"""Leaving one observation out.

How much would the fit change without row i, and can we tell without fitting again?
"""

from derivations.kernel import (
    OTHER_ROW,
    ROW,
    Errors,
    Page,
    Term,
    Theorem,
    derivation,
    entry,
    eq,
    identity,
    inverse,
    invertible,
    kronecker,
    n,
    named,
    sqrt,
    squared_length,
    symbol,
    total,
    vector,
)

from .devices import exceeds
from .matrix_form import FULL_RANK, SSE, X, b, beta, e, first_unit_vector, k, y
from .projection import H, M, h_ii, row_of_X, s
from .sampling import random

u = vector("u", n, sample=first_unit_vector)  # 1 in row i, 0 elsewhere
ONE_ROW = [FULL_RANK, eq(u.T * u, 1)]
G = named("G", inverse(X.T * X))
x_i, y_i, e_i = named("x_i", X.T * u), named("y_i", u.T * y), named("e_i", u.T * e)
h = named("h_i", u.T * H * u)

reduced = X.T * X - x_i * x_i.T
b_out = named("beta_out", inverse(reduced) * (X.T * y - x_i * y_i), latex=r"\hat{\beta}_{(i)}", text="β̂₍ᵢ₎")
miss = named("e_out", y_i - x_i.T * b_out, latex="e_{(i)}", text="e₍ᵢ₎")
SSE_out = named("SSE_out", squared_length(y - X * b_out) - miss**2, latex=r"\mathrm{SSE}_{(i)}", text="SSE₍ᵢ₎")

sigma, epsilon, epsilon0 = symbol("sigma"), vector("epsilon", n), symbol("epsilon0")
MODEL: dict[Term, Term] = {y: named("y", X * beta + epsilon)}


@derivation("Leverage lies between 0 and 1", assuming=ONE_ROW)
def leverage(page: Page) -> Theorem:
    """The leverage of row i is the weight of yᵢ in its own fitted value. The vector u is 1 in row i and 0 elsewhere."""
    page.let(G, "a short name for the inverse")
    page.let(x_i, "row i of X, as a column")
    page.let(h, "entry i of the diagonal of H")
    formula = page.then(x_i.T * G * x_i, "it depends on the predictors alone")
    page.then(squared_length(H * u), "H is H′H")
    low = page.at_least(h, 0, gap=squared_length(H * u), why="a squared length is not negative")
    page.equal(1 - h, squared_length(M * u), "likewise for M = I − H")
    return page.conclude(formula, low, page.at_least(1, h, gap=squared_length(M * u), why="nor is this one"))


@derivation("The inverse without one row", assuming=[*ONE_ROW, h < 1])
def sherman_morrison(page: Page) -> Theorem:
    """Removing a row takes xᵢxᵢ′ from X′X, and changes its inverse by one simple term: the Sherman–Morrison formula."""
    update = G * x_i * x_i.T * G / (1 - h)
    outer = x_i * x_i.T * G
    page.equal(
        reduced * (G + update), identity(k) - outer + (outer - h * outer) / (1 - h), "multiply out; xᵢ′Gxᵢ is hᵢ"
    )
    unit = page.then(identity(k), "the last two terms cancel")
    exists = page.holds(invertible(reduced), "so the other rows still settle every coefficient", using=[unit])
    return page.conclude(exists, page.equal(inverse(reduced), G + update, "and this is the inverse"))


@derivation("The fit without one row", assuming=[*ONE_ROW, h < 1])
def leave_one_out(page: Page) -> Theorem:
    """One fit gives all n fits that leave a row out. The squares of their prediction errors add up to PRESS."""
    _, update = page.recall(sherman_morrison)
    loss = page.let("D", squared_length(y - X * beta) - (y_i - x_i.T * beta) ** 2, "the squared error without row i")
    page.gradient(loss, beta, 2 * (reduced * beta - (X.T * y - x_i * y_i)), "row i drops out of X′X and of X′y")
    page.let(b_out, "these coefficients, and no others, make the gradient zero")
    page.then(update.right * (X.T * y - x_i * y_i), "put in the inverse", using=[update])
    page.then(b - G * x_i * (y_i - (x_i.T * b - h * y_i) / (1 - h)), "multiply out")
    moved = page.then(b - G * x_i * (e_i / (1 - h)), "yᵢ − xᵢ′β̂ is the residual eᵢ")
    gap = squared_length((identity(n) - u * u.T) * X * (beta - b_out))
    page.equal(
        loss,
        loss.subs({beta: b_out}) + gap,
        "a zero gradient leaves only the square; I − uu′ blanks row i",
        using=[update],
    )
    why = "so they are the least-squares fit to the other rows"
    smallest = page.minimum(loss, at={beta: b_out}, gap=gap, why=why, using=[update])
    page.let(miss, "the error in predicting row i from the others")
    page.then(e_i + h * (e_i / (1 - h)), "put in the coefficients", using=[update])
    predicted = page.then(e_i / (1 - h), "add the fractions")
    page.let(SSE_out, "the squared error of that fit on the other rows")
    page.then(
        SSE + h * (e_i / (1 - h)) ** 2 - (e_i / (1 - h)) ** 2, "X′e is zero, so there is no cross term", using=[update]
    )
    left = page.then(SSE - e_i**2 / (1 - h), "gather the last two terms")
    page.function(
        "press_residual",
        "The error in predicting a row from the others.",
        {"e": e_i, "h": h},
        predicted.right,
        equals=miss,
        using=[update],
    )
    return page.conclude(smallest, moved, predicted, left)


@derivation("PRESS", assuming=[FULL_RANK, h_ii < 1])
def press(page: Page) -> Theorem:
    """Predict each row from the others, and add up the squared misses. That is never less than SSE."""
    residual, j = entry(e, ROW), OTHER_ROW
    without = named("beta_out", b - G * row_of_X * (residual / (1 - h_ii)), latex=r"\hat{\beta}_{(#)}", text="β̂₍#₎")
    others = 1 - kronecker(ROW, j)
    loss = page.let("D", total(others * entry(y - X * beta, j) ** 2, j), "the squared error of every row but i")
    page.let(without, "the coefficients of the last theorem, for each row at once")
    gap = total(others * entry(X * (beta - without), j) ** 2, j)
    page.equal(loss, loss.subs({beta: without}) + gap, "complete the square, as there")
    smallest = page.minimum(loss, at={beta: without}, gap=gap, why="so they are the least-squares fit to those rows")
    predicted = named("y_out", row_of_X.T * without, latex=r"\hat{y}_{(#)}", text="ŷ₍#₎")
    page.let(predicted, "their prediction of row i")
    page.equal(entry(y, ROW) - predicted, residual + h_ii * (residual / (1 - h_ii)), "xᵢ′Gxᵢ is hᵢᵢ")
    missed = page.then(residual / (1 - h_ii), "add the fractions")
    whole = page.let("PRESS", total(missed.left**2), "the sum of the squared misses")
    formula = page.then(total(missed.right**2), "so one fit is enough")
    exceeds(page, h_ii, 0, squared_length(X * G * row_of_X), "X′X cancels one G", "so a leverage is not negative")
    excess = total(missed.right**2 * h_ii * (1 + (1 - h_ii)))
    page.equal(whole, SSE + excess, "take eᵢ² from each term: 1 − (1 − h)² is h(1 + (1 − h))")
    return page.conclude(smallest, missed, formula, page.at_least(whole, SSE, gap=excess, why="no term is negative"))


@derivation("Cook's distance", assuming=[*ONE_ROW, h < 1, n > k, SSE > 0])
def cooks_distance(page: Page) -> Theorem:
    """A row moves the fit when it has both a large residual and a high leverage."""
    _, update = page.recall(sherman_morrison)
    distance = page.let("D_i", squared_length(X * (b - b_out)) / (k * s**2), "how far the fitted values move")
    page.then(squared_length(X * G * x_i) * (e_i / (1 - h)) ** 2 / (k * s**2), "put in the change in β̂", using=[update])
    formula = page.then(e_i**2 * h / (k * s**2 * (1 - h) ** 2), "the squared length is hᵢ")
    inputs = {"e": e_i, "h": h, "sigma": s, "k": k}
    page.function(
        "cooks_distance",
        "How far the fit moves when a row is left out.",
        inputs,
        (e_i / (s * (1 - h))) ** 2 * h / k,
        equals=distance,
        using=[update],
    )
    return page.conclude(distance, formula)


@derivation("DFFITS", assuming=[*ONE_ROW, h > 0, h < 1, n > k + 1, SSE - e_i**2 / (1 - h) > 0])
def dffits(page: Page) -> Theorem:
    """How far a row moves its own fitted value, in standard errors that the row has had no part in."""
    _, update = page.recall(sherman_morrison)
    df = page.let("df", n - k, "the degrees of freedom of the whole fit")
    variance = named("variance_out", SSE_out / (df - 1), latex="s_{(i)}^{2}", text="s₍ᵢ₎²")
    page.let(variance, "the error variance, estimated from the other rows")
    short = page.then((SSE - e_i**2 / (1 - h)) / (df - 1), "put in their squared error", using=[update])
    s_out = named("s_out", sqrt(short.right), latex="s_{(i)}", text="s₍ᵢ₎")
    page.let(s_out, "its root")
    change = page.let("DFFITS_i", x_i.T * (b - b_out) / (s_out * sqrt(h)), "a fitted value's standard error is σ√hᵢ")
    formula = page.then(e_i * sqrt(h) / (s_out * (1 - h)), "the fitted value moves by hᵢeᵢ/(1 − hᵢ)", using=[update])
    page.function(
        "deleted_variance",
        "The error variance estimated without a row. df_residual is that of the whole fit.",
        {"sse": SSE, "e": e_i, "h": h, "df_residual": df},
        short.right,
        equals=variance,
        using=[update],
    )
    inputs = {"e": e_i, "h": h, "sigma_deleted": s_out}
    page.function(
        "dffits", "How far a row moves its own fitted value.", inputs, formula.right, equals=change, using=[update]
    )
    return page.conclude(short, change, formula)


@derivation("Standardised residuals", assuming=[*ONE_ROW, h < 1, sigma > 0])
def standardised_residuals(page: Page) -> Theorem:
    """Let y = Xβ + ε, with uncorrelated errors of variance σ². The fit chases rows of high leverage, so their
    residuals vary less, and have to be scaled up before they are compared.
    """
    residual, errors = random(e_i, MODEL), Errors({epsilon: sigma**2})
    page.equal(residual, u.T * M * epsilon, "e is My, and MX is zero")
    page.equal(errors.variance(residual), sigma**2 * squared_length(M * u), "the variance of a′ε is σ²‖a‖²")
    spread = page.then(sigma**2 * (1 - h), "M′M is I − H")
    scaled = page.let("r_i", residual / (sigma * sqrt(1 - h)), "divide by the standard deviation")
    unit = page.equal(errors.variance(scaled), 1, "now every row's residual has the same variance")
    page.function(
        "standardized_residual",
        "A residual, counted in its own standard deviations.",
        {"e": residual, "h": h, "sigma": sigma},
        scaled,
    )
    return page.conclude(spread, scaled, unit)


@derivation("The variance of a prediction", assuming=[FULL_RANK, sigma > 0])
def prediction_variance(page: Page) -> Theorem:
    """A prediction at a new point x₀ misses twice over: the fit is off, and the new row has its own error."""
    x0 = vector("x0", k)
    estimate, errors = random(b, MODEL), Errors({epsilon: sigma**2, epsilon0: sigma**2})
    h0 = page.let("h0", x0.T * G * x0, "the leverage that the new point would have")
    exceeds(page, h0, 0, squared_length(X * G * x0), "X′X cancels one G", "so it is not negative")
    page.equal(estimate, beta + G * X.T * epsilon, "put y = Xβ + ε into β̂")
    page.equal(errors.variance(x0.T * estimate), sigma**2 * squared_length(X * G * x0), "the variance of a′ε is σ²‖a‖²")
    of_mean = page.then(sigma**2 * h0, "the squared length is h₀; this sets the width of a confidence interval")
    error = page.let(
        "e0", x0.T * beta + epsilon0 - x0.T * estimate, "the new response, with its error ε₀, less its prediction"
    )
    page.equal(
        errors.variance(error),
        errors.variance(epsilon0) + errors.variance(x0.T * estimate),
        "the new error is uncorrelated with the old",
    )
    of_row = page.then(sigma**2 * (1 + h0), "put in both; this sets the width of a prediction interval")
    page.function(
        "prediction_error",
        "The standard deviation of the error in predicting a new row.",
        {"sigma": sigma, "h": h0},
        sigma * sqrt(1 + h0),
        equals=sqrt(errors.variance(error)),
    )
    return page.conclude(h0, of_mean, of_row)
