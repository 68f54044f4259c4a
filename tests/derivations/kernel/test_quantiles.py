"""Critical values, against SciPy."""

import pytest
from scipy import stats

from derivations.kernel import OutOfReach, as_term, evaluate
from derivations.kernel.quantiles import quantile

LAWS = {"t": stats.t, "chi2": stats.chi2, "F": stats.f}
DEGREES = [("t", 1), ("t", 8), ("t", 5000), ("chi2", 1), ("chi2", 300), ("F", 1, 2), ("F", 3, 16), ("F", 200, 1000)]


@pytest.mark.parametrize("per_mille", [1, 25, 500, 950, 999])
@pytest.mark.parametrize("law", DEGREES, ids=str)
def test_a_quantile_is_scipy_s(law, per_mille):
    family, *degrees = law
    found = evaluate(quantile(family, *degrees)(as_term(per_mille) / 1000))
    assert found == pytest.approx(LAWS[family].ppf(per_mille / 1000, *degrees), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("degrees", [0, -3, 10**6])
def test_degrees_of_freedom_are_positive_and_bounded(degrees):
    with pytest.raises(OutOfReach, match="degrees of freedom"):
        quantile("t", degrees)
