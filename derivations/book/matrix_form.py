"""Least squares with many predictors.

What takes the place of SS_XY/SS_XX when there are k coefficients?
"""

from collections.abc import Callable, Mapping
from random import Random

from derivations.kernel import (
    Page,
    Relation,
    Symbol,
    Term,
    Theorem,
    above,
    beside,
    column,
    count,
    derivation,
    eq,
    identity,
    inverse,
    invertible,
    matrix,
    n,
    named,
    ones,
    squared_length,
    stack,
    symbol,
    total,
    vector,
)

from . import line
from .devices import evaluated
from .line import SS_XX, b0, b1, beta0, beta1, x, x_bar


def _with_intercept(random: Random, rows: int, columns: int) -> list[list[int]]:
    return [[1, *(random.randint(-3, 3) for _ in range(columns - 1))] for _ in range(rows)]


def first_unit_vector(_: Random, rows: int, __: int) -> list[int]:
    """(1, 0, …, 0), as a value to suggest for a vector that picks one row or column."""
    return [1] + [0] * (rows - 1)


def last_unit_vector(random: Random, rows: int, columns: int) -> list[int]:
    """(0, …, 0, 1), which picks a column that is not the intercept's."""
    return first_unit_vector(random, rows, columns)[::-1]


k = count("k")  # coefficients: with an intercept and p predictors, k = p + 1
X, y, beta = matrix("X", n, k, sample=_with_intercept), vector("y", n), vector("beta", k)
G = inverse(X.T * X)
FULL_RANK = invertible(X.T * X)
D = named("D", squared_length(y - X * beta))
b = named("beta_hat", G * X.T * y)
y_hat = named("y_hat", X * b)
e = named("e", y - y_hat)
SSE = named("SSE", squared_length(e))

# Errors with covariance σ²V, and a matrix W that makes them uncorrelated.
V, W = matrix("V", n, n, symmetric=True), matrix("W", n, n)
WHITENS = eq(inverse(V), W.T * W)
weighted_estimate = named("beta_tilde", inverse(X.T * inverse(V) * X) * X.T * inverse(V) * y)
UNEQUAL = {"n": 3, "V": [[4, 0, 0], [0, 1, 0], [0, 0, 1]], "W": [["1/2", 0, 0], [0, 1, 0], [0, 0, 1]]}

two_columns = named("X", beside(ones, stack(x)))
response = named("y", stack(line.y))


@derivation("The least-squares coefficients", assuming=[FULL_RANK], references=["mlr-ols", "mlr-ols2", "mlr-ols3"])
def normal_equations(page: Page) -> Theorem:
    """X has a row for each observation and a column for each coefficient; a column of ones gives the intercept.

    X′X is invertible when no column is a combination of the others.
    """
    page.let(D, "the squared error of the coefficients β")
    page.then((y - X * beta).T * (y - X * beta), "a squared length is a vector's product with itself")
    page.then(y.T * y - y.T * X * beta - beta.T * X.T * y + beta.T * X.T * X * beta, "multiply out; (Xβ)′ is β′X′")
    page.then(y.T * y - 2 * beta.T * X.T * y + beta.T * X.T * X * beta, "y′Xβ is one number, so equals its transpose")
    slope = -2 * X.T * y + 2 * X.T * X * beta
    page.gradient(D, beta, slope, "the gradient of β′a is a, and of β′Aβ is 2Aβ for symmetric A")
    with page.supposing(eq(slope, 0), why="at a minimum, the gradient is zero"):
        page.equal(X.T * X * beta, X.T * y, "the normal equations")
        page.equal(beta, G * X.T * y, "multiply on the left by the inverse of X′X")
    page.let(b, "call this solution β̂")
    page.let(y_hat, "the fitted values")
    page.let(e, "the residuals")
    page.equal(X.T * e, X.T * y - X.T * X * G * X.T * y, "multiply the residuals by X′")
    orthogonal = page.then(0, "X′X cancels its inverse: the residuals are at right angles to every column")
    shift = X * (b - beta)
    page.equal(D, squared_length(e + shift), "to see that it is a minimum, add and subtract Xβ̂")
    page.then(squared_length(e) + 2 * (b - beta).T * (X.T * e) + squared_length(shift), "multiply out")
    page.then(D.subs({beta: b}) + squared_length(shift), "X′e is zero")
    smallest = page.minimum(D, at={beta: b}, gap=squared_length(shift), why="any other β adds a squared length")
    page.function("ols_coefficients", "The least-squares coefficients, one for each column of X.", {"X": X, "y": y}, b)
    return page.conclude(b, orthogonal, smallest)


