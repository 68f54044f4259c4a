"""The hat matrix and the sums of squares.

Why do the sums of squares add up for any number of predictors, and why does R² never fall?
"""

from derivations.kernel import (
    OTHER_ROW,
    ROW,
    Page,
    Theorem,
    above,
    count,
    derivation,
    entry,
    eq,
    identity,
    inverse,
    invertible,
    matrix,
    n,
    named,
    ones,
    sqrt,
    squared_length,
    stack,
    total,
    trace,
    unit,
    vector,
)

from . import line
from .devices import exceeds
from .line import SS_XX, x, x_bar
from .matrix_form import (
    FULL_RANK,
    SSE,
    G,
    X,
    b,
    e,
    first_unit_vector,
    k,
    line_as_matrices,
    response,
    two_columns,
    y,
    y_hat,
)

H = named("H", X * G * X.T)
M = named("M", identity(n) - H)

c = vector("c", k, sample=first_unit_vector)
INTERCEPT = eq(ones, X * c)  # some combination of the columns is all ones
y_bar = named("y_bar", ones.T * y / n)
SST = named("SST", squared_length(y - y_bar * ones))
SSR = named("SSR", squared_length(y_hat - y_bar * ones))
R2 = named("R2", SSR / SST, latex="R^{2}", text="R²")
MSE = named("MSE", SSE / (n - k))
s = named("s", sqrt(MSE))

# A smaller model. Its columns are combinations of those of X: usually, some of them.
k0 = count("k0")
Z = matrix("Z", k, k0)
X0 = named("X0", X * Z)
H0 = named("H0", X0 * inverse(X0.T * X0) * X0.T)
SSE0 = named("SSE0", squared_length(y - H0 * y))
NESTED = [FULL_RANK, invertible(X0.T * X0)]


@derivation("The hat matrix", assuming=[FULL_RANK], references=["mlr-mat", "mlr-symm", "mlr-idem"])
def hat_matrix(page: Page) -> Theorem:
    """H drops y at right angles onto the space that the columns of X span, and M keeps what is left."""
    page.let(H, "the matrix that puts the hat on y")
    fits = page.equal(y_hat, H * y, "put β̂ into Xβ̂")
    page.let(M, "the matrix that makes residuals")
    leaves = page.equal(e, M * y, "e is y − Hy")
    page.equal(H.T, X * G.T * X.T, "a transpose reverses a product")
    symmetric = page.then(H, "X′X is symmetric, and so is its inverse")
    page.equal(H * H, X * G * (X.T * X) * G * X.T, "apply H twice")
    idempotent = page.then(H, "X′X cancels one inverse: fitting the fitted values changes nothing")
    also_symmetric = page.equal(M.T, M, "I and H are both symmetric")
    page.equal(M * M, identity(n) - 2 * H + H * H, "multiply out")
    also_idempotent = page.then(M, "HH is H")
    page.equal(M * X, X - X * G * X.T * X, "apply M to the design")
    return page.conclude(
        H,
        M,
        fits,
        leaves,
        symmetric,
        idempotent,
        also_symmetric,
        also_idempotent,
        page.then(0, "the columns of X are fitted exactly"),
    )


@derivation("Degrees of freedom", assuming=[FULL_RANK])
def degrees_of_freedom(page: Page) -> Theorem:
    """The fit takes k of the data's n dimensions and leaves n − k. So the leverages, H's diagonal, add to k."""
    page.equal(trace(H), trace(G * X.T * X), "tr AB = tr BA: move X to the end")
    page.then(trace(identity(k)), "X′X cancels its inverse")
    used = page.then(k, "the identity has k ones on its diagonal")
    page.equal(trace(M), trace(identity(n)) - trace(H), "the trace is linear")
    return page.conclude(used, page.then(n - k, "with an intercept and p predictors, this is n − p − 1"))


