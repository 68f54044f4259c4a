"""The short cuts for wide data and for many levels or terms give what the long way does."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from numeric import RegressionError, RegressionWarning, anova, breusch_pagan, glm, lm, marginal_effects, risk_ratios
from numeric.analysis import effects
from numeric.factor import products
from numeric.factor.triangle import Triangle
from numeric.threads import one_thread


def sample(count=400, levels=8):
    rng = np.random.default_rng(0)
    x, z, noise = rng.normal(size=(3, count))
    g, h = rng.permutation(count) % levels, rng.choice(list("pqr"), count)
    data = pd.DataFrame({"x": x, "z": z + 50, "y": x + noise * np.exp(x / 4), "g": pd.Categorical(g), "h": h})
    return data.assign(b=1 * (x + rng.logistic(size=count) > 0), w=rng.gamma(4, size=count), of_g=g**2.0)


@pytest.mark.parametrize("formula", ["y ~ .", "y ~ 0 + ."])
@pytest.mark.parametrize("rank", [5, 30])
def test_wide_data_by_panels_as_whole(formula, rank, monkeypatch):
    rng = np.random.default_rng(rank)
    x = rng.integers(-9, 9, (30, rank)) @ rng.integers(-9, 9, (rank, 260)) + 100.0
    x[:, :90] = x[:, :3].repeat(30, axis=1)  # so that later panels still have columns to keep
    x[:, 0] = 0
    data = pd.DataFrame(x).add_prefix("x").assign(y=rng.normal(size=30))
    new = pd.concat([data[:2], data[:1] + rng.normal(size=261)])
    fit = lm(formula, data)
    monkeypatch.setattr(products, "WIDE", 1000)
    whole = lm(formula, data)
    assert fit.estimate.aliasing.products.wide and not whole.estimate.aliasing.products.wide
    assert_allclose(fit.tidy(), whole.tidy(), 1e-10)
    assert_allclose(fit.estimate.aliasing.upper, whole.estimate.aliasing.upper, 1e-10, 1e-9)
    assert_allclose(anova(fit).to_frame(), anova(whole).to_frame(), 1e-9)
    with pytest.warns(RegressionWarning, match="1 such rows"):
        assert_allclose(fit.predict(new), whole.predict(new), 1e-9)
    assert fit.summary().notes == whole.summary().notes


@pytest.mark.parametrize("kind", [2, 3])
@pytest.mark.parametrize("formula", ["y ~ x * g * h + z", "y ~ 0 + g * z", "y ~ poly(z, 4, raw = TRUE) * h + x"])
def test_marginal_tests_from_the_triangle_as_by_refitting(formula, kind, monkeypatch):
    fit = lm(formula, sample(), weights="w")
    quick = anova(fit, type=kind).to_frame()
    monkeypatch.setattr(Triangle, "loss_without", lambda *_: None)
    assert_allclose(quick, anova(fit, type=kind).to_frame(), 1e-8)


def test_a_term_that_an_aliased_one_can_replace_explains_nothing():
    table = anova(lm("y ~ x + of_g + g", sample()), type=2).to_frame()
    assert table["Df"].tolist()[:3] == [1, 0, 6]


@pytest.mark.filterwarnings("ignore::numeric.RegressionWarning")
@pytest.mark.parametrize(
    "formula", ["b ~ x * h + z + g + offset(w / 9)", "b ~ x + g + of_g", "I(b & of_g != 9) ~ x + g"]
)
@pytest.mark.parametrize("measure", [marginal_effects, risk_ratios])
def test_effects_of_additive_columns_in_one_pass_as_one_by_one(formula, measure, monkeypatch):
    fit = glm(formula, sample(), family="binomial")
    quick = measure(fit)
    monkeypatch.setattr(effects, "is_additive", lambda *_: False)
    monkeypatch.setattr(effects, "_of_plain_numbers", lambda *_, slopes: {})
    slow = measure(fit)
    assert quick.index.equals(slow.index)
    assert_allclose(quick.iloc[:, :3], slow.iloc[:, :3], 1e-7)  # the slow way is by central differences


@pytest.mark.parametrize("size", [1, 7, 9000])
def test_clusters_that_span_blocks(size):
    data = sample(30_000, 90)
    fit, codes = lm("y ~ x + g", data), np.random.default_rng(1).permutation(30_000) // size
    x = fit.rows.collect(lambda block: block.x).T
    sums = pd.DataFrame(x * fit.residuals.to_numpy()[:, None]).groupby(codes).sum().to_numpy() @ np.linalg.inv(x.T @ x)
    expected = np.sqrt((sums**2).sum(axis=0) * len(sums) / (len(sums) - 1))
    assert_allclose(fit.robust("HC0", cluster=codes).se, expected, 1e-8)


@pytest.mark.parametrize("formula", ["y ~ x + z + g", "y ~ 0 + g + x", "y ~ 0 + x + offset(z)"])
def test_breusch_pagan_regresses_the_squared_residuals_with_an_intercept(formula):
    fit = lm(formula, sample(), weights="w")
    auxiliary = lm(x=fit.rows.collect(lambda block: block.x).T, y=fit.residuals_of("pearson") ** 2)
    test = breusch_pagan(fit)
    assert (test.statistic, test.df) == pytest.approx((fit.nobs * auxiliary.r_squared, auxiliary.df_model), rel=1e-9)


@pytest.mark.parametrize("work", [breusch_pagan, lambda fit: fit.robust(cluster=np.arange(fit.nobs) // 2)])
def test_no_design_matrix_is_held(work):
    fit = lm("y ~ x + g", sample(100_000, 100))
    tracemalloc.start()
    with one_thread():
        work(fit)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000 * 100 * 8 / 3


@pytest.mark.parametrize("formula", ["y ~ x + z + g", "y ~ x + z + g + of_g"])
def test_many_levels_give_the_slopes_within_them(formula):
    """Past 256 columns elimination is by halves, and the extended products that aliasing needs are by tiles."""
    data = sample(1200, 500)
    within = data[["x", "z", "y"]] - data.groupby("g")[["x", "z", "y"]].transform("mean")
    fit, expected = lm(formula, data), lm("y ~ 0 + x + z", within)
    assert fit.rank == 502
    assert_allclose(fit.coef[1:3], expected.coef, 1e-12)
    assert_allclose(fit.se[1:3] / fit.sigma, expected.se / expected.sigma, 1e-12)


@pytest.mark.parametrize("link", ["inverse", "log", "identity"])
def test_slopes_by_the_chain_rule_as_by_differences(link, monkeypatch):
    fit = glm("w ~ x + z", sample(), family="gamma", link=link)
    quick = marginal_effects(fit)
    monkeypatch.setattr(effects, "_of_plain_numbers", lambda *_, slopes: {})
    assert_allclose(quick, marginal_effects(fit), 1e-6)


def test_a_result_too_large_for_the_machine_is_refused_at_once(monkeypatch):
    def small_machine(shape, *arguments, empty=np.empty, **options):
        if np.prod(shape) > 2**30:
            raise MemoryError
        return empty(shape, *arguments, **options)

    rows = lm("y ~ g", sample(600, 300)).rows.take(np.zeros(10**6, int))
    monkeypatch.setattr(np, "empty", small_machine)
    with pytest.raises(RegressionError, match="would take 2 GB"):
        rows.collect(lambda block: block.x)
