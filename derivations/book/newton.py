"""Fitting a logistic regression.

No formula gives the coefficients. How are they found, and why is there only one answer?
"""

from derivations.kernel import (
    OTHER_ROW,
    ROW,
    Page,
    Term,
    Theorem,
    column,
    derivation,
    diagonal,
    eq,
    inverse,
    invertible,
    kronecker,
    log,
    named,
    nonzero,
    other,
    sqrt,
    squared_length,
    stack,
    symbol,
    total,
    vector,
)

from .devices import FIRST, SECOND, at_least_first_term, in_first_row, in_row
from .line import beta0, beta1, x, y
from .logistic import bernoulli, ell, logistic
from .matrix_form import X, beta, k

# With any number of predictors, η is Xβ. A step t in the direction d moves row i's η by t·vᵢ, where v is Xd.
eta, v, t, d = column("eta"), column("v"), symbol("t"), vector("d", k)
moves = named("v", stack(v))
DIRECTION = eq(X * d, moves)
p = named("p", logistic(eta + t * v))
w = named("w", p * (1 - p))
likelihood = ell(total(bernoulli(y, p)))


@derivation("The score of a logistic line")
def logistic_line_score(page: Page) -> Theorem:
    """At the maximum both slopes are zero. These are the normal equations again, with y − p as the residual.

    The first says that the model expects as many events as there were. But p is not linear in the coefficients, so no
    formula solves them.
    """
    line = page.let("eta", beta0 + beta1 * x, "the log-odds of row i")
    p = page.let("p", logistic(line), "its probability")
    whole = page.let(ell(total(bernoulli(y, p))), "the rows are independent, so their log-likelihoods add")
    page.equal(whole.diff(beta0), total((y - p) * line.diff(beta0)), "the chain rule: a row's slope in η is y − p")
    level = page.then(total(y - p), "η rises by 1 with β₀")
    page.equal(whole.diff(beta1), total((y - p) * line.diff(beta1)), "the chain rule again")
    return page.conclude(level, page.then(total(x * (y - p)), "η rises by x with β₁"))


apart = in_first_row(x) - in_row(x, SECOND)


@derivation("The Hessian of a logistic line", assuming=[nonzero(apart)])
def logistic_line_hessian(page: Page) -> Theorem:
    """The curvatures hold no y. Their determinant is positive as soon as two values of x differ: there is no saddle.

    The order of the rows does not matter, so let those two come first.
    """
    p = page.let("p", logistic(beta0 + beta1 * x), "the probability of row i")
    w = page.let("w", p * (1 - p), "its weight, which is the slope of p in η")
    whole = ell(total(bernoulli(y, p)))
    level = page.equal(whole.diff(beta0, beta0), -total(w), "differentiate Σ(y − p) by β₀")
    mixed = page.equal(whole.diff(beta0, beta1), -total(w * x), "by β₁ instead: the chain rule brings out x")
    tilt = page.equal(whole.diff(beta1, beta1), -total(w * x**2), "differentiate Σx(y − p) by β₁")
    determinant = page.let("D", total(w) * total(w * x**2) - total(w * x) ** 2, "the determinant of these curvatures")

    def over_pairs(term: Term) -> Term:
        return total(w * other(w) * term, ROW, OTHER_ROW)

    page.then(over_pairs(x**2 - x * other(x)), "a product of two sums is a sum over pairs of rows")
    page.then(over_pairs((x - other(x)) ** 2) / 2, "average it with the same sum with i and j swapped")
    one = in_first_row(w) * in_row(w, SECOND) * apart**2 / 2
    first, second = kronecker(ROW, FIRST), kronecker(OTHER_ROW, SECOND)
    rest = over_pairs((first * (1 - second) + (1 - first)) * (x - other(x)) ** 2) / 2
    page.at_least(determinant, one, gap=rest, why="keep one pair: weights are positive, so no other term is negative")
    page.holds(one > 0, "the values of x in that pair differ")
    positive = page.holds(determinant > 0, "so the determinant is positive")
    return page.conclude(level, mixed, tilt, positive)


@derivation("The score and the Hessian with any predictors", assuming=[DIRECTION])
def logistic_score_and_hessian(page: Page) -> Theorem:
    """The gradient is U = X′(y − p), and the Hessian is −X′WX. The log-likelihood bends down in every direction.

    Start from any coefficients β, with log-odds η = Xβ, and go a distance t in any direction d. Row i's log-odds move
    by t·vᵢ, where v = Xd. The slope in every direction gives the gradient, and the curvature gives the Hessian.
    """
    page.let(p, "the probability of row i, at β + t·d")
    page.let(likelihood, "the log-likelihood there")
    residuals = named("y", stack(y)) - named("p", stack(p))
    score = page.let("U", X.T * residuals, "y and p are columns here; U has an entry for each coefficient")
    page.equal(likelihood.diff(t), total(v * (y - p)), "the chain rule: a row's slope in η is y − p")
    page.then(moves.T * residuals, "a sum of products is a row times a column")
    slope = page.then(d.T * score, "v′ is d′X′")
    page.let(w, "the weight of row i")
    W = page.let("W", diagonal(w), "the weights, down the diagonal of a matrix")
    page.equal(likelihood.diff(t, t), -total(w * v**2), "differentiate again: the slope of p in t is w·v")
    page.then(-moves.T * W * moves, "W multiplies each row of v by its weight")
    curvature = page.then(-d.T * X.T * W * X * d, "v is Xd")
    concave = page.at_least(0, likelihood.diff(t, t), gap=total(w * v**2), why="weights are positive: ℓ is concave")
    return page.conclude(slope, curvature, concave)