h_ij = named("h", entry(H, ROW, OTHER_ROW))
h_ii = named("h", entry(H, ROW, ROW), latex="h_{##}", text="h##")
row_of_X = named("x", X.T * unit(ROW))


@derivation("The entries of the hat matrix", assuming=[FULL_RANK, eq(X * unit(k, 0), ones)])
def hat_entries(page: Page) -> Theorem:
    """Each fitted value is a weighted sum of all the responses. A row's leverage hᵢᵢ is the weight of its own.

    The vector uᵢ is 1 in row i and 0 elsewhere, so Xu₁ = 𝟏 says that the first column is the intercept's. Only the
    sum of the weights and the lower bound need that.
    """
    j, u = OTHER_ROW, unit(ROW)
    page.let(h_ij, "the entry of H in row i and column j")
    fits = page.equal(entry(y_hat, ROW), total(h_ij * entry(y, j), j), "take row i of ŷ = Hy")
    level = page.equal(total(h_ij, j), 1, "take row i of H𝟏 = 𝟏, which holds as 𝟏 is a column of X")
    page.let(row_of_X, "row i of X, as a column")
    page.let(h_ii, "the leverage")
    formula = page.then(row_of_X.T * G * row_of_X, "put in H: it depends on the predictors alone")
    squares = page.equal(h_ii, total(h_ij**2, j), "take entry (i, i) of H = HH′")
    whole = page.equal(total(h_ii), k, "the sum of the diagonal is the trace")
    centred = squared_length(H * u - ones / n)
    page.equal(h_ii, squared_length(H * u), "the squares above are those of the entries of Huᵢ")
    page.then(1 / n + centred, "these add to 1, so their mean is 1/n: measure them from it")
    low = page.at_least(h_ii, 1 / n, gap=centred, why="a squared length is not negative")
    page.equal(1 - h_ii, squared_length(M * u), "take entry (i, i) of I − H, which is M′M")
    high = page.at_least(1, h_ii, gap=squared_length(M * u), why="nor is this one")
    return page.conclude(fits, level, formula, squares, whole, low, high)


@derivation("The matrices of a line", assuming=[SS_XX > 0], references=["slr-mat"])
def matrices_of_a_line(page: Page) -> Theorem:
    """The entry of H in row i and column j is 1/n + (xᵢ − x̄)(xⱼ − x̄)/SS_XX, so points far from x̄ pull hardest."""
    _, _, inverted, _ = page.recall(line_as_matrices)
    design, d = two_columns, page.let("d", stack(x - x_bar), "the deviations of x")
    estimator = inverse(design.T * design) * design.T
    rows = above(ones.T / n - x_bar * d.T / SS_XX, d.T / SS_XX)
    weights = page.equal(estimator, rows, "multiply the inverse by X′, and write Σx² as SS_XX + n·x̄²", using=[inverted])
    hat = page.equal(
        design * estimator,
        ones * ones.T / n + d * d.T / SS_XX,
        "multiply by X, whose second column is d + x̄𝟏: this is H",
        using=[inverted],
    )
    left = page.equal((identity(n) - hat.right) * response, stack(line.e), "and I − H gives the residuals")
    return page.conclude(weights, hat, left)


@derivation("SST = SSR + SSE for any number of predictors", assuming=[FULL_RANK, INTERCEPT], references=["mlr-pss"])
def partition(page: Page) -> Theorem:
    """This is Pythagoras' theorem. It needs an intercept: some combination c of the columns must be all ones."""
    page.equal(ones.T * e, c.T * (X.T * e), "the ones are a combination of the columns")
    level = page.then(0, "X′e is zero, so the residuals add to zero")
    page.let(y_bar, "the mean of y")
    page.let(SSR, "the regression sum of squares")
    page.let(SSE, "the error sum of squares")
    page.let(SST, "the total sum of squares")
    page.then(squared_length((y_hat - y_bar * ones) + e), "y is ŷ + e")
    page.then(SSR + 2 * (b.T * (X.T * e) - y_bar * (ones.T * e)) + SSE, "multiply out")
    return page.conclude(level, page.then(SSR + SSE, "both cross terms are zero"))


