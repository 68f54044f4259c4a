"""Fits by group and the bootstrap, against the same models fitted one at a time."""

import pickle
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from numeric import RegressionError, RegressionWarning, bootstrap, glm, lm
from numeric.models import grouped
from numeric.selection import bootstrapping

logit = partial(glm, family="binomial")
MODELS = {
    "linear": (lm, "y ~ x + z + g"),
    "weights and an offset": (partial(lm, weights="w"), "y ~ x * z + offset(w)"),
    "a subset and contrasts": (partial(lm, contrasts={"g": "sum"}, subset="n < 9"), "y ~ x + g"),
    "no intercept": (lm, "y ~ 0 + x + z"),
    "far from zero": (lm, "I(y + 1e7) ~ I(x + 1e6) + I(z * 1e-30)"),
    "collinear": (lm, "y ~ x + I(x + z / 100)"),
    "logit": (logit, "b ~ x + z"),
    "probit": (partial(logit, link="probit"), "b ~ x + g"),
    "trials": (partial(glm, family="quasibinomial", link="cloglog"), "cbind(n, b + 1) ~ x"),
    "poisson": (partial(glm, family="poisson"), "n ~ x + offset(log(w))"),
    "gamma": (partial(glm, family="gamma", link="log"), "w ~ x"),
}
ALONE = {
    "a basis": (lm, "y ~ poly(x, 2) + scale(z)"),
    "codes": (lm, "y ~ as.numeric(factor(n))"),
    "extreme": (lm, "I(y * 1e170) ~ x + I(x + z / 1e7)"),
    "tiny": (lm, "I(y * 1e-170) ~ x"),
    "perfect": (lm, "I(2 * x) ~ x"),
    "rounding": (lm, "y ~ x + I(z + 0.1 - z)"),
    "firth": (partial(logit, method="firth"), "b ~ x"),
    "an edge": (partial(glm, family="gamma"), "w ~ x"),
}


def sample(count=1200, seed=0):
    rng = np.random.default_rng(seed)
    x, z, noise = rng.normal(size=(3, count))
    data = pd.DataFrame({"x": x, "z": z, "y": x + noise, "b": 1 * (x + rng.logistic(size=count) > 0)})
    data = data.assign(n=rng.poisson(np.exp(x / 2)), w=rng.gamma(4, size=count), g=rng.choice(list("pqr"), count))
    return data.assign(firm=rng.choice(list("aBcDeF"), count, p=np.arange(2, 8) / 27), x=data.x.mask(noise > 2))


def assert_as_alone(fits, model, formula, data, by="firm"):
    for key, rows in data.groupby(by):
        alone, found = model(formula, rows), fits.tidy().loc[key]
        assert list(found.index) == list(alone.coef.index)
        close = np.abs(found.estimate - alone.coef) <= (1e-11 if model is lm else 1e-7) * (alone.se + abs(alone.coef))
        assert (close | (found.estimate == alone.coef) | (found.estimate.isna() & alone.coef.isna())).all()
        assert_allclose(found.std_error, alone.se, 1e-11 if model is lm else 1e-7)
        assert_allclose(found.p_value, alone.p_values, 1e-5)
        for name, value in fits.glance().loc[key].items():
            assert value == pytest.approx(getattr(alone, name), rel=1e-7, nan_ok=True), name
        assert_allclose(fits[key].coef, alone.coef, 1e-12)


@pytest.mark.parametrize("name", MODELS)
def test_ordinary_groups_are_fitted_together_as_if_alone(name, monkeypatch):
    (model, formula), data = MODELS[name], sample()
    with monkeypatch.context() as patch:
        patch.delattr(grouped.Groups, "alone")
        fits = model(formula, data, by="firm")
    assert list(fits) == list("aBcDeF") and not fits.notes
    assert_as_alone(fits, model, formula, data)


@pytest.mark.filterwarnings("ignore::numeric.RegressionWarning")
@pytest.mark.parametrize("name", ALONE)
def test_other_groups_are_fitted_alone(name):
    model, formula = ALONE[name]
    assert_as_alone(model(formula, sample(), by="firm"), model, formula, sample())


