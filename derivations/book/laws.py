"""The laws behind the tests.

How large can t and F be by chance alone?
"""

from dataclasses import dataclass, replace

from derivations.kernel import (
    Errors,
    Independent,
    Law,
    Named,
    Page,
    Term,
    Theorem,
    above,
    beside,
    count,
    derivation,
    eq,
    inverse,
    invertible,
    matrix,
    n,
    named,
    ones,
    sqrt,
    squared_length,
    symbol,
    total,
    trace,
    vector,
)
from derivations.kernel.lemmas import BETA, CHI_SQUARED, INDEPENDENCE, NORMAL, SNEDECOR, STUDENT
from derivations.kernel.terms import ONE, ZERO
from derivations.kernel.theorem import Statement

from . import line, matrix_form, projection, sums_of_squares
from .devices import exceeds
from .line import SS_XX, beta0, beta1, x, x_bar
from .matrix_form import FULL_RANK, G, X, beta, k
from .probability import BETA_MOMENTS
from .projection import H0, INTERCEPT, NESTED, H, M, Z, c, k0
from .sampling import (
    SSE,
    coefficient_moments,
    epsilon,
    epsilon_bar,
    errors,
    estimate,
    intercept,
    noise,
    random,
    residuals,
    sigma,
    slope,
    unbiased_line,
    variances_of_a_line,
    vector_errors,
)

normal = Errors({noise: sigma**2}, normal=True)
s = named("s", random(projection.s.body))
TESTABLE = [FULL_RANK, sigma > 0, n > k, SSE > 0]
LINEAR = "it is linear in the errors, so it is normal"
APART = "they are jointly normal, and uncorrelated"


@dataclass(frozen=True)
class Projection:
    """The matrix that takes a sum of squares from the errors, and the reasons for what its law needs of it.

    Attributes:
        form: Why the sum of squares is made of the projected errors alone.
        idempotent: Why the matrix is its own square.
        trace: Why its trace is `df`.
    """

    matrix: Term
    df: Term
    form: str
    idempotent: str
    trace: str

    def show(self, page: Page) -> None:
        page.equal(self.matrix * self.matrix, self.matrix, self.idempotent)
        page.equal(trace(self.matrix), self.df, self.trace)


def _chi_squared(page: Page, squares: Term, P: Projection) -> Statement:
    page.equal(squares, noise.T * P.matrix * noise, P.form)
    page.equal(P.matrix.T, P.matrix, "a transpose reverses each product, and leaves it as it was")
    P.show(page)
    why = "ε/σ is standard normal, and the matrix is a symmetric projection"
    return page.cite(CHI_SQUARED, Law(squares / sigma**2, "chi2", (P.df,)), errors=normal, why=why)


def _t_law(page: Page, miss: Term, unscaled: Term, why: str, model: Errors = normal) -> Statement:
    """Show that a linear function of the errors, with variance σ² times `unscaled`, gives a t when s replaces σ."""
    page.recall(chi_squared_error)
    page.equal(model.mean(miss), 0, "β̂ is unbiased")
    page.equal(model.variance(miss), sigma**2 * unscaled, why)
    z = page.let("z", miss / (sigma * sqrt(unscaled)), "count the miss in true standard deviations")
    page.cite(NORMAL, Law(z, "N", (ZERO, ONE)), errors=model, why=LINEAR)
    page.equal(model.covariance(residuals, z), 0, "the residuals are Mε, z takes ε only as X′ε, and MX is zero")
    page.cite(INDEPENDENCE, Independent(z, SSE), errors=model, why="z and e are normal, and SSE is made of e")
    page.let(s, "σ is unknown, so estimate it")
    t = page.let("t", miss / (s * sqrt(unscaled)), "and put s in its place")
    page.then(z / sqrt(SSE / sigma**2 / (n - k)), "divide above and below by σ")
    why = "a standard normal over the root of an independent χ²'s mean square"
    return page.cite(STUDENT, Law(t.body, "t", (n - k,)), errors=model, why=why)


