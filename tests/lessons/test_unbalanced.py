"""Two factors with unequal cells: a factor's F keeps its law, and the interaction's does not."""

import numpy as np
import pandas as pd
from scipy import stats

from derivations.book import unbalanced
from derivations.kernel import Law, evaluate

SIZES = np.array([[8, 1, 1], [1, 2, 7]])
ROWS = pd.DataFrame([cell for cell, size in np.ndenumerate(SIZES) for _ in range(size)], columns=["first", "second"])
NOISE = pd.DataFrame(np.random.default_rng(1).normal(size=(len(ROWS), 2000)))  # a column for each sample


def means(*factors):
    return NOISE.groupby([ROWS[factor] for factor in factors]).transform("mean")


def f_statistics(effects, df):
    within = ((NOISE - means("first", "second")) ** 2).sum() / (len(ROWS) - SIZES.size)
    return (effects**2).sum() / df / within


def test_a_factors_f_has_its_law_in_cells_of_any_size():
    """Its sum of squares is that of one factor alone, and the error within cells is independent of every mean."""
    *_, law = (each for each in unbalanced.unbalanced_laws.theorem.statement if isinstance(each, Law))
    df = [float(evaluate(each, a=2, b=3, n=SIZES.tolist())) for each in law.parameters]
    found = f_statistics(means("second") - NOISE.mean(), 2)
    assert stats.kstest(found, stats.f(*df).cdf).pvalue > 1e-3 > stats.kstest(found, stats.f(1, df[1]).cdf).pvalue


def test_the_interactions_f_raises_too_many_false_alarms():
    """Each factor's means hold some of the other's noise, so taking both away takes that noise away twice."""
    found = f_statistics(means("first", "second") - means("first") - means("second") + NOISE.mean(), 2)
    assert np.mean(found > stats.f(2, len(ROWS) - SIZES.size).isf(0.05)) > 0.07
