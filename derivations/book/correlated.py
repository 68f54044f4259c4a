"""When the errors are unequal or correlated.

What becomes of the estimates and the tests if the errors have covariance σ²V?
"""

from dataclasses import replace

from derivations.kernel import (
    Errors,
    Independent,
    Index,
    Law,
    Named,
    Page,
    Term,
    Theorem,
    derivation,
    determinant,
    entry,
    eq,
    identity,
    inverse,
    invertible,
    log,
    n,
    named,
    ones,
    pi,
    sqrt,
    trace,
    vector,
)
from derivations.kernel.lemmas import CHI_SQUARED, INDEPENDENCE, NORMAL, SNEDECOR, STUDENT
from derivations.kernel.terms import ZERO
from derivations.kernel.theorem import Statement

from .laws import APART, FLAT, LINEAR, OF_CONTRASTS, C, Projection, f_ratio, gamma, q, share_law
from .matrix_form import V, X, beta, k
from .probability import BETA_MOMENTS, NORMAL_DENSITIES
from .projection import INTERCEPT, X0, Z, k0
from .sampling import noise, sigma

errors = Errors({noise: sigma**2 * V})
normal = Errors({noise: sigma**2 * V}, normal=True)


def weighted_squares(miss: Term) -> Term:
    """The sum of squares of a vector after it has been made uncorrelated."""
    return miss.T * inverse(V) * miss


y = named("y", X * beta + noise)
G = named("G_V", inverse(X.T * inverse(V) * X))
P = named("P", X * G * X.T * inverse(V))
estimate = named("beta_tilde", G * X.T * inverse(V) * y)
fitted = named("y_tilde", X * estimate)
e = named("e", y - fitted)
SSE = named("SSE_V", weighted_squares(e))
s = named("s_V", sqrt(SSE / (n - k)))
ESTIMABLE = [sigma > 0, invertible(V), invertible(G.body.parts[0])]
TESTABLE = [*ESTIMABLE, n > k, SSE > 0]


@derivation("Weighted estimates are normal", assuming=ESTIMABLE, references=["mlr-wlsdist", "mlr-ind"])
def normal_weighted_estimates(page: Page) -> Theorem:
    """The laws of ordinary least squares survive, with the inverse of V inside every sum of products."""
    page.let(G, "this takes the place of (X′X)⁻¹")
    page.let(P, "and this of the hat matrix")
    page.let(estimate, "generalised least squares")
    page.then(beta + G * X.T * inverse(V) * noise, "put in y = Xβ + ε")
    page.let(fitted, "the fitted values")
    page.then(X * beta + P * noise, "put in the estimate")
    laws, rest = [], identity(n) - P
    page.let(e, "the residuals")
    page.then(rest * noise, "Xβ cancels")
    for quantity, centre, spread, why in (
        (estimate, beta, G, "the covariance of Aε is σ²AVA′, and V cancels one of its inverses"),
        (fitted, X * beta, P * V, "likewise: PVP′ is PV"),
        (e, ZERO, rest * V, "multiply out (I − P)V(I − P)′, in which VP′ is PV too"),
    ):
        page.equal(normal.variance(quantity), sigma**2 * spread, why)
        laws.append(page.cite(NORMAL, Law(quantity, "N", (centre, sigma**2 * spread)), errors=normal, why=LINEAR))
    page.equal(normal.covariance(estimate, e), sigma**2 * G * X.T * rest.T, "V cancels its inverse again")
    page.then(0, "(I − P)X is zero")
    independent = page.cite(INDEPENDENCE, Independent(estimate, e), errors=normal, why=APART)
    return page.conclude(G, P, estimate, *laws, independent)


@derivation(
    "The weighted SSE/(n − k) is unbiased for σ²",
    assuming=[*ESTIMABLE, n > k],
    references=["resvar-biasp", "resvar-unbp"],
)
def unbiased_weighted_variance(page: Page) -> Theorem:
    """The errors need not be normal. If they are, SSE/n is the maximum-likelihood estimate, and so that is biased."""
    rest = identity(n) - P
    page.let(SSE, "the weighted sum of the squared residuals")
    page.then(noise.T * inverse(V) * rest * noise, "the residuals are (I − P)ε; P′V⁻¹ is V⁻¹P, and PP is P")
    page.equal(errors.mean(SSE), sigma**2 * trace(rest), "the mean of ε′Aε is σ² tr AV")
    page.then(sigma**2 * (n - k), "tr P is k")
    biased = page.equal(errors.mean(SSE / n), ((n - k) / n) * sigma**2, "so the divisor n falls short")
    return page.conclude(SSE, biased, page.equal(errors.mean(SSE / (n - k)), sigma**2, "and n − k is exactly right"))


