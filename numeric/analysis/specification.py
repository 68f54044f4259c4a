"""Whether a linear model has the right shape and scale: lack of fit, and Box and Cox's power."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from numeric import generated
from numeric.analysis.diagnostics import DiagnosticUnavailable, check_linear, orthonormal_basis
from numeric.analysis.variance_tables import tests
from numeric.arrays import Floats
from numeric.fitting.working import sums_by
from numeric.habits import advising
from numeric.inference import tails
from numeric.models.fit import check_fit, labels
from numeric.models.likelihood import LikelihoodFit
from numeric.models.linear import LinearFit
from numeric.printing import html
from numeric.printing.tables import VarianceTable

LARGEST_STRETCH = 300  # the logarithm of the largest power of a row whose square floating point holds
_FAMILIAR = {1: "{}", 0: "log({})", 0.5: "sqrt({})", -1: "1/{}", 2: "{}^2", 1 / 3: "{}^(1/3)", -0.5: "1/sqrt({})"}


def model_matrix(fit: LikelihoodFit) -> pd.DataFrame:
    """The design on the rows used, under R's column names. It is unweighted, and keeps aliased columns."""
    check_fit(fit, LikelihoodFit)
    columns = fit.rows.collect(lambda block: block.x)
    return pd.DataFrame(columns.T, index=fit.rows.labels(), columns=labels(fit.design.columns), copy=False)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LackOfFit(VarianceTable):
    """What `lack_of_fit` returns: the table, and its test.

    Attributes:
        statistic: F, for lack of fit against pure error.
        p_value: Its p-value.
    """

    statistic: float
    p_value: float


def lack_of_fit(fit: LinearFit) -> LackOfFit:
    """Test a linear model against pure error: the spread among rows that agree in every column that it reads."""
    _check_classic(fit, "The test of lack of fit")
    predictors = list(fit.rows.column_types)
    data, weights = fit.rows.data(), np.asarray(fit.weights, dtype=float)
    group = np.asarray(data.groupby(predictors, dropna=False).ngroup() if predictors else [0] * fit.nobs, dtype=np.intp)
    sizes = sums_by(group, weights)
    df_lack, df_pure = len(sizes) - fit.rank, fit.nobs - len(sizes)
    if not df_pure:
        raise DiagnosticUnavailable(
            "No two rows have the same predictors, so there is no pure error. Test a curved term with anova instead."
        )
    if not df_lack:
        raise DiagnosticUnavailable("The model already gives each combination of its predictors a mean of its own.")
    residuals = fit.residuals.to_numpy() / fit.sigma
    missed = sums_by(group, weights * residuals) / sizes
    lack, pure = sizes @ missed**2, weights @ (residuals - missed[group]) ** 2
    if pure < 1e-24 * lack:
        raise DiagnosticUnavailable("Rows with the same predictors have the same response. Are they copies?")
    (statistic,), (p_value,) = tests(np.array([lack]), np.array([df_lack]), pure / df_pure, df_pure)
    df, sums = np.array([df_lack, df_pure], dtype=float), np.array([lack, pure]) * fit.sigma * fit.sigma
    columns: dict[str, ArrayLike] = {"Df": df, "Sum Sq": sums, "Mean Sq": generated.mean_square(sums, df)}
    columns |= {"F value": [statistic, np.nan], "Pr(>F)": [p_value, np.nan]}
    heading = ["Test of lack of fit", "", f"Model: {fit.formula}"]
    return LackOfFit(
        heading, ["Lack of fit", "Pure error"], columns, statistic=float(statistic), p_value=float(p_value)
    )


@dataclass(frozen=True, repr=False)
class BoxCox(html.Printable):
    """What `box_cox` returns.

    Attributes:
        response: The response's name.
        power: The best power, λ.
        lower: The lower end of its interval.
        upper: The upper end.
        level: The interval's level.
    """

    response: str
    power: float
    lower: float
    upper: float
    level: float
    _deviance: Callable[[float], float] = field(compare=False)

    def profile(self, powers: ArrayLike) -> Floats:
        """The log-likelihood at each power, less that at the best."""
        return np.asarray((self._deviance(self.power) - np.vectorize(self._deviance, otypes=[float])(powers)) / 2)

    def __str__(self) -> str:
        return f"Box-Cox transformation of {self.response}\n\n" + "\n".join(self._lines())

    def html_parts(self) -> Iterator[str]:
        yield html.paragraph(f"Box-Cox transformation of {self.response}", "title")
        yield html.paragraph("\n".join(self._lines()))

    def _lines(self) -> Iterator[str]:
        yield f"power = {self.power:.4g}, {100 * self.level:g}% interval {self.lower:.4g} to {self.upper:.4g}"
        name = self.response if self.response.isidentifier() or self.response[-1] == "`" else f"({self.response})"
        inside = [form.format(name) for power, form in _FAMILIAR.items() if self.lower <= power <= self.upper]
        yield f"Familiar scales in the interval: {', '.join(inside) or 'none'}."


@advising
def box_cox(fit: LinearFit, level: float = 0.95) -> BoxCox:
    """The power of a positive response that best suits a linear model, by profile likelihood. 0 is the logarithm."""
    from scipy.optimize import brentq, minimize_scalar

    _check_classic(fit, "The Box-Cox likelihood")
    name, y, rise = str(fit.design.formula.response), fit.response, tails.critical_value(level) ** 2
    if y.min() <= 0:
        raise DiagnosticUnavailable(
            f"Powers need a response above 0, but {name} is {y.min():g} in row {y.idxmin()}. Add a constant, as in "
            f"I({name} + {math.floor(1 - y.min())}), or use glm if it is a count."
        )
    if fit.design.formula.offsets:
        raise DiagnosticUnavailable("An offset is on the response's own scale, and so suits no other. Make it a term.")
    basis, roots, logs = orthonormal_basis(fit, fit.rows), np.sqrt(fit.weights.to_numpy()), np.log(y.to_numpy())
    logs -= logs.mean()
    deviance = partial(_box_cox_deviance, basis, roots, logs)
    reach = np.abs(logs).max()
    grid = np.sinh(np.linspace(-1, 1, 41) * math.asinh(LARGEST_STRETCH)) / (reach or np.nan)
    values = np.array(list(map(deviance, grid)))
    if not 0 < (place := int(values.argmin())) < len(grid) - 1:
        raise DiagnosticUnavailable(f"No power of {name} is best: the likelihood has no peak. It has too few values.")
    best = minimize_scalar(deviance, bounds=(grid[place - 1], grid[place + 1]), options={"xatol": 1e-10 / reach})
    power, ceiling = float(best.x), float(best.fun) + rise

    def limit(side: int) -> float:
        beyond = grid[(side * (grid - power) > 0) & (values > ceiling)][::side]
        return float(brentq(lambda at: deviance(at) - ceiling, power, beyond[0])) if len(beyond) else side * math.inf

    return BoxCox(name, power, limit(-1), limit(1), level, deviance)


def _box_cox_deviance(basis: Floats, roots: Floats, logs: Floats, power: float) -> float:
    z = generated.box_cox_transform(logs, power) * roots
    z -= basis @ z @ basis
    return generated.selection_aic(float(z @ z) or 1e-300, len(z), 0, 0)


def _check_classic(fit: LinearFit, what: str) -> None:
    check_fit(fit, LikelihoodFit)
    check_linear(fit, what)
    if fit.sandwich:
        raise DiagnosticUnavailable(f"{what} assumes independent errors of one variance. Pass the plain fit.")
    if not fit.sigma > 0:
        raise DiagnosticUnavailable("The fit is perfect, so it has no residuals to judge by.")