def f_ratio(page: Page, squares: Term, df: Term, error: Term, model: Errors) -> tuple[Named, Statement]:
    """Cite the law of the ratio of two mean squares, which have been shown to be independent χ²."""
    F = page.let("F", (squares / df) / (error / (n - k)), "the ratio of the mean squares")
    why = "σ² cancels from the ratio of the two independent χ²"
    return F, page.cite(SNEDECOR, Law(F, "F", (df, n - k)), errors=model, why=why)


def _f_law(page: Page, squares: Term, projection: Projection) -> tuple[Named, Statement]:
    """Show that a sum of squares is a χ² that is independent of SSE, so that their mean squares give an F."""
    page.recall(chi_squared_error)
    P = page.let("P", projection.matrix, "the matrix behind the numerator")
    _chi_squared(page, squares, replace(projection, matrix=P))
    page.equal(normal.covariance(P * noise, residuals), 0, "this is σ²PM; P takes ε only as X′ε, and X′M is zero")
    page.cite(INDEPENDENCE, Independent(squares, SSE), errors=normal, why="one is made of Pε, and the other of e")
    return f_ratio(page, squares, projection.df, SSE, normal)


@derivation("The estimates are normal", assuming=[FULL_RANK], references=["mlr-olsdist"])
def normal_estimates(page: Page) -> Theorem:
    """With independent normal errors, the coefficients, the fitted values and the residuals are all normal."""
    _, spread, _ = page.recall(coefficient_moments)
    laws = [page.cite(NORMAL, Law(estimate, "N", (beta, spread.right)), errors=normal, why=LINEAR)]
    for quantity, centre, P, why in (
        (random(matrix_form.y_hat), X * beta, H, "ŷ is Xβ + Hε"),
        (residuals, ZERO, M, "e is Mε"),
    ):
        page.equal(vector_errors.mean(quantity), centre, why)
        page.equal(vector_errors.variance(quantity), sigma**2 * P, "a projection times its transpose is itself")
        laws.append(page.cite(NORMAL, Law(quantity, "N", (centre, sigma**2 * P)), errors=normal, why=LINEAR))
    return page.conclude(*laws, page.cite(INDEPENDENCE, Independent(estimate, residuals), errors=normal, why=APART))


@derivation("SSE is a χ²", assuming=[FULL_RANK, sigma > 0, n > k])
def chi_squared_error(page: Page) -> Theorem:
    """With independent normal errors, SSE behaves as the sum of n − k squared errors."""
    reasons = "e is Mε, and M′M is M", "as was shown for the hat matrix", "tr I is n, and tr H is k"
    law = _chi_squared(page, SSE, Projection(M, n - k, *reasons))
    page.equal(normal.variance(SSE), 2 * sigma**4 * trace(M * M), "for normal errors, Var(ε′Aε) is 2σ⁴ tr AA")
    return page.conclude(law, page.then(2 * (n - k) * sigma**4, "MM is M"))


a = vector("a", k)
v = named("v", a.T * G * a)


@derivation("The t test", assuming=[*TESTABLE, v > 0])
def t_law(page: Page) -> Theorem:
    """With independent normal errors, an estimate's miss, counted in standard errors, follows Student's t.

    If the vector a picks out a coefficient that is truly zero, this is the t of the summary. Other vectors give a
    contrast, such as a difference of two coefficients, or the mean response at a point.
    """
    page.let(v, "the variance of a′β̂, in units of σ²")
    return page.conclude(v, _t_law(page, a.T * estimate - a.T * beta, v, "β̂ has covariance σ²(X′X)⁻¹"))


x0 = vector("x0", k)
h0 = named("h0", x0.T * G * x0)