@derivation("The line as a two-column design", assuming=[SS_XX > 0], references=["slr-mlr", "slr-ols2"])
def line_as_matrices(page: Page) -> Theorem:
    """With a column of ones and a column of x, the matrix formula gives the familiar slope and intercept."""
    design = page.let(two_columns, "a column of ones beside the values of x")
    model = page.equal(design * above(beta0, beta1), stack(beta0 + beta1 * x), "each row of Xβ is a point on the line")
    cross = design.T * design
    page.equal(cross, above(beside(n, total(x)), beside(total(x), total(x**2))), "each entry of X′X is a sum")
    page.let(response, "the responses, as a column")
    page.equal(design.T * response, above(total(line.y), total(x * line.y)), "each entry of X′y is a sum too")
    page.equal(n * total(x**2) - total(x) ** 2, n * SS_XX, "the determinant of X′X, by the shortcut form of SS_XX")
    adjugate = above(beside(total(x**2), -total(x)), beside(-total(x), n))
    A = page.let("A", adjugate / (n * SS_XX), "swap the diagonal, negate the rest and divide by the determinant")
    candidate = above(beside(total(x**2) / n, -x_bar), beside(-x_bar, 1)) / SS_XX
    page.then(candidate, "divide each entry, and the denominator, by n")
    unit = page.equal(cross * A, identity(cross.shape[0] or n), "multiply out, with Σx = n·x̄ and Σx² − n·x̄² = SS_XX")
    exists = page.holds(invertible(cross), "so X′X has an inverse", using=[unit])
    inverted = page.equal(inverse(cross), candidate, "which is A")
    top = above(line.y_bar * total(x**2) - x_bar * total(x * line.y), total(x * line.y) - n * x_bar * line.y_bar)
    page.equal(inverse(cross) * design.T * response, top / SS_XX, "multiply by X′y, with Σy = n·ȳ", using=[inverted])
    top = above(line.y_bar * SS_XX - x_bar * line.SS_XY, line.SS_XY)
    page.then(top / SS_XX, "the shortcut forms: in the first entry, add and subtract n·x̄²ȳ")
    return page.conclude(model, exists, inverted, page.then(above(b0, b1), "these are the intercept and the slope"))


def _no_better_fit(
    page: Page, loss: Term, best: Mapping[Symbol, Term], e: Term, shift: Term, product: Callable[[Term, Term], Term]
) -> Relation:
    """Finish a proof of least squares, once the residuals e are known to be at right angles to each column."""
    d = page.let("d", shift, "this fit less any other: a combination of the columns")
    page.equal(loss, product(e + d, e + d), "the other fit misses by e + d")
    page.then(product(e, e) + 2 * product(d, e) + product(d, d), "multiply out")
    page.then(loss.subs(best) + product(d, d), "the middle term is zero, as it is for each column")
    return page.minimum(loss, at=best, gap=product(d, d), why="the last term is a sum of squares, so is not negative")


def _times(first: Term, second: Term) -> Term:
    return first**2 if first == second else first * second


def _whitened_product(first: Term, second: Term) -> Term:
    return squared_length(W * first) if first == second else first.T * inverse(V) * second


u, v = column("u"), column("v")
uu, vv, uv, uy, vy = total(u**2), total(v**2), total(u * v), total(u * line.y), total(v * line.y)
determinant = named("Delta", uu * vv - uv**2)


