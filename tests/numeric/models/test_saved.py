"""Fits as JSON. The files in tests/reference/saved were written by a release, and are never written again."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import numeric
from numeric import RegressionError, RegressionWarning, datasets, glm, lm, load
from numeric.models import storage

KEPT = Path(__file__).parents[2] / "reference" / "saved"
CARS = datasets.load("mtcars").assign(
    made=pd.date_range("1973-01-01", periods=32, freq="11D", tz="Asia/Seoul"), code=["007", "a", "x", "x"] * 8
)
MODELS = {
    "linear": lambda: lm(
        "log(mpg) ~ poly(wt, 2) + ns(hp, df = 2) + scale(qsec) + code + made + as.numeric(factor(vs)) + I(2 * qsec)",
        CARS,
        weights="drat",
        contrasts={"code": "sum"},
    ).robust(cluster="carb"),
    "counts": lambda: glm("carb ~ ordered(gear) + cut(wt, 2) + I(am == 1) + offset(log(hp))", CARS, family="poisson"),
    "gamma": lambda: glm("mpg ~ . - made - code", CARS, family="gamma"),
    "overdispersed": lambda: glm("hp ~ wt + code", CARS, family="negative_binomial"),
}
WITHOUT_INTERVALS = {
    "ordinal": lambda: numeric.ordinal("ordered(gear) ~ poly(wt, 2) + code + offset(vs)", CARS, link="probit"),
    "multinomial": lambda: numeric.multinomial("factor(gear) ~ qsec + I(2 * qsec) + hp", CARS, weights="carb"),
    "lasso": lambda: numeric.lasso("am ~ wt + code + scale(hp)", CARS, family="binomial", mix=0.5).at(0.05),
    "ridge": lambda: numeric.ridge("mpg ~ wt * hp + made", CARS).at(2),
}


def assert_same(loaded, fit, new=CARS):
    assert_frame_equal(loaded.tidy(), fit.tidy(), rtol=1e-7)
    assert_frame_equal(loaded.glance(), fit.glance(), rtol=1e-7)
    options = {"interval": "confidence", "se": True} if hasattr(fit, "robust") else {}
    assert_frame_equal(*(pd.DataFrame(one.predict(new, **options)) for one in (loaded, fit)), rtol=1e-7)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_fit_is_the_fit(name, path):
    fit = MODELS[name]()
    fit.save(path)
    assert_same(load(path), fit)
    assert str(load(path)).partition("Coefficients:")[2] == str(fit).partition("Coefficients:")[2]
    assert str(numeric.compare(load(path))) == str(numeric.compare(fit)) and load(path).aic == fit.aic
    assert storage.to_json(load(path)) == path.read_text()


@pytest.mark.parametrize("file", sorted(KEPT.glob("*.json")), ids=lambda file: file.stem)
def test_the_files_of_every_version_still_open(file):
    fit = (MODELS | WITHOUT_INTERVALS)[file.stem.partition("-")[0]]()
    assert_same(load(file), fit)
    assert str(load(file)).split()[:10] == str(fit).split()[:10]


def test_arrays_and_prediction_intervals(path):
    fit = lm(x=CARS[["wt", "hp"]].to_numpy(), y=CARS.mpg)
    fit.save(path)
    assert_frame_equal(*(one.predict([[3, 100]], interval="prediction") for one in (load(path), fit)))


def test_what_the_data_leave_open_stays_open(path):
    lm("mpg ~ wt + twice", CARS.assign(twice=2 * CARS.wt)).save(path)
    with pytest.warns(RegressionWarning, match="do not decide"):
        assert list(load(path).predict({"wt": [1, 1], "twice": [2, 3]}).isna()) == [False, True]


@pytest.mark.filterwarnings("ignore:The data are separated")
def test_a_separated_fit_is_saved_only_if_that_needs_no_rows(path):
    fit = glm("vs ~ I(cyl == 8) + wt", CARS, family="binomial")
    fit.save(path)
    assert_same(load(path), fit)
    with pytest.raises(RegressionError, match="firth"):
        glm("I(wt > 3) ~ wt + hp", CARS, family="binomial").save(path)


def test_nothing_is_kept_of_the_response_or_of_terms_that_have_gone(path):
    data = pd.DataFrame(np.random.default_rng(1).uniform(1000, 2000, (40, 2)), columns=["x", "z"])
    data = data.assign(y=data.x + data.index % 3, who=["secret a", "secret b"] * 20)
    numeric.step(lm("scale(y) ~ x + scale(z) + factor(who)", data), criterion="bic").fit.save(path)
    assert load(path).terms == ["x"]
    assert not any(str(value)[:10] in path.read_text() for value in [*data[["x", "y", "z"]].to_numpy().flat, "secret"])


def test_a_file_may_be_reformatted(path):
    MODELS["counts"]().save(path)
    document = json.loads(path.read_text())
    path.write_text(json.dumps(document, indent=2, sort_keys=True), encoding="utf-8-sig", newline="\r\n")
    assert_same(load(path), MODELS["counts"]())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:500], "cut short"),
        (lambda text: text.replace('"nobs": 32', '"nobs": 33'), "changed"),
        (lambda text: text.replace('"model":', '"other":'), "changed"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade"),
        (lambda text: "", "not a saved model"),
        (lambda text: '{"a": 1}', "not a saved model"),
        (lambda text: "[" * 100_000, "not a saved model"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(change, words, path):
    path.write_text(change(storage.to_json(MODELS["counts"]())))
    with pytest.raises(RegressionError, match=words):
        load(path)


def test_only_listed_records_are_built(path):
    model = {"is": "Path", "name": "x"}
    checksum = storage._checksum(json.dumps(model))
    path.write_text(json.dumps({"format": storage.FORMAT, "version": 1, "checksum": checksum, "model": model}))
    with pytest.raises(RegressionError, match="changed"):
        load(path)


def test_what_needs_the_rows_says_so(path):
    lm("mpg ~ wt", CARS).save(path)
    for work in (lambda fit: fit.predict(), lambda fit: fit.residuals, numeric.anova, numeric.plots.line):
        with pytest.raises(RegressionError, match="holds none"):
            work(load(path))
    with pytest.raises(RegressionError, match=r"\.json"):
        load(path).save(path.with_name("data.csv"))