@derivation("The prediction interval", assuming=TESTABLE)
def prediction_law(page: Page) -> Theorem:
    """With independent normal errors, the miss in predicting a new observation at x₀ follows the same law."""
    fresh = symbol("epsilon0")
    y0 = page.let("y0", x0.T * beta + fresh, "the new observation has an error of its own, ε₀")
    page.let(h0, "the variance of the prediction, in units of σ²")
    exceeds(page, h0, 0, squared_length(X * G * x0), "X′X cancels one of the inverses", "so it is not negative")
    both = Errors({noise: sigma**2, fresh: sigma**2}, normal=True)
    why = "the new error is uncorrelated with β̂, so their variances add"
    return page.conclude(h0, _t_law(page, y0 - x0.T * estimate, 1 + h0, why, both))


line_error, line_s = random(sums_of_squares.SSE), random(sums_of_squares.s)


@derivation(
    "The tests of a line",
    assuming=[SS_XX > 0, sigma > 0, n > 2, line_error > 0],
    references=["slr-olsdist", "slr-tint", "slr-tslo", "slr-fcomp"],
)
def laws_of_a_line(page: Page) -> Theorem:
    """With independent normal errors, these have n − 2 degrees of freedom. If β₁ is zero, the last is SSR/MSE."""
    e, model = random(line.e), Errors({epsilon: sigma**2}, normal=True)
    page.recall(unbiased_line)
    page.recall(variances_of_a_line)
    spread = (sigma**2 / SS_XX) * above(beside(total(x**2) / n, -x_bar), beside(-x_bar, 1))
    both = above(intercept, slope)
    joint = page.cite(NORMAL, Law(both, "N", (above(beta0, beta1), spread)), errors=model, why=LINEAR)
    page.equal(e, (epsilon - epsilon_bar) - (slope - beta1) * (x - x_bar), "put the model into the residual")
    with_slope = sigma**2 * (x - x_bar) / SS_XX - (x - x_bar) * errors.variance(slope)
    page.equal(
        errors.covariance(e, slope),
        with_slope,
        "εᵢ has the weight (xᵢ − x̄)/SS_XX in the slope, which is uncorrelated with ε̄",
    )
    page.then(0, "put in the slope's variance")
    page.equal(
        errors.covariance(e, epsilon_bar), 0, "both εᵢ and ε̄ have the covariance σ²/n with ε̄, and the slope has none"
    )
    page.equal(errors.covariance(e, intercept), 0, "the intercept varies only through ε̄ and the slope")
    why = "the estimates and the residuals are normal and uncorrelated, and SSE is made of the residuals"
    page.cite(INDEPENDENCE, Independent(both, line_error), errors=model, why=why)
    why = "as for any design, here with k = 2 columns"
    squares = page.cite(CHI_SQUARED, Law(line_error / sigma**2, "chi2", (n - 2,)), errors=model, why=why)
    t0 = (intercept - beta0) / (line_s * sqrt(1 / n + x_bar**2 / SS_XX))
    t1 = (slope - beta1) / (line_s / sqrt(SS_XX))
    F = (slope - beta1) ** 2 * SS_XX / line_s**2
    return page.conclude(
        joint,
        squares,
        page.cite(STUDENT, Law(t0, "t", (n - 2,)), errors=model, why="standardise the intercept, with s for σ"),
        page.cite(STUDENT, Law(t1, "t", (n - 2,)), errors=model, why="and the slope"),
        page.cite(
            SNEDECOR, Law(F, "F", (ONE, n - 2)), errors=model, why="square it: a standard normal's square is χ²(1)"
        ),
    )


gamma = vector("gamma", k0)


@derivation("The partial F test", assuming=[*NESTED, eq(beta, Z * gamma), k > k0, *TESTABLE])
def partial_f_law(page: Page) -> Theorem:
    """With independent normal errors, this is the law of F if the smaller model is true, so that β is Zγ.

    Z picks the smaller model's k₀ columns from X, and γ holds their coefficients.
    """
    gain = page.let("Q", random(projection.SSE0) - SSE, "the extra sum of squares")
    reasons = "Q is y′Py, and both models fit Xβ exactly", "HH₀ and H₀H are both H₀", "tr H is k, and tr H₀ is k₀"
    return page.conclude(gain, *_f_law(page, gain, Projection(H - H0, k - k0, *reasons)))