@derivation("A zero score is the highest point", example={"n": 2, "eta": [0, 0], "y": [0, 1], "v": [1, 1]})
def logistic_global_maximum(page: Page) -> Theorem:
    """The log-likelihood lies below each of its tangents. Where the tangent is level, no coefficients do better.

    Here v is the change in each row's log-odds, so Σv(y − p) is the step times the score.
    """
    p = page.let("p", logistic(eta), "the probability of row i at the start")
    q = page.let("q", logistic(eta + v), "and after any step")
    before = named("ell0", total(bernoulli(y, p)), latex=r"\ell_{0}", text="ℓ₀")
    after = named("ell1", total(bernoulli(y, q)), latex=r"\ell_{1}", text="ℓ₁")
    page.let(before, "the log-likelihood at the start")
    page.let(after, "and after the step")
    a = page.let("a", q / p, "the change in the chance of an event")
    b = page.let("b", (1 - q) / (1 - p), "and in the chance of none")
    page.equal(log(a) - log(b), v, "this is the change in the log-odds")
    page.equal(after - before, total(y * log(a) + (1 - y) * log(b)), "subtract row by row")
    tangent, rest = total(v * (y - p)), p * log(a) + (1 - p) * log(b)
    page.then(tangent + total(rest), "write each y as (y − p) + p")
    page.equal(p * (a - 1) + (1 - p) * (b - 1), 0, "p·a + (1 − p)b is q + (1 − q)")
    gap = total(p * (a - 1 - log(a)) + (1 - p) * (b - 1 - log(b)))
    page.equal(before + tangent - after, gap, "this is minus the second sum: add that zero to each of its terms")
    below = page.at_least(before + tangent, after, gap=gap, why="log z is never above z − 1, so no term is negative")
    with page.supposing(eq(tangent, 0), why="if the score is zero at the start"):
        page.holds(before >= after, "then no step gains anything")
    return page.conclude(below)


@derivation("There is only one highest point", assuming=[nonzero(in_first_row(v))])
def logistic_unique_maximum(page: Page) -> Theorem:
    """After any step that moves some row, the log-likelihood is strictly below its tangent. Let that row come first.

    If X′X is invertible, every step moves some row. So if the score is zero, all other coefficients do strictly worse.
    """
    p = page.let("p", logistic(eta), "the probability of row i at the start")
    q = page.let("q", logistic(eta + v), "and after the step, which moves its log-odds by v")
    before = page.let(named("ell0", total(bernoulli(y, p)), latex=r"\ell_{0}", text="ℓ₀"), "the log-likelihoods")
    after = page.let(named("ell1", total(bernoulli(y, q)), latex=r"\ell_{1}", text="ℓ₁"), "before and after")
    a = page.let("a", q / p, "the change in the chance of an event")
    b = page.let("b", (1 - q) / (1 - p), "and in the chance of none")
    shortfall = page.let("g", p * (a - 1 - log(a)) + (1 - p) * (b - 1 - log(b)), "row i's shortfall from the tangent")
    tangent = total(v * (y - p))
    page.equal(before + tangent - after, total(shortfall), "as in the last theorem")
    at_least_first_term(page, shortfall, "log z is never above z − 1, so no shortfall is negative")
    rest = 2 * p * (sqrt(a) - 1 - log(sqrt(a))) + (1 - p) * (b - 1 - log(b))
    square = p * (a - 1) ** 2 / (sqrt(a) + 1) ** 2
    page.equal(shortfall, rest + square, "write log a as 2 log √a; the last term is p(√a − 1)²")
    page.at_least(in_first_row(shortfall), in_first_row(square), gap=in_first_row(rest), why="the rest is not negative")
    page.holds(in_first_row(square) > 0, "row 1 has moved, so a is not 1 there")
    page.holds(in_first_row(shortfall) > 0, "so its shortfall is positive")
    page.holds(total(shortfall) > 0, "and so is the sum")
    return page.conclude(page.holds(before + tangent > after, "which is the distance below the tangent"))


# Any generalised linear model: each row has a score u and a weight.
u, weight = column("u"), column("w")
W = named("W", diagonal(weight))
information = X.T * W * X


@derivation("Newton's step is weighted least squares", assuming=[weight > 0, invertible(information)])
def newton_is_least_squares(page: Page) -> Theorem:
    """Each iteration regresses a working response z on X, with weights w. So one routine fits every model.

    For the logit a row's score u is y − p and its weight is p(1 − p), both at the current β.
    """
    page.let(W, "the weights, so that the Hessian is −X′WX")
    U = page.let("U", X.T * named("u", stack(u)), "the gradient, from the column of scores")
    Q = page.let("Q", d.T * U - d.T * information * d / 2, "the gain from a step d, to second order")
    page.gradient(Q, d, U - information * d, "differentiate by d")
    step = page.let("s", inverse(information) * U, "Newton's step makes that zero")
    root = page.let("R", diagonal(sqrt(weight)), "the roots of the weights, so that R′R = W")
    gap = squared_length(root * X * (d - step)) / 2
    page.equal(Q, Q.subs({d: step}) - gap, "complete the square")
    page.at_least(Q.subs({d: step}), Q, gap=gap, why="so no other step promises more")

    z = page.let("z", X * beta + stack(u / weight), "the working response: η, plus the residual in units of η")
    page.equal(X.T * W * z, information * beta + U, "the weights cancel in the second term")
    new = page.equal(beta + step, inverse(information) * X.T * W * z, "multiply by the inverse of X′WX")
    b = vector("b", k)
    D = page.let("D", squared_length(root * (z - X * b)), "the weighted squared error of z, for coefficients b")
    gap = squared_length(root * X * (b - beta - step))
    page.equal(D, D.subs({b: beta + step}) + gap, "complete the square")
    return page.conclude(new, page.minimum(D, at={b: beta + step}, gap=gap, why="so β + s is its least-squares fit"))
