"""Common mistakes.

Each of these looks right at a glance. How small an example will show that it is not?
"""

from derivations.kernel import Page, Theorem, as_term, count, derivation, eq, exp, n, named, symbol, total
from derivations.kernel.terms import ZERO

from . import sampling, sums_of_squares
from .devices import evaluated, exceeds
from .line import SS_XX, SS_XY, SS_YY, D, b0, b1, beta0, beta1, x, x_bar, y
from .matrix_form import FULL_RANK, k
from .odds import RISKS, exposed, odds_ratio, risk_ratio, unexposed

# Any fit with an intercept and p predictors.
p, SSE, SST = count("p"), symbol("SSE"), symbol("SST")
ANY_FIT = [SSE > 0, SST > 0, SSE < SST, n > 1, n > p + 1]
A_TABLE = {"n": 5, "p": 2, "SSE": 5, "SST": 20}
ONE_POINT = {"n": 1, "x": [1], "y": [0], "beta0": 0, "beta1": 1}
R2 = named("R2", 1 - SSE / SST, latex="R^{2}", text="R²")
adjusted = named("R2_adj", 1 - (SSE / (n - p - 1)) / (SST / (n - 1)), latex=r"R^{2}_{\mathrm{adj}}", text="R²_adj")


@derivation("A minimum is not where the derivative is smallest")
def smallest_derivative(page: Page) -> Theorem:
    """Look for a zero derivative, and then check that the point really is the lowest.

    Each step to the left makes the derivative of f = u² smaller, but past zero it makes f itself larger.
    """
    u = symbol("u")
    f = page.let("f", u**2, "the simplest squared error")
    page.equal(f.diff(u), 2 * u, "its derivative has no smallest value")
    wrong = page.refute(evaluated(f, {u: u - 1}) <= f, "a step to the left always lowers the derivative, but not f")
    flat = page.solves([f.diff(u)], {u: ZERO}, "set the derivative to zero instead")
    right = exceeds(page, f, f.subs(flat), u**2, "and check what any other point adds", "it is a square")
    page.equal((u**3).diff(u), 3 * u**2, "the check is needed: the derivative of u³ is zero at zero too")
    page.refute(u**3 >= 0, "but u³ is not lowest there", example={"u": -1})
    return page.conclude(wrong, right)


@derivation("The chain rule gives only one minus sign")
def doubled_minus(page: Page) -> Theorem:
    """The chain rule brings out −x once. Writing both −2 and −x counts its sign twice.

    Setting the derivative to zero hides the slip, but gradient descent would climb.
    """
    miss = y - beta0 - beta1 * x
    page.let(D, "the squared error of a line")
    wrong = page.refute(eq(D.diff(beta1), -2 * total(miss * -x)), "both −2 and −x", example=ONE_POINT)
    page.equal(D.diff(beta1), total(2 * miss * -x), "the square gives +2, and the inside gives −x")
    return page.conclude(wrong, page.then(-2 * total(x * miss), "move that one minus sign outside"))


@derivation("An intercept needs a column of ones", assuming=[SS_XX > 0, total(x**2) > 0])
def missing_intercept(page: Page) -> Theorem:
    """(X′X)⁻¹X′y has an intercept only if X has a column of ones. With x alone it is Σxy/Σx², a line through zero."""
    through_zero = total(x * y) / total(x**2)
    wrong = page.refute(eq(through_zero, b1), "the formula with x as the only column")
    page.equal(total(x * y), b0 * n * x_bar + b1 * total(x**2), "the second normal equation")
    right = page.equal(
        through_zero, b1 + b0 * n * x_bar / total(x**2), "so the slope has to do the intercept's work too"
    )
    return page.conclude(wrong, right)


@derivation("SSE/SST is not R²", assuming=[SS_XX > 0, SS_YY > 0])
def unexplained_share(page: Page) -> Theorem:
    """SSE/SST is the share that the fit does not explain. R² is the rest."""
    share, left = sums_of_squares.R2, sums_of_squares.SSE / sums_of_squares.SST
    page.let(share, "the share explained")
    wrong = page.refute(eq(share, left), "the “1 −” has been lost")
    return page.conclude(wrong, page.equal(share, 1 - left, "SSR is SST − SSE"))


@derivation("R² need not grow", assuming=[SS_XX > 0, SS_YY > 0])
def r_squared_can_stall(page: Page) -> Theorem:
    """A new predictor never lowers R², but leaves it as it was if it is uncorrelated with the residuals.

    Here x joins a model with an intercept alone, whose R² is zero.
    """
    share = sums_of_squares.R2
    wrong = page.refute(share > 0, "x need not help at all", example={"n": 3, "x": [1, 2, 3], "y": [0, 1, 0]})
    formula = page.equal(share, SS_XY**2 / (SS_XX * SS_YY), "R² is the squared correlation")
    return page.conclude(wrong, page.at_least(share, 0, gap=formula.right, why="a square can be zero, but no less"))


