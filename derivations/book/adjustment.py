"""Holding the other predictors fixed.

What does one coefficient mean when there are others, and what happens to them when it is added or dropped?
"""

from derivations.kernel import (
    Errors,
    Page,
    Theorem,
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
    vector,
)

from .devices import exceeds
from .matrix_form import FULL_RANK, SSE, G, X, b, beta, e, k, last_unit_vector, y
from .projection import INTERCEPT, M, s

q = count("q")
Z = matrix("Z", n, q)  # more columns
z = vector("z", n)  # one more column
z_left = named("z_tilde", M * z)
gamma_hat = named("gamma_hat", z_left.T * y / squared_length(z_left))
NEW_COLUMN = [FULL_RANK, squared_length(z_left) > 0]

sigma, epsilon, gamma = symbol("sigma"), vector("epsilon", n), vector("gamma", q)
errors = Errors({epsilon: sigma**2})


@derivation("Frisch–Waugh–Lovell", assuming=[FULL_RANK, invertible(Z.T * M * Z)])
def frisch_waugh_lovell(page: Page) -> Theorem:
    """To find the coefficients of Z in a model that also holds X, remove X from both Z and y, and fit what is left.

    That is all that “holding X fixed” means. An added-variable plot shows the two sets of residuals.
    """
    Z_left = page.let("Z_tilde", M * Z, "what X cannot explain of each column of Z")
    added = page.let("gamma_hat", inverse(Z_left.T * Z_left) * Z_left.T * e, "fit the residuals of y to those of Z")
    page.then(inverse(Z.T * M * Z) * Z.T * M * y, "M′M is M")
    kept = page.let("beta_tilde", G * X.T * (y - Z * added), "then fit X to what Z leaves")
    left = y - X * kept - Z * added
    same = page.equal(left, e - Z_left * added, "put in β̃: the whole model has the residuals of the short fit")
    page.equal(X.T * left, 0, "both terms on the right start with M, and X′M is zero")
    page.equal(Z.T * left, 0, "as Z′M is Z̃′, these are the short fit's normal equations")
    loss = page.let("D", squared_length(y - X * beta - Z * gamma), "the squared error of any β for X and γ for Z")
    gap = squared_length(X * (beta - kept) + Z * (gamma - added))
    page.equal(
        loss,
        loss.subs({beta: kept, gamma: added}) + gap,
        "add and subtract this fit: by those two lines there is no cross term",
    )
    smallest = page.minimum(
        loss, at={beta: kept, gamma: added}, gap=gap, why="any other coefficients add a squared length"
    )
    return page.conclude(Z_left, added, kept, same, smallest)


@derivation("Omitted-variable bias", assuming=[FULL_RANK])
def omitted_variable_bias(page: Page) -> Theorem:
    """If y = Xβ + Zγ + ε but Z is left out, X takes the credit for whatever part of Z it can imitate.

    There is no bias if Z has no effect, or if it is at right angles to X. Randomising X makes that so on average.
    """
    short = page.let("beta_hat", G * X.T * (X * beta + Z * gamma + epsilon), "fit X alone to the true y")
    A = named("A", G * X.T * Z)
    page.then(beta + G * X.T * Z * gamma + G * X.T * epsilon, "multiply out")
    page.let(A, "the coefficients of each column of Z on X")
    return page.conclude(A, page.equal(errors.mean(short), beta + A * gamma, "the errors have mean zero"))


@derivation("The variance inflation factor", assuming=[*NEW_COLUMN, INTERCEPT])
def variance_inflation(page: Page) -> Theorem:
    """The better the other predictors can imitate z, the less is left to estimate its coefficient from.

    The model has an intercept: some combination c of the columns of X is all ones.
    """
    page.let(z_left, "what the other predictors cannot explain of z")
    z_bar = page.let("z_bar", ones.T * z / n, "the mean of z")
    spread = page.let("SS_ZZ", squared_length(z - z_bar * ones), "how much z varies")
    explained = squared_length(z - z_left - z_bar * ones)
    page.then(squared_length(z_left) + explained, "SST = SSE + SSR, with z as the response")
    page.at_least(spread, squared_length(z_left), gap=explained, why="a squared length is not negative")
    share = named("R2_z", 1 - squared_length(z_left) / spread, latex="R_{z}^{2}", text="R²_z")
    page.let(share, "the R² of z on the other predictors")
    VIF = page.let("VIF", 1 / (1 - share), "the variance inflation factor")
    estimate = page.let(
        "gamma_hat",
        gamma_hat.body.subs({y: X * beta + symbol("gamma") * z + epsilon}),
        "the estimate of z's coefficient γ, by Frisch–Waugh–Lovell",
    )
    page.then(symbol("gamma") + z_left.T * epsilon / squared_length(z_left), "z̃′X is zero, and z̃′z is ‖z̃‖²")
    page.equal(errors.variance(estimate), sigma**2 / squared_length(z_left), "the variance of a′ε is σ²‖a‖²")
    inflated = page.then((sigma**2 / spread) * VIF, "VIF is SS_ZZ/‖z̃‖²; with z alone, the variance is σ²/SS_ZZ")
    gap = explained / squared_length(z_left)
    never_less = exceeds(page, VIF, 1, gap, "divide the parts of SS_ZZ by ‖z̃‖²", "so the others can only add to it")
    return page.conclude(VIF, inflated, never_less)


