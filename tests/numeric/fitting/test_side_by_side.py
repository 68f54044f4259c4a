"""What is found side by side, from scores alone, is what separate fits find."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from numeric import anova, glm
from numeric.fitting import profile, submodels

TERMS = ["a", "b", "g", "c", "a:g"]
MODELS = [("binomial", "logit"), ("binomial", "cloglog"), ("poisson", "log"), ("quasipoisson", "log"), ("gamma", "log")]


@pytest.fixture(params=MODELS, ids="-".join)
def fitter(request):
    family, link = request.param
    random = np.random.default_rng(3)
    data = pd.DataFrame(random.normal(size=(400, 4)), columns=[*"abco"]).assign(g=random.choice([*"pqr"], 400))
    eta = 0.5 * data.a - 0.2 * data.b + 0.1 * data.o
    draws = {
        "binomial": eta + random.logistic(size=400) > 0,
        "poisson": random.poisson((4 + eta) ** 2),
        "gamma": random.gamma(3, np.exp(eta)),
    }
    data = data.assign(y=draws[family.removeprefix("quasi")], c=data.c + 1000, w=random.integers(1, 4, 400))
    return lambda terms: glm(
        "y ~ " + " + ".join(["offset(o / 10)", *terms]), data, family=family, link=link, weights="w"
    )


def test_analyses_of_deviance(fitter, monkeypatch):
    fit = fitter(TERMS)
    expected = [fitter(TERMS[:count]).deviance for count in range(len(TERMS) + 1)]
    assert_allclose(anova(fit).to_frame()["Resid. Dev"], expected, 1e-10)
    together = anova(fit, type=2).to_frame()
    monkeypatch.setattr(submodels, "MOST_STEPS", 0)
    assert_allclose(together, anova(fit, type=2).to_frame(), 1e-5, 1e-8)


def test_profile_limits(fitter, monkeypatch):
    fit = fitter(TERMS)
    with monkeypatch.context() as patch:
        patch.setattr(profile, "reach", None)
        together = fit.confint()
    quantile = stats.t.ppf(0.975, fit.covariance.df)
    held = fitter([*TERMS[:1], *TERMS[2:], f"offset({together.upper['b']:.17f} * b)"])
    assert held.deviance - fit.deviance == pytest.approx(quantile**2 * fit.dispersion, 1e-7)
    monkeypatch.setattr(profile, "CLOSED_IN", 0)
    assert_allclose((together - fit.confint()).div(fit.se, axis=0), 0, atol=1e-7)
