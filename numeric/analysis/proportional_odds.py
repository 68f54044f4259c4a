"""Whether an ordinal model's slopes are the same at every threshold."""

from functools import partial
from operator import add

import numpy as np

from numeric.arrays import Floats, Mask
from numeric.errors import RegressionError
from numeric.fitting.categorical import MOST_PARAMETERS
from numeric.fitting.categories import Ordered
from numeric.fitting.margins import Stretch
from numeric.inference import tails
from numeric.models.categorical import OrdinalFit
from numeric.printing.tables import VarianceTable


class NoTestOfOdds(RegressionError):
    """This fit has no test of proportional odds."""


def proportional_odds(fit: OrdinalFit) -> VarianceTable:
    """Test an ordinal model against one with other slopes at each threshold: for each term, and for all together.

    These are Rao's score tests, with the expected information. A small p-value is evidence against the ordinal model,
    and `multinomial` does without its assumption.
    """
    if not isinstance(fit, OrdinalFit):
        raise NoTestOfOdds(f"Give what ordinal returned, not {type(fit).__name__}.")
    likelihood, cuts = fit.optimum.likelihood, len(fit.levels) - 1
    owners = np.array(fit.design.assign)[likelihood.columns.places]
    if fit.separated:
        raise NoTestOfOdds("The data are separated, so the scores say nothing. Merge levels, or leave out the term.")
    if cuts < 2 or len(owners) < 2:
        raise NoTestOfOdds(
            "The test needs three levels or more and a predictor. Otherwise there are no slopes to differ."
        )
    if cuts * len(owners) > MOST_PARAMETERS:
        raise NoTestOfOdds(f"A slope for each threshold makes over {MOST_PARAMETERS:,} parameters. Merge some levels.")
    assert isinstance(likelihood.law, Ordered)
    products = likelihood.reduce(partial(_free_products, likelihood.law, fit.optimum.point.solution), add, cuts + 1)
    information, score = products[:-1], products[-1]
    basis, lengths = likelihood.columns.basis, np.sqrt(information.diagonal() + np.finfo(float).tiny)[:, None]
    columns = np.eye(len(owners)) if basis is None else np.linalg.inv(basis)  # the design's own, as they were fitted

    def test(freed: Mask) -> tuple[float, int]:
        """Give the intercept and these columns their own coefficient at each threshold."""
        own = np.kron(np.eye(cuts), columns[:, freed | (owners == 0)])
        directions = np.hstack([own, np.tile(columns[:, ~freed & (owners > 0)], (cuts, 1))])
        directions = np.linalg.qr(directions * lengths)[0] / lengths
        step, _, rank, _ = np.linalg.lstsq(directions.T @ information @ directions, score @ directions, rcond=1e-13)
        return float(score @ directions @ step), int(rank) - fit.rank

    terms = np.unique(owners[1:]).tolist()
    statistic, df = np.array([*(test(owners == term) for term in terms), test(owners > 0)]).T
    columns_shown = {"Df": df, "Chisq": statistic, "Pr(>Chisq)": tails.chi_squared_tail(statistic, df)}
    assumption = "proportional odds" if fit.optimum.problem.link_name == "logit" else "equal slopes"
    heading = [f"Score tests of {assumption}", "", f"Response: {fit.design.formula.response}"]
    return VarianceTable(heading, [*(fit.terms[term - 1] for term in terms), "<all>"], columns_shown)


def _free_products(law: Ordered, solution: Floats, rows: Stretch) -> Floats:
    """The expected information above the score, when each threshold less η has its own coefficient for each column."""
    x, count = rows.x, len(law.levels)
    weights = np.ones(len(rows.y)) if rows.weights is None else rows.weights
    information, score = np.zeros((count + 1, len(x), count + 1, len(x))), np.zeros((count + 1, len(x)))
    for level in range(count):
        terms = law.terms(law.margins(solution, x, np.full(len(rows.y), level), rows.offset))
        gradients, around = np.vstack([-terms.down * x, terms.up * x]), slice(level, level + 2)
        score[around] += (gradients @ (weights * (rows.y == level))).reshape(2, -1)
        expected = (gradients * (weights * np.exp(-terms.deviance / 2))) @ gradients.T
        information[around, :, around] += expected.reshape(2, len(x), 2, len(x))
    return np.vstack([information[1:-1, :, 1:-1].reshape((count - 1) * len(x), -1), score[1:-1].ravel()])
