"""Stability and cross-validation against the same thing done by hand."""

import numpy as np
import pandas as pd
import pytest

import numeric
from numeric import RegressionWarning, best_subsets, cross_validate, datasets, glm, lm, stability, step
from tests.numeric.selection.studies import table

CRIME = numeric.datasets.load("uscrime")
DATA = table(1, 24)
SEARCHES = {
    "step": lambda data: step(lm("y ~ a + b + c + f", data, weights="w"), criterion="bic"),
    "forward": lambda data: step(lm("y ~ offset(e)", data), scope="~ a + b + c + g", criterion="f", enter=0.1),
    "subsets": lambda data: best_subsets(lm("y ~ a + b + c + f", data), max_size=2, criterion="aic"),
    "poisson": lambda data: step(glm("tally ~ a + b + g", data, family="poisson")),
}


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_the_search_is_repeated_without_each_row(search):
    by_hand = [search(DATA.drop(row)).fit for row in DATA.index]
    checked = cross_validate(search(DATA), folds=len(DATA))
    np.testing.assert_allclose(checked.predictions, [fit.predict(DATA)[row] for row, fit in enumerate(by_hand)])
    assert sorted(checked.to_frame().terms) == sorted(tuple(sorted(fit.terms, key="abcfg".index)) for fit in by_hand)

    samples = stability(search(DATA), leave_out=1, repeats=10).coefficients
    possible = pd.DataFrame([fit.coef for fit in by_hand], columns=samples.columns).fillna(0)
    for _, sample in samples.iterrows():
        assert np.isclose(possible, sample).all(axis=1).any()


def test_leaving_one_out_gives_press():
    fit = lm("y ~ Po1 + Ineq", CRIME)
    checked = cross_validate(fit, folds=47)
    assert checked.deviance == pytest.approx(fit.press / 47)
    assert checked.rmse == pytest.approx(checked.deviance**0.5)
    assert checked.std_error == pytest.approx(((CRIME.y - checked.predictions) ** 2).sem())
    assert checked.errors.deviance["training"] == pytest.approx(fit.deviance / 47)


def test_binomial_folds_score_by_deviance():
    nodal = numeric.datasets.load("nodal")
    checked = cross_validate(glm("r ~ xray + acid", nodal, family="binomial"), folds=5)
    chances = np.where(nodal.r == 1, checked.predictions, 1 - checked.predictions)
    assert checked.deviance == pytest.approx(-2 * np.log(chances).mean())
    assert list(checked.to_frame().rows) == [11, 11, 11, 10, 10]


def test_cross_validating_a_chosen_fit_warns_that_it_flatters():
    search = step(lm("y ~ .", CRIME))
    with pytest.warns(RegressionWarning, match="too low"):
        flattering = cross_validate(search.fit)
    assert cross_validate(search).errors.deviance["terms fixed"] == flattering.deviance


def test_a_level_seen_only_in_one_fold_is_left_out_with_a_warning():
    fit = lm("y ~ Po1 + rare", CRIME.reset_index(drop=True).assign(rare=["once", *["a", "b"] * 23]))
    with pytest.warns(RegressionWarning, match=r"row 0 \(1 such rows\)"):
        checked = cross_validate(fit)
    assert checked.predictions.isna().sum() == 1
    assert np.isfinite(checked.rmse)


def test_samples_that_cannot_be_fitted_are_counted():
    fit = glm("y ~ x", {"x": [3.0, 1, 2, 4, 5, 6], "y": [1, 0, 0, 0, 0, 0]}, family="binomial")
    with pytest.warns(RegressionWarning, match="of the 20 samples could not be fitted.*same outcome"):
        assert 0 < stability(fit, repeats=20).repeats < 20


def test_the_tables_of_a_stability_agree_and_follow_the_seed():
    fit = lm("y ~ .", CRIME)
    found = stability(fit, leave_out=5, repeats=30, seed=1)
    assert found.selected == step(fit).fit.terms
    assert found.models["count"].sum() == 30
    assert len(found.models) > 1
    for term, share in found.terms.items():
        assert share == pytest.approx(sum(model.share for model in found.models.itertuples() if term in model.terms))
        assert share == (found.coefficients[term] != 0).mean() == found.spread().share[term]
    np.testing.assert_allclose(found.spread().estimate[found.selected], step(fit).fit.coef[1:])
    assert str(found) == str(stability(step(fit), leave_out=5, repeats=30, seed=1))
    assert str(found) != str(stability(fit, leave_out=5, repeats=30, seed=2))


def test_a_clustered_fit_is_judged_on_clusters_that_it_has_not_seen():
    cars = datasets.load("mtcars")
    found = cross_validate(lm("mpg ~ wt", cars).robust(cluster="cyl"))
    assert found.folds == 3
    for cylinders, held_out in cars.groupby("cyl"):
        expected = lm("mpg ~ wt", cars[cars.cyl != cylinders]).predict(held_out)
        assert found.predictions[held_out.index].tolist() == pytest.approx(expected.tolist())