@derivation("Adding one column", assuming=NEW_COLUMN)
def add_one(page: Page) -> Theorem:
    """A forward step can score each candidate z from the present fit's residuals, without fitting again."""
    page.let(z_left, "what the present model cannot explain of z")
    page.let(gamma_hat, "its coefficient, by Frisch–Waugh–Lovell")
    moved = page.let("beta_tilde", b - G * X.T * z * gamma_hat, "the other coefficients make room for it")
    left = y - X * moved - z * gamma_hat
    page.equal(left, e - z_left * gamma_hat, "the new residuals, from the old")
    page.equal(X.T * left, 0, "X′e and X′z̃ are zero")
    page.equal(z.T * left, 0, "z′e is z̃′y, and z′z̃ is ‖z̃‖². These are the normal equations, so the fit is the best")
    after = page.let(named("SSE_z", squared_length(left)), "its squared error")
    page.then(SSE - 2 * gamma_hat * (z.T * e) + gamma_hat**2 * squared_length(z_left), "multiply out; z̃′e is z′e")
    smaller = page.then(SSE - (z.T * e) ** 2 / squared_length(z_left), "γ̂ is z′e/‖z̃‖²")
    return page.conclude(gamma_hat, moved, after, smaller)


u = vector("u", k, sample=last_unit_vector)  # 1 at coefficient j, 0 elsewhere
b_j, v_j = named("beta_j_hat", u.T * b), named("v_j", u.T * G * u)


@derivation("The diagonal of the inverse of X′X", assuming=[FULL_RANK, eq(u.T * u, 1), v_j > 0])
def inverse_diagonal(page: Page) -> Theorem:
    """Coefficient j has the variance σ²/(SSTⱼ(1 − R²ⱼ)), where R²ⱼ is that of its column on all the other columns.

    The vector u is 1 at j and 0 elsewhere, and β* stands for any coefficients that give column j itself no weight.
    """
    page.let(v_j, "entry j of the diagonal")
    x_j = page.let("x_j", X * u, "column j")
    rival = named("beta", beta - u * (u.T * beta), latex=r"\beta_{*}", text="β*")
    page.let(rival, "as β varies, this takes every value whose entry j is zero")
    best = page.let("c", u - G * u / v_j, "one such value")
    spared = page.equal(u.T * best, 0, "as its entry j is 1 − vⱼ/vⱼ")
    left = page.let("SSE_j", squared_length(x_j - X * best), "its squared error in fitting column j")
    page.then(squared_length(X * G * u) / v_j**2, "the columns' own parts cancel")
    page.then(1 / v_j, "the squared length is vⱼ")
    error, gap = squared_length(x_j - X * rival), squared_length(X * (rival - best))
    page.equal(error, left + gap, "its residuals are at right angles to the other columns, so there is no cross term")
    smallest = page.at_least(error, left, gap=gap, why="so c is the least-squares fit of column j on the others")
    spread = page.let("SST_j", squared_length(x_j - (ones.T * x_j / n) * ones), "how much column j varies")
    share = page.let(named("R2_j", 1 - left / spread, latex="R_{j}^{2}", text="R²ⱼ"), "the share that they explain")
    return page.conclude(spared, smallest, share, page.equal(v_j, 1 / (spread * (1 - share)), "SSEⱼ is 1/vⱼ"))


@derivation("Dropping one column", assuming=[FULL_RANK, v_j > 0, n > k, SSE > 0])
def drop_one(page: Page) -> Theorem:
    """A backward step can score each coefficient from the present fit. The vector u picks out coefficient j.

    So the F test for dropping a column is the t test that the summary prints for it.
    """
    page.let(b_j, "the coefficient to drop")
    page.let(v_j, "its entry on the diagonal of the inverse")
    moved = page.let("beta_tilde", b - G * u * (b_j / v_j), "move β̂ until that coefficient is zero")
    page.equal(u.T * moved, 0, "u′(X′X)⁻¹u is vⱼ, so β̂ⱼ cancels")
    without = page.let(named("SSE_j", squared_length(y - X * moved)), "the squared error there")
    page.then(SSE + squared_length(X * G * u) * (b_j / v_j) ** 2, "X′e is zero, so there is no cross term")
    cost = page.then(SSE + b_j**2 / v_j, "the squared length is vⱼ")
    other = named("beta", beta - G * u * (u.T * beta / v_j), latex=r"\beta_{*}", text="β*")
    page.let(other, "as β varies, this takes every value whose coefficient j is zero")
    how = "X′ turns the residuals of β̃ into a multiple of u, and u′(β* − β̃) is zero: there is no cross term"
    gap = squared_length(X * (other - moved))
    exceeds(page, squared_length(y - X * other), without, gap, how, "so none of them does better")
    t = page.let("t_j", b_j / (s * sqrt(v_j)), "the coefficient, in standard errors")
    return page.conclude(moved, cost, page.equal((without - SSE) / s**2, t**2, "the partial F statistic is its square"))