def _chi_squared(page: Page, squares: Term, A: Projection) -> Statement:
    page.equal(squares, weighted_squares(A.matrix * noise), A.form)
    page.equal(V * A.matrix.T, A.matrix * V, "V cancels its inverse, and what is left is symmetric")
    A.show(page)
    why = "so once the errors are made uncorrelated, the matrix is a symmetric projection with this trace"
    return page.cite(CHI_SQUARED, Law(squares / sigma**2, "chi2", (A.df,)), errors=normal, why=why)


def _f_law(page: Page, squares: Term, projection: Projection) -> tuple[Named, Statement]:
    page.recall(weighted_chi_squared)
    A = page.let("A", projection.matrix, "the matrix behind the numerator")
    _chi_squared(page, squares, replace(projection, matrix=A))
    why = "Aε is a function of β̃, which is independent of the residuals"
    page.cite(INDEPENDENCE, Independent(squares, SSE), errors=normal, why=why)
    return f_ratio(page, squares, projection.df, SSE, normal)


@derivation("The weighted SSE is a χ²", assuming=[*ESTIMABLE, n > k], references=["mlr-rssdist"])
def weighted_chi_squared(page: Page) -> Theorem:
    """This is the plain sum of squares of the residuals after the data have been made uncorrelated."""
    page.let(SSE, "the weighted sum of the squared residuals")
    reasons = "the residuals are (I − P)ε", "PP is P", "tr AB = tr BA makes tr P the trace of an identity with k rows"
    return page.conclude(SSE, _chi_squared(page, SSE, Projection(identity(n) - P, n - k, *reasons)))


a, COEFFICIENT = vector("a", k), Index("j", k)


@derivation(
    "The weighted t test",
    assuming=[*TESTABLE, a.T * G * a > 0, entry(G, COEFFICIENT, COEFFICIENT) > 0],
    references=["mlr-t", "mlr-tsingle"],
)
def weighted_t_law(page: Page) -> Theorem:
    """The first law is for any contrast a′β, and the second for one coefficient. A test puts zero for its value."""
    page.recall(weighted_chi_squared)
    miss, unscaled = a.T * estimate - a.T * beta, a.T * G * a
    page.cite(NORMAL, Law(miss, "N", (ZERO, sigma**2 * unscaled)), errors=normal, why="β̃ is N(β, σ²G_V)")
    page.cite(INDEPENDENCE, Independent(miss, SSE), errors=normal, why="the estimates are independent of the residuals")
    page.let(s, "the estimate of σ")
    why = "standardise the contrast, with this estimate for σ"
    contrast = page.cite(STUDENT, Law(miss / (s * sqrt(unscaled)), "t", (n - k,)), errors=normal, why=why)
    j = COEFFICIENT
    one = Law((entry(estimate, j) - entry(beta, j)) / (s * sqrt(entry(G, j, j))), "t", (n - k,))
    return page.conclude(s, contrast, page.cite(STUDENT, one, errors=normal, why="take a to be 1 at j and 0 elsewhere"))


@derivation(
    "The weighted F test of several contrasts", assuming=[*TESTABLE, invertible(C * G * C.T)], references=["mlr-f"]
)
def weighted_contrasts_f_law(page: Page) -> Theorem:
    """Each row of C is one of q equations about β. A test supposes that Cβ is zero."""
    W = page.let("W", C * G * C.T, "the covariance of the contrasts, in units of σ²")
    miss = C * estimate - C * beta
    distance = page.let("Q", miss.T * inverse(W) * miss, "how far they are from their true values")
    A = X * G * C.T * inverse(W) * C * G * X.T * inverse(V)
    return page.conclude(W, distance, *_f_law(page, distance, Projection(A, q, "β̃ − β is G_V·X′V⁻¹ε", *OF_CONTRASTS)))