@derivation("Two predictors, written out", assuming=[determinant > 0], references=["mlr-olstr"])
def two_predictors(page: Page) -> Theorem:
    """Each coefficient depends on the other predictor too, unless the two are at right angles.

    There is no intercept here. For a model with one, centre u, v and y first.
    """
    beta2 = symbol("beta2")
    loss = page.let("D", total((line.y - beta1 * u - beta2 * v) ** 2), "the squared error")
    page.equal(loss.diff(beta1), -2 * (uy - beta1 * uu - beta2 * uv), "differentiate by β₁")
    page.equal(loss.diff(beta2), -2 * (vy - beta1 * uv - beta2 * vv), "and by β₂")
    page.let(determinant, "the determinant of these two equations")
    tops = vv * uy - uv * vy, uu * vy - uv * uy
    with page.supposing(eq(loss.diff(beta1), 0), eq(loss.diff(beta2), 0), why="at a minimum, both are zero"):
        page.equal(determinant * beta1, tops[0], "take Σuv times the second equation from Σv² times the first")
        page.equal(determinant * beta2, tops[1], "and Σuv times the first from Σu² times the second")
    first = page.let("beta1_hat", tops[0] / determinant, "divide by Δ, and call the solutions β̂₁")
    second = page.let("beta2_hat", tops[1] / determinant, "and β̂₂")
    e = page.let("e", line.y - first * u - second * v, "their residuals")
    page.equal(total(u * e), 0, "this is the first equation, which they solve")
    page.equal(total(v * e), 0, "and this is the second")
    best, shift = {beta1: first, beta2: second}, (first - beta1) * u + (second - beta2) * v
    smallest = _no_better_fit(page, loss, best, e, shift, lambda a, b: total(_times(a, b)))
    alone = [
        page.equal(uu * first, uy - uv * second, "Σue = 0 again: if Σuv is zero, β̂₁ is Σuy/Σu², as if u were alone"),
        page.equal(vv * second, vy - uv * first, "and likewise for v"),
    ]
    return page.conclude(determinant, first, second, smallest, *alone)


@derivation("Several responses at once", assuming=[FULL_RANK])
def several_responses(page: Page) -> Theorem:
    """Fitting a matrix Y of responses fits each of its columns separately. One column is ordinary regression."""
    responses = count("m")
    Y, pick = matrix("Y", n, responses), vector("w", responses)
    B = page.let("B_hat", G * X.T * Y, "the same formula, with a column for each response")
    page.equal(B * pick, G * X.T * (Y * pick), "a vector w picks out a column of Y, or any mixture of them")
    return page.conclude(B, page.then(evaluated(b, {y: Y * pick}), "this is β̂, with Yw as the response"))


@derivation(
    "Generalised least squares",
    assuming=[invertible(V), WHITENS, invertible(X.T * inverse(V) * X)],
    references=["mlr-wls", "mlr-wls2"],
    example=UNEQUAL,
)
def generalised_least_squares(page: Page) -> Theorem:
    """If the errors have covariance σ²V, transform the data by W so that they have covariance σ²I, and fit as usual.

    Weighted least squares is the case of a diagonal V, where W multiplies each row by the root of its weight.
    """
    loss = page.let("D", squared_length(W * y - W * X * beta), "the squared error of the transformed data")
    page.then((y - X * beta).T * inverse(V) * (y - X * beta), "W′W is the inverse of V")
    page.equal(
        inverse((W * X).T * (W * X)) * (W * X).T * (W * y),
        weighted_estimate.body,
        "ordinary least squares of Wy on WX gives this, as W′W is the inverse of V",
    )
    page.let(weighted_estimate, "call it β̃")
    e = page.let("e", y - X * weighted_estimate, "its residuals")
    page.equal(X.T * inverse(V) * e, X.T * inverse(V) * y - X.T * inverse(V) * X * weighted_estimate, "multiply out")
    page.then(0, "X′V⁻¹X cancels its inverse in β̃")
    shift = X * (weighted_estimate - beta)
    smallest = _no_better_fit(page, loss, {beta: weighted_estimate}, e, shift, _whitened_product)
    return page.conclude(weighted_estimate, smallest)