@pytest.mark.filterwarnings("ignore::numeric.RegressionWarning")
@pytest.mark.parametrize("model", [lm, logit])
def test_tiny_groups_are_as_alone_whatever_goes_wrong_in_them(model):
    data = sample(600).assign(firm=np.arange(600) // 10, x=lambda data: data.x.round())
    data = data[data.groupby("firm").b.transform(lambda b: b[data.x.notna()].nunique()) > 1]
    assert_as_alone(model("b ~ x + n", data, by="firm"), model, "b ~ x + n", data)


def test_a_faulty_group_is_reported_and_spoils_no_other():
    data = sample()
    data.loc[data.firm == "a", "z"] = 3.0
    data.loc[data.firm == "B", "b"] = 1 * (data.x > 0)
    data.loc[data.firm == "c", "b"] = 1
    data.loc[(data.firm == "D") & (data.g == "p"), "g"] = "q"
    data.loc[data.firm == "e", "x"] = np.nan
    with pytest.warns(RegressionWarning, match="5 of the 6 groups need care") as caught:
        fits = logit("b ~ x + z + g", data, by="firm")
    assert len(caught) == 1
    causes = {"a": "z is constant", "B": "separated", "c": "same outcome", "D": "first is 'q'", "e": "x is missing"}
    assert all(cause in fits.notes[key] and cause in " ".join(str(fits).split()) for key, cause in causes.items())
    assert fits.coef.loc[["c", "e"]].isna().all(axis=None) and "gq" not in fits.tidy().loc["D"].index
    assert_as_alone(fits, logit, "b ~ x + z + g", data[data.firm == "F"])


def test_several_columns_a_dot_a_file_and_rows_with_no_group(tmp_path):
    data = sample()[["y", "x", "g", "firm"]]
    data.loc[:4, "g"] = None
    data.to_csv(tmp_path / "data.csv", index=False)
    with pytest.warns(RegressionWarning, match="no firm or no g: 5"):
        fits = lm("y ~ .", tmp_path / "data.csv", by=["firm", "g"])
    assert fits.tidy().index.names == ["firm", "g", "term"] and len(fits) == 18
    assert_as_alone(pickle.loads(pickle.dumps(fits)), lm, "y ~ x", data, ["firm", "g"])
    with pytest.raises(KeyError, match="no group 'a'"):
        fits["a"]


def test_several_keys_give_the_groups_of_pandas():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.integers(4, size=(3000, 3)), columns=list("abc")).assign(y=rng.normal(size=3000))
    data = data[data.a != data.b].assign(c=data.c.where(data.c != 1))
    with pytest.warns(RegressionWarning, match="left out"):
        means = lm("y ~ 1", data, by=list("abc")).coef["(Intercept)"]
    pd.testing.assert_series_equal(means, data.groupby(list("abc")).y.mean(), check_names=False)


def test_more_coefficients_than_memory_holds_are_refused():
    rows = np.arange(60_000)
    with pytest.raises(RegressionError, match="60,000 groups with 1,000 coefficients"):
        lm("y ~ factor(h)", {"y": rows, "g": rows, "h": rows % 1000}, by="g")


@pytest.mark.parametrize(("by", "message"), [("frim", "firm"), ([], "list of names"), (np.ones(3), "list of names")])
def test_a_bad_by_is_refused(by, message):
    with pytest.raises(RegressionError, match=message):
        lm("y ~ x", sample(), by=by)


@pytest.mark.parametrize("name", MODELS)
def test_each_bootstrap_sample_is_the_fit_to_its_rows(name):
    (model, formula), data = MODELS[name], sample(150).dropna()
    fit, draws = model(formula, data), np.random.default_rng(3).integers(len(data), size=(5, len(data)))
    expected = np.array([model(formula, data.iloc[rows]).coef for rows in draws])
    assert (abs(bootstrap(fit, 5, seed=3).coefficients - expected) < 1e-7 * fit.se).all(axis=None)


def test_samples_fitted_together_or_alone_agree_even_when_separated(monkeypatch):
    fit = logit("b ~ x + g", sample(30))
    with pytest.warns(RegressionWarning):
        together = bootstrap(fit, 60)
        monkeypatch.setattr(bootstrapping, "most_rows", lambda *_: 0)
        alone = bootstrap(fit, 60)
    assert_allclose(together.coefficients, alone.coefficients, 1e-6, 1e-6)
    assert np.isinf(together.confint()).any(axis=None) and np.isfinite(together.se).all()


def test_a_sample_without_the_baseline_decides_no_contrast():
    data = sample(40).dropna().assign(g=lambda data: ["a", *np.resize(["p", "q"], len(data) - 1)])
    with pytest.warns(RegressionWarning, match="rare level"):
        missing = bootstrap(lm("y ~ x + g", data), 100).coefficients.isna()
    assert not missing.x.any() and 20 < missing.gp.sum() < 55
    assert missing.gp.equals(missing.gq) and missing.gp.equals(missing["(Intercept)"])


def test_clusters_are_drawn_whole():
    """Four copies of each row tell no more than one."""
    data = sample(200).dropna().rename_axis("unit").reset_index()
    copies = lm("y ~ x", pd.concat([data] * 4))
    assert_allclose(bootstrap(copies, cluster="unit").se, bootstrap(lm("y ~ x", data)).se, 1e-9)
    with pytest.raises(RegressionError, match="cluster="):
        bootstrap(copies.robust(cluster="unit"))


def test_percentile_limits_are_the_values_of_rank_n_plus_one_times_p():
    with warnings.catch_warnings(action="error"):
        result = bootstrap(lm("y ~ x", sample(50)), 199)
    assert result.confint(0.9).loc["x"].tolist() == np.sort(result.coefficients.x)[[9, 189]].tolist()
    assert "199 samples" in str(result)