@derivation(
    "R², adjusted R² and F for any number of predictors",
    assuming=[FULL_RANK, INTERCEPT, k > 1, n > k, SSE > 0],
    references=["rsq-der", "fstat-rsq"],
)
def overall_fit(page: Page) -> Theorem:
    """There are p = k − 1 predictors besides the intercept, and n − p − 1 degrees of freedom are left.

    As before, the intercept means that some combination c of the columns is all ones.
    """
    p = page.let("p", k - 1, "the number of predictors")
    exceeds(page, SST, SSE, SSR, "the partition", "SSR is a squared length; so SST is not zero")
    page.let(R2, "the share of the variation explained")
    share = page.then(1 - SSE / SST, "SSR is SST − SSE")
    adjusted = named("R2_adj", 1 - (SSE / (n - p - 1)) / (SST / (n - 1)), latex=r"R^{2}_{\mathrm{adj}}", text="R²_adj")
    page.let(adjusted, "divide each sum by its degrees of freedom")
    charged = page.then(1 - (1 - R2) * ((n - 1) / (n - p - 1)), "SSE/SST is 1 − R²")
    page.let("F", (SSR / p) / (SSE / (n - p - 1)), "the ratio of the mean squares")
    return page.conclude(
        share, charged, page.then((R2 / p) / ((1 - R2) / (n - p - 1)), "divide above and below by SST")
    )


@derivation("R² never falls when predictors are added", assuming=[*NESTED, SST > 0])
def r_squared_never_falls(page: Page) -> Theorem:
    """The larger model can copy the smaller one, so it fits at least as well, even if the new columns are noise.

    It fits no better when the new columns are at right angles to the old residuals.
    """
    page.let(X0, "the smaller design: Z picks its k₀ columns from X")
    page.let(H0, "its hat matrix")
    page.equal(H * H0, H0, "H₀ starts with X, and HX is X")
    page.let(SSE0, "the smaller model's error")
    extra = squared_length((H - H0) * y)
    page.then(squared_length(e + (H - H0) * y), "add and subtract the larger model's fit")
    split = page.then(SSE + extra, "e is at right angles to both fits, so there is no cross term")
    smaller = page.at_least(SSE0, SSE, gap=extra, why="the extra sum of squares is a squared length")
    how, why = "divide by SST, which the two models share", "so R² is no lower"
    rises = exceeds(page, 1 - SSE / SST, 1 - SSE0 / SST, extra / SST, how, why)
    return page.conclude(split, smaller, rises)


@derivation("The partial F statistic", assuming=[*NESTED, k > k0, n > k, SSE > 0])
def partial_f(page: Page) -> Theorem:
    """To compare nested models, set what each extra column gains against what each spare observation leaves.

    As before, Z picks the smaller model's k₀ columns from X.
    """
    gain = H - H0
    page.equal(gain * gain, H - H * H0 - H0 * H + H0, "multiply out: H and H₀ are projections")
    page.then(gain, "HH₀ is H₀, and so is its transpose H₀H: so H − H₀ is a projection too")
    page.equal(trace(gain), k - k0, "each hat matrix has as its trace its number of columns, k or k₀")
    page.equal(gain * M, 0, "both hat matrices end with X′, and X′M is zero")
    page.equal(SSE0 - SSE, y.T * gain * y, "SSE is y′(I − H)y, and SSE₀ is y′(I − H₀)y")
    page.let(MSE, "the error mean square of the larger model")
    F = page.let("F", ((SSE0 - SSE) / (k - k0)) / MSE, "the extra mean square over the error mean square")
    return page.conclude(F, page.then((y.T * gain * y / (k - k0)) / (y.T * M * y / (n - k)), "put in both sums"))