@derivation(
    "A line with correlated errors",
    assuming=[invertible(V), WHITENS],
    references=["slr-wls", "slr-wls2"],
    example=UNEQUAL,
)
def generalised_line(page: Page) -> Theorem:
    """The formulas for a line survive, with every mean and sum of products weighted by the inverse of V.

    As before, the errors have covariance σ²V, and W makes them uncorrelated.
    """
    values, precision = vector("x", n), inverse(V)
    weight = page.let("w", ones.T * precision * ones, "the total weight")
    x_mean = page.let("x_tilde", ones.T * precision * values / weight, "the weighted mean of x")
    y_mean = page.let("y_tilde", ones.T * precision * y / weight, "and of y")
    dx, dy = values - x_mean * ones, y - y_mean * ones
    spread = page.let("S_XX", dx.T * precision * dx, "the weighted sum of squares")
    slope = page.let("beta1_tilde", dx.T * precision * dy / spread, "try the usual slope, with these sums")
    intercept = page.let("beta0_tilde", y_mean - slope * x_mean, "and the usual intercept")
    e = page.let("e", y - intercept * ones - slope * values, "their residuals")
    page.then(dy - slope * dx, "put in the intercept")
    page.equal(ones.T * precision * e, 0, "by the definition of a weighted mean, the weighted deviations add to zero")
    page.equal(values.T * precision * e, dx.T * precision * dy - slope * spread, "so x can be measured from its mean")
    page.then(0, "by the definition of the slope")
    loss = page.let("D", squared_length(W * (y - beta0 * ones - beta1 * values)), "the transformed squared error")
    shift = (intercept - beta0) * ones + (slope - beta1) * values
    smallest = _no_better_fit(page, loss, {beta0: intercept, beta1: slope}, e, shift, _whitened_product)
    sx = page.let("T_x", ones.T * precision * values, "to write the estimates without means, take the totals of x")
    sy = page.let("T_y", ones.T * precision * y, "of y")
    sxx = page.let("T_xx", values.T * precision * values, "of x²")
    sxy = page.let("T_xy", values.T * precision * y, "and of xy")
    page.equal(slope, (sxy - sx * sy / weight) / (sxx - sx**2 / weight), "multiply out the slope's two sums")
    of_slope = page.then((weight * sxy - sx * sy) / (weight * sxx - sx**2), "multiply above and below by w")
    page.equal(intercept, (sy - slope * sx) / weight, "each mean is a total over w")
    of_intercept = page.then((sxx * sy - sx * sxy) / (weight * sxx - sx**2), "put in the slope, over one denominator")
    return page.conclude(slope, intercept, smallest, of_slope, of_intercept)


w = column("w")
x_weighted, y_weighted = named("x_tilde", total(w * x) / total(w)), named("y_tilde", total(w * line.y) / total(w))
weighted_spread = named("S_XX", total(w * (x - x_weighted) ** 2))


@derivation("The weighted line", assuming=[w > 0, weighted_spread > 0])
def weighted_line(page: Page) -> Theorem:
    """A row of weight w = 2 counts as that row twice. The best weights are one over the errors' variances."""
    miss = line.y - beta0 - beta1 * x
    loss = page.let("D", total(w * miss**2), "the weighted squared error")
    page.equal(loss.diff(beta0), -2 * total(w * miss), "differentiate by β₀")
    page.equal(loss.diff(beta1), -2 * total(w * x * miss), "and by β₁")
    page.let(x_weighted, "the weighted mean of x")
    page.let(y_weighted, "and of y")
    page.let(weighted_spread, "the weighted sum of squares")
    products = total(w * (x - x_weighted) * (line.y - y_weighted))
    with page.supposing(eq(loss.diff(beta0), 0), eq(loss.diff(beta1), 0), why="at a minimum, both are zero"):
        page.equal(beta0, y_weighted - beta1 * x_weighted, "divide the first by Σw, and solve it for β₀")
        page.equal(products, beta1 * weighted_spread, "put that into the second, and take x̃ times the first from it")
    slope = page.let("beta1_tilde", products / weighted_spread, "divide by S_XX, and call the slope β̃₁")
    intercept = page.let("beta0_tilde", y_weighted - slope * x_weighted, "and the intercept β̃₀")
    e = page.let("e", line.y - intercept - slope * x, "their residuals")
    page.equal(total(w * e), 0, "this is the first equation, which they solve")
    page.equal(total(w * x * e), 0, "and this is the second")
    best, shift = {beta0: intercept, beta1: slope}, (intercept - beta0) + (slope - beta1) * x
    smallest = _no_better_fit(page, loss, best, e, shift, lambda a, b: total(w * _times(a, b)))
    return page.conclude(slope, intercept, smallest)
