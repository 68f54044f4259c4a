"""Separation and Firth's adjustment.

What happens when a predictor tells the outcomes apart perfectly, and what can be done about it?
"""

from fractions import Fraction

from derivations.kernel import (
    Page,
    Theorem,
    derivation,
    determinant,
    diagonal,
    eq,
    inverse,
    log,
    named,
    symbol,
    total,
    trace,
)

from .devices import at_least_first_term, in_first_row
from .line import y
from .logistic import ell, logistic
from .logistic import eta as log_odds
from .matrix_form import X, k
from .newton import likelihood, p, t, v, w
from .projection import row_of_X

HALF = Fraction(1, 2)
s, m = symbol("s"), symbol("m")
margin = named("g", (2 * y - 1) * v)


@derivation(
    "Separated data have no maximum",
    assuming=[eq(y**2, y), margin >= 0, in_first_row(margin) > 0],
    example={"n": 3, "y": [1, 1, 0], "v": [1, 0, 0]},
)
def separated_data(page: Page) -> Theorem:
    """From any coefficients, the likelihood still rises in the separating direction. So the estimates run to infinity.

    Each y is 0 or 1, and some combination v of the predictors is never negative for an event, nor positive for a
    non-event. Rows may lie on the boundary, where v is zero, provided that one does not. Let that one come first.
    """
    page.let(margin, "how far row i is on its own side of the boundary")
    page.let(p, "the probability of row i, a distance t along that direction")
    miss = page.let("r", (y - p) ** 2 + p * (1 - p), "a positive number")
    page.then(y * (1 - p) + (1 - y) * p, "y² is y, so it is the probability of the outcome that did not happen")
    page.equal(likelihood.diff(t), total(v * (y - p)), "the slope of the log-likelihood")
    slope = page.then(total(margin * miss), "y − p is r for an event, and −r for a non-event")
    at_least_first_term(page, margin * miss)
    page.holds(in_first_row(margin * miss) > 0, "and the first is positive")
    page.holds(slope.right > 0, "so the sum is too")
    return page.conclude(page.holds(likelihood.diff(t) > 0, "so the slope is never zero"))


@derivation("Firth's estimate of one proportion", assuming=[m > 0, s >= 0, s <= m])
def firth_proportion(page: Page) -> Theorem:
    """Firth adds half the logarithm of the information to the log-likelihood. The information fades at the edges.

    For s events in m trials that adds half an event and half a non-event, so the estimate is finite even if s = 0.
    """
    p = page.let("p", logistic(log_odds), "the probability")
    plain = page.let(ell(s * log(p) + (m - s) * log(1 - p)), "the log-likelihood")
    page.equal(-plain.diff(log_odds, log_odds), m * p * (1 - p), "the information is its curvature")
    penalised = page.let("F", plain + log(m * p * (1 - p)) / 2, "the penalised log-likelihood")
    page.then((s + HALF) * log(p) + (m - s + HALF) * log(1 - p) + log(m) / 2, "split the logarithm")
    score = page.equal(penalised.diff(log_odds), s + HALF - (m + 1) * p, "events less expected events, as before")
    estimate = page.let("eta_hat", log((s + HALF) / (m - s + HALF)), "the log-odds with a half added to each count")
    chance = page.let("p_hat", logistic(estimate), "their probability")
    page.then((s + HALF) / (m + 1), "multiply above and below by s + ½")
    return page.conclude(score, estimate, page.equal(s + HALF - (m + 1) * chance, 0, "so the slope is zero there"))


W = named("W", diagonal(w))
J = named("J", X.T * W * X)


@derivation("Firth's adjusted score", assuming=[determinant(J) > 0])
def firth_score(page: Page) -> Theorem:
    """Each row gets h more trials, half of them events, where h is its leverage. The leverages add to k.

    The information is now the determinant of X′WX. As before, a step t moves row i's log-odds by t·vᵢ: for the score of
    a coefficient, take its column as v.
    """
    page.let(w, "the weight of row i")
    slope = page.equal(w.diff(t), w * (1 - 2 * p) * v, "its slope, by the product rule").right
    page.let(W, "the weights, down the diagonal of a matrix")
    page.let(J, "the information matrix")
    page.let(row_of_X, "row i of X, as a column; uᵢ is 1 in row i and 0 elsewhere")
    spread = row_of_X.T * inverse(J) * row_of_X
    h = page.let("h", w * spread, "the leverage of row i in the weighted fit")
    page.equal(total(h), trace(inverse(J) * X.T * W * X), "x′Ax is tr Axx′, and the sum of wxx′ is X′WX")
    whole = page.then(k, "J cancels its inverse, and leaves an identity with k rows")
    volume = page.let("L", log(determinant(J)), "the logarithm of the information")
    why = "the slope of log det J is the trace of J⁻¹ times the slope of J"
    page.equal(volume.diff(t), trace(inverse(J) * X.T * diagonal(slope) * X), why)
    page.then(total(h * (1 - 2 * p) * v), "write the trace as a sum over the rows, as above")
    penalised = page.let("F", likelihood + volume / 2, "the penalised log-likelihood")
    page.equal(penalised.diff(t), total(v * (y - p + h * (HALF - p))), "the slope of ℓ is Σv(y − p); join the sums")
    return page.conclude(whole, page.then(total(v * (y + h / 2 - (1 + h) * p)), "events less expected events again"))
