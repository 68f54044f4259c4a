"""Subsets, contrasts, updates, the binomial's log link, and other packages' spellings."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import numeric
from numeric import RegressionError, RegressionWarning, datasets, drop1, glm, habits, lm, step

CARS = datasets.load("mtcars").reset_index(drop=True)
FIT = lm("mpg ~ wt", CARS)
ANSWERS = pd.DataFrame({"x": np.arange(12.0), "y": ["Yes", "No", "Unknown", "No", "Yes", "Yes"] * 2})


@pytest.mark.parametrize("route", ["pandas", "polars", "dask", "file"])
def test_a_subset_comes_first_by_every_route(route, tmp_path):
    data = CARS.assign(qsec=CARS.qsec.mask(CARS.index == 0))
    data.to_csv(tmp_path / "cars.csv", index=False)
    routes = {"polars": pl.from_pandas, "dask": lambda d: dd.from_pandas(d, 4), "file": lambda d: tmp_path / "cars.csv"}
    formula, options = "log(mpg - 12) ~ poly(wt, 2) + factor(gear)", {"weights": "hp", "contrasts": {"gear": "sum"}}
    fit = lm(formula, routes.get(route, pd.DataFrame)(data), subset="mpg > 12 & qsec > 17", **options)
    assert_allclose(fit.coef, lm(formula, data.query("mpg > 12 & qsec > 17"), **options).coef)
    assert "mpg > 12 & qsec > 17" in str(fit)


def test_weights_given_apart_follow_the_subset():
    fits = [lm("mpg ~ wt", CARS, weights=weights, subset="cyl > 4") for weights in ("hp", CARS.hp.to_numpy())]
    assert_allclose(fits[0].coef, fits[1].coef)


def test_options_survive_updates_and_searches():
    options = {"subset": "hp > 60", "contrasts": {"cyl": "sum"}, "weights": "drat"}
    first = lm("mpg ~ scale(wt) + factor(cyl)", CARS[:20], **options).robust(cluster="carb")
    again = first.update(". ~ . - factor(cyl)").update(". ~ . + factor(cyl)", data=CARS)
    assert again.tidy().equals(lm(first.formula, CARS, **options).robust(cluster="carb").tidy())
    assert "factor(cyl)1" in numeric.step(lm("mpg ~ wt + factor(cyl) + gear", CARS, **options)).fit.coef


def test_a_logical_takes_contrasts():
    fit = lm("mpg ~ manual", CARS.assign(manual=CARS.am == 1), contrasts={"manual": "sum"})
    assert_allclose(fit.predict({"manual": [False, True]}), CARS.groupby("am").mpg.mean())


@pytest.mark.parametrize("seed", [*range(12), 60, 273])
def test_the_log_link_finds_a_maximum_inside_the_range_and_refuses_one_at_its_edge(seed):
    random = np.random.default_rng(seed)
    count = random.choice([40, 100, 500])
    X = np.column_stack([np.ones(count), random.uniform(-1, 1, (count, 2))])
    y = 1.0 * (random.random(count) < np.exp(X @ [-0.8, 0.45, 0.3]))

    def deviance(b):
        return -2 * (y @ X @ b + (1 - y) @ np.log(-np.expm1(np.minimum(X @ b, -1e-12))))

    best = minimize(deviance, [-1, 0, 0], constraints={"type": "ineq", "fun": lambda b: -X @ b}, tol=1e-12)
    if (X @ best.x).max() < -1e-6:
        assert glm(x=X[:, 1:], y=y, family="binomial", link="log").deviance == pytest.approx(best.fun)
    else:
        with pytest.raises(RegressionError, match="edge"):
            glm(x=X[:, 1:], y=y, family="binomial", link="log")


def test_under_the_log_link_only_a_risk_of_zero_is_separation():
    data = {"g": list("aaaabbbbcccc"), "y": [1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0]}
    with pytest.warns(RegressionWarning, match="separated"):
        fit = glm("y ~ g", data, family="binomial", link="log")
    assert_allclose(fit.rate_ratios()["rate_ratio"], [0.5, 1.5, 0])
    with pytest.raises(RegressionError, match="edge"):
        glm("1 - y ~ g", data, family="binomial", link="log")


def test_advice_on_a_third_label_works_when_followed():
    with pytest.raises(RegressionError) as error:
        glm("y ~ x", ANSWERS, family="binomial")
    assert "==" not in str(error.value)
    assert (
        glm("y ~ x", ANSWERS, family="binomial", subset=str(error.value).split("subset=")[1].split("'")[1]).nobs == 10
    )
    untidy = ANSWERS.replace({"Unknown": " YES"})
    with pytest.raises(RegressionError, match=r"tolower\(trimws\(y\)\)"), pytest.warns(match="two levels"):
        glm("y ~ x", untidy, family="binomial")
    assert glm("tolower(trimws(y)) ~ x", untidy, family="binomial").response.sum() == 8


def test_no_foreign_spelling_is_one_of_ours():
    fits = FIT, glm("am ~ wt", CARS, family="binomial")
    for spelling in (spelling for spelling in habits.OURS if not spelling.endswith("=")):
        assert not any(hasattr(each, spelling.lstrip(".")) for each in (fits if spelling[0] == "." else [numeric]))


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda: FIT.predict(newdata=CARS), "write new="),
        (lambda: glm("am ~ wt", CARS, family="binomial").predict(CARS, type="response"), 'scale="response"'),
        (lambda: numeric.step(FIT, trace=0), "leave it out"),
        (lambda: FIT.params, "fit.coef"),
        (lambda: FIT.coefficients, "use fit.coef."),
        (lambda: FIT.anova(), "use anova(fit)"),
        (lambda: numeric.read_csv, "read_table"),
        (lambda: FIT.fit(), "already fitted"),
        (lambda: numeric.TukeyHSD, "marginal_means"),
        (lambda: lm("mpg ~ wt", CARS, subset="cyl > 9"), "No row satisfies"),
        (lambda: lm("mpg ~ wt", CARS, subset=CARS.cyl > 4), "data[mask]"),
        (lambda: lm("mpg ~ wt", dd.from_pandas(CARS, 2), subset="hp > mean(hp)"), "Write in its value"),
        (lambda: lm("mpg ~ cyl", CARS, contrasts={"cyl": "sum"}), "no factor 'cyl'"),
        (lambda: lm("mpg ~ factor(cyl)", CARS, contrasts={"cyl": "contr.sum"}), "treatment, sum"),
        (lambda: lm("mpg ~ wt", CARS, weights=CARS.hp).update(data=CARS), "name the weights"),
        (lambda: glm("am ~ wt", CARS, family="binomial").rate_ratios(), "log link"),
    ],
)
def test_errors_name_the_cause_in_one_line(work, words):
    with pytest.raises(RegressionError) as error:
        work()
    assert words in str(error.value) and "\n" not in str(error.value)


def test_clusters_given_as_labels_are_kept_and_never_carried_to_other_data():
    cars = datasets.load("mtcars")
    labels = cars.carb.to_numpy().copy()
    fit = lm("mpg ~ wt", cars).robust(cluster=labels)
    labels[:] = np.arange(32) % 3
    assert fit.update().se.tolist() == pytest.approx(fit.se.tolist())
    with pytest.raises(RegressionError, match="Name their column"):
        fit.update(data=cars[::-1])


def test_a_summarys_coefficients_show_as_their_table():
    table = repr(FIT.summary().coefficients)
    assert "Std. Error" in table and table in str(FIT.summary())


def test_a_fit_can_be_a_scope_as_in_r():
    empty, full = lm("mpg ~ 1", CARS), lm("mpg ~ wt * hp + qsec", CARS)
    expected = str(step(empty, scope="~ wt * hp + qsec"))
    assert str(step(empty, scope=full)) == str(step(empty, scope={"lower": empty, "upper": full})) == expected
    assert str(numeric.add1(empty, full)) == str(numeric.add1(empty, "~ wt + hp + qsec"))


def test_habits_from_r_get_the_spelling_that_works():
    cars = datasets.load("mtcars")
    with pytest.raises(RegressionError, match="such as family="):
        glm("am ~ wt", "binomial", cars)
    fit = glm("am ~ wt", cars, family="binomial")
    with pytest.raises(RegressionError, match=r"search\.fit\.summary"):
        step(fit).summary()
    assert str(drop1(fit, test="LRT")) == str(drop1(fit, test="Chisq"))