SSR, FLAT = random(projection.SSR), eq(beta, symbol("mu") * c)


@derivation("The overall F test", assuming=[*TESTABLE, INTERCEPT, FLAT, k > 1])
def overall_f_law(page: Page) -> Theorem:
    """With independent normal errors, this is the law of F if no predictor matters, so that every y has the mean μ.

    The combination c of the columns is the intercept's column of ones, so β = μc says just that.
    """
    reasons = "SSR is y′Py, and P turns Xβ = μ𝟏 into zero", "H𝟏 is 𝟏, and 𝟏′𝟏 is n", "tr H is k, and tr 𝟏𝟏′ is n"
    return page.conclude(*_f_law(page, SSR, Projection(H - ones * ones.T / n, k - 1, *reasons)))


@derivation("R² by chance alone", assuming=[*TESTABLE, INTERCEPT, FLAT, k > 1])
def chance_r_squared(page: Page) -> Theorem:
    """With independent normal errors and useless predictors, R² is still above zero.

    As before, β = μc gives every y the mean μ. Adjusted R² takes off just enough to average zero. As R² rises with F, a
    test of R² is the overall F test.
    """
    definition, _ = page.recall(overall_f_law)
    F, R2 = definition.left, random(projection.R2)
    exceeds(page, random(projection.SST), SSE, SSR, "the partition", "SSR is a squared length; so SST is not zero")
    page.equal(R2, SSR / (SSE + SSR), "so R² is a share of two sums of squares")
    page.then((k - 1) * F / (n - k + (k - 1) * F), "divide above and below by SSE/(n − k)")
    return page.conclude(*share_law(page, R2, normal))


def share_law(page: Page, R2: Term, model: Errors) -> list[Statement]:
    """Cite the beta law of R², and work out its mean and its variance."""
    why = "it is the share of the first of the two independent χ² in F"
    law = page.cite(BETA, Law(R2, "Beta", ((k - 1) / 2, (n - k) / 2)), errors=model, why=why)
    u, w = page.let("a", (k - 1) / 2, "its first parameter"), page.let("b", (n - k) / 2, "and its second")
    page.let("m", u / (u + w), "the mean of that law")
    mean = page.then((k - 1) / (n - 1), "the halves cancel")
    page.let("v", u * w / ((u + w) ** 2 * (u + w + 1)), "and its variance")
    variance = page.then(2 * (k - 1) * (n - k) / ((n - 1) ** 2 * (n + 1)), "a + b is (n − 1)/2")
    sentence = page.cite(BETA_MOMENTS, "R² has the mean m and the variance v.", premises=[law, mean, variance])
    return [law, mean, variance, sentence]


q = count("q")
C = matrix("C", q, k)
OF_CONTRASTS = (
    "the middle of the product is W, which cancels one of its inverses",
    "tr AB = tr BA turns it into the trace of W⁻¹W, an identity with q rows",
)


@derivation("The F test of several contrasts", assuming=[*TESTABLE, invertible(C * G * C.T)])
def contrasts_f_law(page: Page) -> Theorem:
    """With independent normal errors, q equations about β can be tested at once. Each is a row of C."""
    W = page.let("W", C * G * C.T, "the covariance of Cβ̂, in units of σ²")
    miss = C * estimate - C * beta
    distance = page.let("Q", miss.T * inverse(W) * miss, "how far Cβ̂ is from its true value, which the test supposes")
    P = Projection(X * G * C.T * inverse(W) * C * G * X.T, q, "β̂ − β is (X′X)⁻¹X′ε", *OF_CONTRASTS)
    return page.conclude(W, distance, *_f_law(page, distance, P))