@derivation("Adjusted R² needs its brackets", assuming=ANY_FIT)
def missing_brackets(page: Page) -> Theorem:
    """SSE/n − p − 1 divides by n and then subtracts. The degrees of freedom need brackets."""
    page.let(adjusted, "with p predictors, each sum of squares is divided by the whole of its degrees of freedom")
    wrong = page.refute(eq(adjusted, 1 - (SSE / n - p - 1) / (SST / n - 1)), "no brackets", example=A_TABLE)
    return page.conclude(wrong, adjusted)


@derivation("Adjusted R² has n − 1 on top", assuming=ANY_FIT)
def inverted_factor(page: Page) -> Theorem:
    """The adjustment is a charge, so it must enlarge the share left over. Upside down, it rewards each predictor."""
    page.let(adjusted, "with p predictors")
    inverted = 1 - ((n - p - 1) / (n - 1)) * (SSE / SST)
    wrong = page.refute(eq(adjusted, inverted), "dividing by a fraction turns it over", example=A_TABLE)
    page.let(R2, "the unadjusted share")
    gap = (p / (n - 1)) * (SSE / SST)
    exceeds(page, inverted, R2, gap, "(n − p − 1)/(n − 1) is 1 − p/(n − 1)", "so this version is never below R²")
    return page.conclude(wrong, page.equal(adjusted, 1 - ((n - 1) / (n - p - 1)) * (SSE / SST), "n − 1 goes on top"))


@derivation("The intercept costs a degree of freedom", assuming=[FULL_RANK, eq(k, p + 1), n > k, sampling.sigma > 0])
def uncounted_intercept(page: Page) -> Theorem:
    """With p predictors there are k = p + 1 coefficients, and n − p − 1 degrees of freedom, not n − p.

    Books that write n − p count the intercept among the p. Mixing the two habits makes s, and each p-value, too small.
    """
    expected, variance = sampling.vector_errors.mean, sampling.sigma**2
    a_line = {"n": 3, "k": 2, "p": 1, "X": [[1, 0], [1, 1], [1, 2]]}
    too_small = expected(sampling.SSE / (n - p))
    wrong = page.refute(eq(too_small, variance), "one degree of freedom too many", example=a_line)
    page.equal(expected(sampling.SSE), variance * (n - k), "each coefficient takes one, the intercept too")
    return page.conclude(wrong, page.equal(expected(sampling.SSE / (n - p - 1)), variance, "k is p + 1"))


@derivation("An odds ratio is not a risk ratio", assuming=RISKS)
def odds_as_risk(page: Page) -> Theorem:
    """“Five times the odds” is not “five times as likely”. Here p₀ and p₁ are the risks without and with exposure."""
    page.let(risk_ratio, "the ratio of the risks")
    page.let(odds_ratio, "the ratio of the odds, which is what exp(β₁) gives")
    wrong = page.refute(eq(risk_ratio, odds_ratio), "they differ whenever the two risks do")
    converted = odds_ratio / (1 - unexposed + unexposed * odds_ratio)
    return page.conclude(wrong, page.equal(risk_ratio, converted, "to convert, you need the baseline risk"))


@derivation("Rare in one group is not enough", assuming=RISKS)
def rare_in_one_group(page: Page) -> Theorem:
    """The odds ratio is near the risk ratio if the outcome is rare in both groups.

    If it is rare only among the unexposed, the two need not be even within a factor of 2.
    """
    wrong = page.refute(
        odds_ratio <= 2 * risk_ratio, "let p₀ be one in a thousand", example={"p0": "1/1000", "p1": "7/10"}
    )
    factor = (1 - unexposed) / (1 - exposed)
    return page.conclude(wrong, page.equal(odds_ratio, risk_ratio * factor, "a small p₀ settles only the numerator"))


@derivation("exp(3.72) is not 42")
def mismatched_exponential(page: Page) -> Theorem:
    """A coefficient of 3.72 is an odds ratio of 41, not 42.

    An error d in a coefficient multiplies its odds ratio by exp(d), so work from the unrounded coefficient.
    """
    printed, slip = named("b", as_term(372) / 100, latex="3.72", text="3.72"), symbol("d")
    wrong = page.refute(eq(exp(printed), 42), "work it out")
    right = page.equal(exp(printed + slip), exp(printed) * exp(slip), "an error of 0.01 becomes one of about 1%")
    halfway = named("h", as_term(3725) / 1000, latex="3.725", text="3.725")
    page.refute(exp(halfway) >= 42, "rounding is no excuse: try the edge of what rounds to 3.72")
    return page.conclude(wrong, right)
