"""Choices.

A voter picks one of several parties, which have no order. What takes the place of the logistic function?
"""

from derivations.kernel import (
    Index,
    Page,
    Theorem,
    column,
    count,
    derivation,
    eq,
    exp,
    kronecker,
    log,
    named,
    reindex,
    symbol,
    total,
)

from .logistic import bernoulli, ell, logistic

K = count("K")
LEVEL = Index("k", K)
OTHER = Index("l", K, original=LEVEL)

# For one row: each outcome's linear predictor, and 1 for the outcome that happened.
eta, y = column("eta", LEVEL), column("y", LEVEL)
S = named("S", total(exp(eta), LEVEL))
p = named("p", exp(eta) / S)
q = reindex(p, LEVEL, OTHER)
row = ell(total(y * eta, LEVEL) - log(S))
ONE_OUTCOME = eq(total(y, LEVEL), 1)


@derivation("The multinomial logit's probabilities")
def softmax(page: Page) -> Theorem:
    """Each of K outcomes has its own η. Only their differences count, so the first is fixed at 0: the baseline.

    A coefficient is then the logarithm of an odds ratio, for its outcome against the baseline.
    """
    page.let(S, "add the exponentials")
    page.let(p, "each outcome's probability is its share")
    whole = page.equal(total(p, LEVEL), 1, "the shares add to 1")
    odds = page.equal(p / q, exp(eta - reindex(eta, LEVEL, OTHER)), "in the odds of one against another, S cancels")
    c = symbol("c")
    shift = page.equal(exp(eta - c) / total(exp(eta - c), LEVEL), p, "a constant c taken from every η cancels too")
    log_total = named("log_total", log(S))
    page.function(
        "multinomial_probability",
        "An outcome's probability, from its η and the logarithm of the sum of every exp(η).",
        {"eta": eta, "log_total": log_total},
        exp(eta - log_total),
        equals=p,
    )
    return page.conclude(p, whole, odds, shift)


@derivation("The multinomial logit's score and Hessian", assuming=[ONE_OUTCOME])
def multinomial_score_and_hessian(page: Page) -> Theorem:
    """The score is again what happened less what was expected. Each pair of outcomes adds a square to the curvature.

    So the log-likelihood is concave. For the coefficients, multiply the score by the row's x, and the Hessian by xx′.
    """
    page.equal(
        total(y * log(p), LEVEL), row.body, "the log of the probability of what happened; the K values of y add to 1"
    )
    page.let(row, "this is the row's log-likelihood")
    score = page.equal(row.diff(eta), y - p, "the slope of log S is p")
    second = row.diff(eta, reindex(eta, LEVEL, OTHER))
    hessian = page.equal(second, p * q - kronecker(LEVEL, OTHER) * p, "the quotient rule")
    v = column("v", LEVEL)
    u = reindex(v, LEVEL, OTHER)
    bend = page.let(
        "Q", total((kronecker(LEVEL, OTHER) * p - p * q) * v * u, LEVEL, OTHER), "the curvature along any v"
    )
    page.then(total(p * v**2, LEVEL) - total(p * v, LEVEL) ** 2, "this is the variance of v under p")
    pairs = total(p * q * (v - u) ** 2, LEVEL, OTHER) / 2
    by_pairs = page.then(pairs, "a variance is half the mean squared difference of two draws")
    concave = page.at_least(bend, 0, gap=pairs, why="no term is negative")
    two = Index.at(K, 0), Index.at(K, 1)
    one, another = (reindex(p, LEVEL, place) for place in two)
    page.function(
        "multinomial_pair_weight",
        "The weight of the squared difference between two outcomes' η, in a row's information.",
        {"p": one, "q": another},
        one * another,
        equals=row.diff(*(reindex(eta, LEVEL, place) for place in two)),
    )
    return page.conclude(score, hessian, by_pairs, concave)


@derivation("Two choices make a logistic regression")
def two_choices(page: Page) -> Theorem:
    """With only the baseline and one other outcome, the model and its likelihood are the logit's."""
    z, event = symbol("eta"), symbol("y")
    share = page.equal(exp(z) / (exp(0) + exp(z)), logistic(z), "the baseline's η is 0")
    same = page.equal(event * z - log(exp(0) + exp(z)), bernoulli(event, logistic(z)), "so is its term in Σyη")
    return page.conclude(share, same)