@derivation(
    "The weighted partial F test",
    assuming=[*TESTABLE, invertible(X0.T * inverse(V) * X0), eq(beta, Z * gamma), k > k0],
    references=["mlr-fomnibus"],
)
def weighted_partial_f_law(page: Page) -> Theorem:
    """Z picks the k₀ columns of a smaller model. If that model is true, then β is Zγ: its other entries are zero."""
    P0 = page.let("P0", X0 * inverse(X0.T * inverse(V) * X0) * X0.T * inverse(V), "the smaller model's projection")
    SSE0 = page.let("SSE0_V", weighted_squares(y - P0 * y), "and its weighted squared error")
    reasons = "the fits differ by Ay, and both fit Xβ exactly", "PP₀ and P₀P are both P₀", "tr P is k, and tr P₀ is k₀"
    return page.conclude(SSE0, *_f_law(page, SSE0 - SSE, Projection(P - P0, k - k0, *reasons)))


weight = named("w", weighted_squares(ones))
level = named("y_bar", ones.T * inverse(V) * y / weight)
SST = named("SST_V", weighted_squares(y - level * ones))
R2 = named("R2", 1 - SSE / SST, latex="R^{2}", text="R²")


@derivation(
    "The weighted R² by chance alone",
    assuming=[*TESTABLE, INTERCEPT, FLAT, k > 1, weight > 0],
    references=["rsq-dist", "rsq-mmm", "rsq-var", "rsq-test"],
)
def weighted_chance_r_squared(page: Page) -> Theorem:
    """No predictor matters here: every y has the mean μ, as the combination c of the columns is all ones.

    Both sums of squares in R² must be weighted.
    """
    page.let(weight, "the total weight")
    page.let(level, "the weighted mean of y")
    page.let(SST, "the weighted squared error of that mean")
    page.let(R2, "the share explained")
    reasons = "the fit is Ay from the mean, and A𝟏 is zero", "P𝟏 is 𝟏", "tr P is k, and the second term's trace is w/w"
    F, _ = _f_law(page, SST - SSE, Projection(P - ones * ones.T * inverse(V) / weight, k - 1, *reasons))
    test = page.equal(F, (R2 / (k - 1)) / ((1 - R2) / (n - k)), "divide above and below by SST")
    f_law = page.cite(SNEDECOR, Law(test.right, "F", (k - 1, n - k)), errors=normal, why="so this has the same law")
    beta_law, *moments = share_law(page, R2, normal)
    parts = [
        page.equal((k - 1) / 2 - 1, (k - 3) / 2, "the numerator of that law's mode"),
        page.equal((k - 1) / 2 + (n - k) / 2 - 2, (n - 5) / 2, "and its denominator"),
    ]
    mode = page.cite(BETA_MOMENTS, "If k > 3 and n > k + 2, its mode is (k − 3)/(n − 5).", premises=[beta_law, *parts])
    median = "Its median is the x at which the regularised incomplete beta function I(x; a, b) is ½."
    return page.conclude(R2, f_law, beta_law, *moments, mode, page.cite(BETA_MOMENTS, median, premises=[beta_law]))


@derivation(
    "One response of several",
    assuming=[sigma > 0, invertible(V), determinant(V) > 0],
    references=["mlr-glm"],
)
def one_of_several_responses(page: Page) -> Theorem:
    """The general linear model Y = XB + E has a column for each response. With one column, it is this chapter's model.

    Its errors have covariance V between rows and Σ between columns. With one column E is ε, and Σ is a number, σ².
    """
    between_columns, constant = sigma**2, n * log(2 * pi)
    as_matrix = constant + n * log(determinant(between_columns)) + log(determinant(V))
    L = page.let(
        "L", as_matrix + trace(inverse(between_columns) * weighted_squares(noise)), "−2 times the log-density of E"
    )
    as_vector = constant + log(determinant(sigma**2 * V)) + noise.T * inverse(sigma**2 * V) * noise
    page.then(
        constant + n * log(sigma**2) + log(determinant(V)) + weighted_squares(noise) / sigma**2,
        "a number is its own determinant and its own trace",
    )
    same = page.then(as_vector, "σ² multiplies each of the n rows of V, and divides its inverse")
    sentence = page.cite(NORMAL_DENSITIES, "So E has the density of N(0, σ²V).", premises=[same])
    return page.conclude(L, same, sentence)
