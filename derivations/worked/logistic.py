"""A logistic regression by hand: Newton's steps from zero."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from operator import add

import numpy as np

from derivations.book import logistic
from derivations.kernel import inverse, matrix, n, named, symbol, vector
from derivations.worked.blocks import Block, Heading, Line, Table, number, numbers
from derivations.worked.least_squares import MOST_MATRIX_COLUMNS
from derivations.worked.meanings import coefficient_table, logistic_meanings
from numeric import GeneralizedFit, generated
from numeric.arrays import Floats, Integers
from numeric.fitting.newton import maximize
from numeric.rows.rows import Block as RowBlock

k = symbol("k")
X = matrix("X", n, k)
SCORE = named("U", X.T * (vector("y", n) - vector("p", n)))
INFORMATION = named("J", X.T * matrix("W", n, n) * X)


def worked_logistic(fit: GeneralizedFit) -> Iterator[Block]:
    likelihood = fit.optimum.problem.likelihood()
    origin, columns = likelihood.origin, likelihood.columns
    start = likelihood.at(np.zeros(len(columns)))
    assert start, "every row has a probability at zero"
    path = maximize(likelihood, start, within=1e-6).path
    estimates = [np.append(origin.zero[:-1] @ moved, moved[1:]) * origin.scale[:-1] for moved, _ in path]
    names = list(fit.coef.dropna().index)

    yield Heading("Newton's method")
    yield f"X has n = {fit.nobs:,} rows and k = {fit.rank} columns: {', '.join(names)}."
    yield "A row's log-odds η are its entry of Xβ, and its probability is"
    yield Line(logistic.p, None)
    yield (
        "No formula gives the best β, so start at 0 and improve it. U is the slope of the log-likelihood and J its "
        "curvature, where W has p(1 − p) on its diagonal. Each step adds J⁻¹U to β, or a part of it if all would "
        "raise the deviance." + (" Each row counts as many times as its weight." if fit.rows.weighted else "")
    )
    for count, (before, after) in enumerate(pairwise(estimates), 1):
        if len(names) <= MOST_MATRIX_COLUMNS:
            sums = fit.rows.reduce(partial(_score_and_information, columns, before), add)
            yield f"Step {count}, from β = ({', '.join(numbers(before))}):"
            yield Line(SCORE, sums[0])
            yield Line(INFORMATION, sums[1:])
            step = np.linalg.lstsq(sums[1:], sums[0])[0]
            yield Line(named("step", inverse(INFORMATION) * SCORE), step)
            if not np.allclose(before + step, after, rtol=1e-3, atol=1e-3 * np.abs(step).max()):
                yield "The whole step would raise the deviance, so it is shortened."
    history = [(name, numbers(values)) for name, values in zip(names, np.transpose(estimates), strict=True)]
    steps = ["Start", *(f"Step {count}" for count in range(1, len(path)))]
    yield Table(steps, [*history, ("Deviance", [number(deviance, 9) for _, deviance in path])])
    yield Heading("How sure the estimates are")
    yield fit.covariance.description or "Each standard error is the root of a diagonal entry of J⁻¹ at the last step."
    yield coefficient_table(fit)
    yield Heading("What the numbers mean")
    yield from logistic_meanings(fit)


def _score_and_information(columns: Integers, beta: Floats, block: RowBlock) -> Floats:
    design, prior = block.matrix[columns], 1 if block.weights is None else block.weights
    eta = beta @ design + (0 if block.offset is None else block.offset)
    _, score, weight = generated.binomial_logit_terms(block.matrix[-1], eta)
    return np.vstack([score * prior, design * (weight * prior)]) @ design.T
