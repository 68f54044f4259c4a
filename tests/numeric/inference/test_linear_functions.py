"""Linear functions of the coefficients against the textbook's matrices, and sandwiches that leave nothing."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric import RegressionWarning, datasets, glm, lm, marginal_effects

generators = st.integers(0, 2**32).map(np.random.default_rng)
CARS = datasets.load("mtcars")
PLAIN = lm("mpg ~ wt + hp + factor(cyl)", CARS)
FITS = PLAIN, PLAIN.robust(), PLAIN.robust(cluster="carb"), glm("carb ~ wt + hp + qsec", CARS, family="poisson")


@given(generators, st.sampled_from(FITS), st.integers(1, 3))
def test_combinations_have_the_textbook_covariance_and_test(rng, fit, count):
    weights, targets = rng.normal(size=(count, fit.rank)), rng.normal(size=count)
    functions, matrix = fit.functions.combined(weights), weights @ fit.vcov().to_numpy() @ weights.T
    gaps = weights @ fit.coef - targets
    np.testing.assert_allclose(functions.matrix(), matrix, rtol=1e-8)
    np.testing.assert_allclose(functions.std_error**2, matrix.diagonal(), rtol=1e-8)
    assert functions.chi_squared(targets) == pytest.approx(gaps @ np.linalg.solve(matrix, gaps), rel=1e-6)


def test_only_a_combination_that_needs_an_aliased_coefficient_is_lost():
    fit = lm("mpg ~ wt + I(2 * wt) + hp", CARS)
    functions = fit.functions.combined(np.array([[0, 1, 0, 1], [0, 1, 1, 0]]))
    assert np.isnan([functions.estimate, functions.std_error, functions.p_value]).tolist() == [[False, True]] * 3
    assert np.isnan(functions.joint_test()).all()


@given(generators, st.sampled_from([None, "poisson", "gamma"]), st.integers(2, 6))
def test_a_level_that_is_its_own_cluster_has_no_test(rng, family, groups):
    data = pd.DataFrame({"g": np.repeat(list("abcdef")[:groups], 20), "y": 1 + rng.poisson(5, 20 * groups)})
    fit = glm("y ~ g", data, family=family) if family else lm("y ~ g", data)
    with pytest.warns(RegressionWarning, match="no variance for .*gb.*single cluster"):
        robust = fit.robust(cluster="g")
    assert robust.se.isna().all() and robust.confint().isna().all(axis=None) and robust.vcov().isna().all(axis=None)
    assert marginal_effects(robust).p_value.isna().all()
    assert robust.linear_hypothesis("gb = 0").to_frame().iloc[1, -2:].isna().all()
    assert "no variance" in robust.summary().notes[-1] and "*" not in str(robust)


def test_the_other_coefficients_keep_their_sandwich():
    data = {"g": list("aaaabbbbc"), "y": [1, 3, 2, 6, 4, 9, 5, 6, 7]}
    with pytest.warns(RegressionWarning, match="no variance for gc, "):
        errors = lm("y ~ 0 + g", data).robust("HC0").se
    np.testing.assert_allclose(errors, [np.sqrt(14) / 4, np.sqrt(14) / 4, np.nan])


def test_more_slopes_than_clusters_have_no_joint_test():
    fit = PLAIN.robust(cluster="gear")
    assert fit.se.notna().all() and np.isnan(fit.f_statistic)


def test_the_f_test_prints_the_degrees_of_freedom_that_it_used():
    assert "on 1 and 5 DF" in str(lm("mpg ~ wt", CARS).robust(cluster="carb"))
