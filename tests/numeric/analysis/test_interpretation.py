"""Ratios, marginal effects and measures of classification, against their definitions worked directly."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import numeric
from numeric import RegressionError, datasets, glm, lm, marginal_effects, risk_ratios, two_by_two


@pytest.fixture(scope="module")
def nodal():
    return glm("r ~ stage + xray + acid", datasets.load("nodal"), family="binomial")


@pytest.fixture(scope="module")
def table_model():
    return glm("cbind(ill, well) ~ x", {"x": [1, 0], "ill": [30, 10], "well": [70, 90]}, family="binomial")


def test_the_risk_ratio_for_stage_is_far_below_its_odds_ratio(nodal):
    data = datasets.load("nodal")
    exposed, unexposed = (nodal.predict(data.assign(stage=value)).mean() for value in (1, 0))
    assert risk_ratios(nodal).loc["stage", "risk_ratio"] == pytest.approx(exposed / unexposed)
    assert marginal_effects(nodal).loc["stage", "effect"] == pytest.approx(exposed - unexposed)
    assert (round(exposed / unexposed, 2), round(nodal.odds_ratios().loc["stage", "odds_ratio"], 2)) == (2.15, 5.18)


def test_a_model_of_a_table_has_that_table_s_measures_and_intervals(table_model):
    from_model = [
        risk_ratios(table_model).loc["x", ["risk_ratio", "lower", "upper"]],
        table_model.odds_ratios(method="wald").loc["x"],
        marginal_effects(table_model).loc["x", ["effect", "lower", "upper"]],
    ]
    np.testing.assert_allclose(two_by_two(30, 70, 10, 90).to_frame(), from_model, rtol=1e-7)


def test_a_slope_goes_through_every_term_of_its_column():
    cars = datasets.load("mtcars")
    fit = lm("mpg ~ wt + I(wt^2) + log(hp) + factor(cyl)", cars)
    effects, weights = marginal_effects(fit), np.array([1, 2 * cars.wt.mean()])
    assert list(effects.index) == ["wt", "hp", "cyl: 6 - 4", "cyl: 8 - 4"]
    expected = [weights @ fit.coef.iloc[1:3], fit.coef.iloc[3] * (1 / cars.hp).mean(), *fit.coef.iloc[4:]]
    np.testing.assert_allclose(effects.effect, expected, rtol=1e-8)
    assert effects.std_error["wt"] == pytest.approx(np.sqrt(weights @ fit.vcov().iloc[1:3, 1:3] @ weights))


def test_a_logistic_slope_is_the_coefficient_times_the_average_variance():
    fit = glm("am ~ wt", datasets.load("mtcars"), family="binomial")
    expected = fit.coef["wt"] * (fit.fitted * (1 - fit.fitted)).mean()
    assert marginal_effects(fit).effect["wt"] == pytest.approx(expected, rel=1e-8)


def test_factors_are_compared_with_their_own_first_level():
    fit = glm("breaks ~ tension", datasets.load("warpbreaks"), family="poisson")
    ratios = risk_ratios(fit)
    assert list(ratios.index) == ["tension: M - L", "tension: H - L"]
    np.testing.assert_allclose(ratios.risk_ratio, np.exp(fit.coef.iloc[1:]))


@pytest.mark.parametrize(
    ("cells", "ratios"),
    [
        ((7, 0, 4, 9), (13 / 4, np.inf)),
        ((0, 5, 2, 3), (0, 0)),
        ((3, 2, 0, 5), (np.inf, np.inf)),
        ((0, 5, 0, 3), (np.nan,) * 2),
    ],
)
def test_an_empty_cell_is_not_hidden(cells, ratios):
    table = two_by_two(*cells)
    np.testing.assert_allclose([table.risk_ratio, table.odds_ratio], ratios)
    frame = table.to_frame()
    assert not ((frame.estimate < frame.lower) | (frame.estimate > frame.upper)).any() and frame.lower.notna().all()
    assert "add 0.5" in str(table) and "add 0.5" in table._repr_html_()


def test_the_area_under_the_curve_is_the_share_of_pairs_in_the_right_order(nodal):
    risk, event = nodal.fitted.round(10), nodal.response == 1
    pairs = stats.mannwhitneyu(risk[event], risk[~event]).statistic
    assert numeric.auc(nodal) == pytest.approx(pairs / event.sum() / (~event).sum())


def test_each_point_of_the_curve_is_a_confusion_matrix(nodal):
    for threshold, false_rate, true_rate in numeric.roc(nodal).iloc[1:].to_numpy():
        confusion = numeric.confusion_matrix(nodal, threshold)
        assert (1 - confusion.specificity, confusion.sensitivity) == pytest.approx((false_rate, true_rate))
    confusion, counted = numeric.confusion_matrix(nodal), pd.crosstab(nodal.response, nodal.fitted >= 0.5)
    np.testing.assert_array_equal(confusion.to_frame(), counted.iloc[::-1, ::-1])
    assert f"accuracy {np.trace(counted) / 53:.3f}" in str(confusion)


def test_calibration_keeps_ties_together(table_model):
    groups = numeric.calibration(table_model)
    np.testing.assert_allclose(groups[["count", "predicted", "observed"]], [[100, 0.1, 0.1], [100, 0.3, 0.3]])
    np.testing.assert_allclose(groups.loc[1, ["lower", "upper"]], stats.binomtest(10, 100).proportion_ci())


def test_the_two_pseudo_r_squared(table_model):
    full = special.xlogy([30, 70, 10, 90], [0.3, 0.7, 0.1, 0.9]).sum()
    null = special.xlogy([40, 160], [0.2, 0.8]).sum()
    assert table_model.mcfadden_r_squared == pytest.approx(1 - full / null)
    assert table_model.nagelkerke_r_squared == pytest.approx(np.expm1((null - full) / 100) / np.expm1(null / 100))


def test_the_added_variable_slope_is_the_coefficient(nodal):
    for fit, name in (nodal, "xray"), (lm("y ~ .", datasets.load("uscrime")), "Po1"):
        line = lm("y ~ 0 + x", numeric.added_variable(fit, name))
        assert line.coef["x"] == pytest.approx(fit.coef[name])
        assert line.se["x"] / line.sigma == pytest.approx(fit.se[name] / np.sqrt(fit.dispersion))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: two_by_two(1, -2, 3, 4), "b is -2"),
        (lambda: two_by_two(0.3, 0.7, 0.1, 0.9), "whole number"),
        (lambda: two_by_two(0, 0, 3, 4), "Nobody is exposed"),
        (lambda: numeric.roc(lm("y ~ x", datasets.load("aircon"))), "no probabilities"),
        (lambda: glm("r ~ xray", datasets.load("nodal"), family="binomial", link="probit").odds_ratios(), "logit link"),
    ],
)
def test_errors_name_the_cause(call, words):
    with pytest.raises(RegressionError, match=words):
        call()


def test_an_effect_is_measured_from_the_models_own_baseline():
    fit = lm('mpg ~ relevel(factor(cyl), "8")', datasets.load("mtcars"))
    effects = marginal_effects(fit).effect
    assert list(effects.index) == ["cyl: 4 - 8", "cyl: 6 - 8"]
    assert effects.tolist() == pytest.approx(fit.coef.tolist()[1:])
