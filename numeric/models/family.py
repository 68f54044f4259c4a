"""A fit in which each row has a mean, from one linear predictor and a family: residuals, influence and sandwiches."""

from abc import abstractmethod
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Self, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from numeric.arrays import Floats
from numeric.errors import warn
from numeric.fitting.estimate import Estimate
from numeric.fitting.families import Family
from numeric.fitting.problems import Optimum
from numeric.fitting.working import prior_weights
from numeric.formula.terms import Formula
from numeric.habits import advising
from numeric.inference import influence
from numeric.inference.covariance import Covariance, sandwich, ways
from numeric.inference.linear_functions import LinearFunctions
from numeric.inference.prediction import MeanPredictor
from numeric.models import notes
from numeric.models.fit import NotSavable, labels
from numeric.models.likelihood import LikelihoodFit
from numeric.models.saved import SavedFit
from numeric.printing.summaries import Residuals
from numeric.rows.rows import NotRepeatable, Rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FamilyFit(LikelihoodFit):
    """A fit that gives each row a mean, as those of `lm` and `glm` do. It reads its rows only when asked about them."""

    optimum: Optimum[Estimate]
    _kind: str | None = None  # as `robust` was given it
    _ways: tuple[Any, ...] = ()  # of clustering, each a column's name or a label for each row

    @classmethod
    def of(cls, optimum: Optimum[Estimate]) -> Self:
        estimate, rows = optimum.estimate, optimum.problem.rows
        coefficients = LinearFunctions(estimate.coef, estimate.coef_root, estimate.scale, Covariance.classic(optimum))
        aliased = ~estimate.aliasing.kept
        return cls(design=rows.design, functions=coefficients, aliased=aliased, nobs=rows.count, optimum=optimum)

    @property
    def estimate(self) -> Estimate:
        return self.optimum.estimate

    @property
    def family(self) -> Family:
        """The family, with its `name` and its `link.name`."""
        return self.estimate.family

    @property
    def fitted(self) -> "pd.Series[float]":
        """The mean that the model gives each row used."""
        return self._by_row(self.family.mean(self._eta()), "fitted")

    @property
    def linear_predictor(self) -> "pd.Series[float]":
        """The fitted values on the link's scale, offset included."""
        return self._by_row(self._eta(), "linear_predictor")

    @property
    def response(self) -> "pd.Series[float]":
        """The response as the model sees it: 0 and 1 for labels, a proportion for paired counts."""
        return self._by_row(self.rows.collect(lambda block: block.y), "response")

    @property
    def weights(self) -> "pd.Series[float]":
        """Each row's prior weight, times its trials for paired counts."""
        return self._by_row(self.rows.collect(prior_weights), "weight")

    @property
    def residuals(self) -> "pd.Series[float]":
        """Observed less fitted for a linear model, and deviance residuals for a generalised one, as in R."""
        return self.residuals_of("response" if self.least_squares else "deviance")

    def residuals_of(self, kind: str) -> "pd.Series[float]":
        """The `"response"`, `"pearson"`, `"deviance"` or `"working"` residuals."""
        return self._by_row(influence.residuals(self.rows, self.estimate, kind), "residual")

    @overload
    def predict(
        self, new: Any = None, *, interval: None = None, level: float = ..., se: Literal[False] = ..., scale: str = ...
    ) -> "pd.Series[float]": ...
    @overload
    def predict(
        self,
        new: Any = None,
        *,
        interval: Any = ...,
        level: float = ...,
        se: bool = ...,
        scale: str = ...,
        weights: Any = ...,
    ) -> pd.DataFrame: ...
    @advising
    def predict(
        self,
        new: Any = None,
        *,
        interval: str | None = None,
        level: float = 0.95,
        se: bool = False,
        scale: str = "response",
        weights: ArrayLike | None = None,
    ) -> "pd.Series[float] | pd.DataFrame":
        """The fitted mean at each row of `new`, or at the fit's own rows. A row with a missing value gets NaN.

        Args:
            new: A table with the predictors' columns, or an array for a fit made from arrays.
            interval: `"confidence"` for the mean or, in a linear model, `"prediction"` for a new observation. The
                result is then a frame of `fit`, `lower` and `upper`. A generalised model's interval is Wald's on the
                link scale, so a probability's stays between 0 and 1.
            level: The interval's level.
            se: Whether to give a frame with `std_error`, the standard error of the fitted mean.
            scale: `"response"` for the mean, or `"link"` for the linear predictor.
            weights: The weights that the new observations would have, for a prediction interval.
        """
        if interval == "prediction" and new is None and weights is None and self.rows.weighted:
            weights = self.weights.to_numpy()
        targets = self.rows if new is None else self.rows.for_prediction(new)
        return self._predictor.predict(targets, interval=interval, level=level, se=se, scale=scale, weights=weights)

    def augment(self) -> pd.DataFrame:
        """A row for each row used: the model's data, then what that row does to the fit.

        The added columns are `fitted`, `residual`, `hat`, `sigma` (without the row), `cooks_d`, `std_residual`,
        `student_residual` and `dffits`. A data column with one of those names gets the suffix `_data`.
        """
        measures = self.rows.collect(partial(self._influence.measures, unweighted=self.least_squares))
        data = self.rows.data().rename(columns={name: f"{name}_data" for name in influence.MEASURES})
        added = pd.DataFrame(measures.T, index=data.index, columns=labels(influence.MEASURES), copy=False)
        return pd.concat([data, added], axis=1)

    def dfbetas(self) -> pd.DataFrame:
        """How far each row moves each coefficient, in standard errors."""
        changes = self.rows.collect(self._influence.dfbetas)
        changes[~np.isfinite(self.estimate.coef)] = np.nan
        return pd.DataFrame(changes.T, index=self.rows.labels(), columns=labels(self._names), copy=False)

    @advising
    def robust(self, kind: str | None = None, *, cluster: str | ArrayLike | None = None) -> Self:
        """The same fit, with a sandwich covariance behind its standard errors, tests and intervals.

        Args:
            kind: `"HC0"` to `"HC3"`. The default is HC3, or HC1 with clusters.
            cluster: A column's name, or a label for each row. Rows with the same label may be dependent. A list of
                two, such as `["firm", "year"]`, lets rows that share either be dependent.
        """
        fit = self._with(sandwich(self.optimum, kind or ("HC3" if cluster is None else "HC1"), cluster))
        for note in notes.on_sandwich(fit.functions, self._names):
            warn(note)
        return replace(fit, _kind=kind, _ways=() if cluster is None else tuple(map(copy, ways(self.rows, cluster))))

    def refitted(self, rows: Rows) -> Self:
        fit = super().refitted(rows)
        return fit.robust(self._kind, cluster=list(self._ways) or None) if self.sandwich else fit

    def _rows_of(self, formula: Formula, data: Any) -> Rows:
        if not all(isinstance(way, str) for way in self._ways):
            raise NotRepeatable(
                "This fit's clusters were given as labels for its own rows. Name their column, or update the plain fit."
            )
        return super()._rows_of(formula, data)

    @advising
    def vcov(self, kind: str | None = None, *, cluster: str | ArrayLike | None = None) -> pd.DataFrame:
        """The coefficients' covariance: the fit's own, or `"classic"`, or one that `robust` takes."""
        if cluster is not None or kind not in (None, "classic"):
            return self.robust(kind, cluster=cluster).vcov()
        return self._with(self._classic).vcov() if kind else super().vcov()

    @property
    def _classic(self) -> Covariance:
        return Covariance.classic(self.optimum)

    @property
    def _rss(self) -> float | None:
        is_least_squares = self.family.constant_variance and self.family.link.measure == "difference"
        return self.deviance if is_least_squares and not self.sandwich else None

    @property
    def _influence(self) -> influence.Influence:
        deviance = self.optimum.submodel.deviance / (self.optimum.dispersion or np.nan)
        return influence.Influence(self.estimate, deviance, self.df_residual, self._classic.sigma)

    def _with(self, covariance: Covariance) -> Self:
        return replace(self, functions=replace(self.functions, covariance=covariance))

    def _eta(self) -> Floats:
        return self.rows.collect(lambda block: self.estimate.working(block).eta)

    @property
    def _predictor(self) -> MeanPredictor:
        linear, weighted = self.estimate.predictor, self.rows.weighted
        return MeanPredictor(linear, self.family, self.covariance, self.least_squares, weighted)

    def _detached(self) -> SavedFit:
        predictor = self._predictor
        if cone := predictor.linear.divergence:
            cone = cone.distinct()
            if len(cone.edges) > cone.edges.shape[1]:
                raise NotSavable(
                    "The data are separated, so this fit's predictions rest on its rows themselves, and a saved model "
                    'holds none. Save a fit made with method="firth".'
                )
            predictor = replace(predictor, linear=replace(predictor.linear, divergence=cone))
        return SavedFit.of(self, self.rows.reader, predictor)

    @abstractmethod
    def _own_notes(self) -> Iterator[str]: ...

    def _summary_parts(self) -> dict[str, Any]:
        """What the summaries of `lm` and `glm` share."""
        return {
            "residuals": self._printed_residuals(),
            "coefficients": self._printed_coefficients(),
            "df_residual": self.df_residual,
            "dropped": self.rows.omitted.missing,
            "notes": (
                *notes.on_rows(self.rows),
                *notes.on_columns(self.rows, self.estimate.aliasing),
                *self._own_notes(),
                *filter(None, [self.covariance.description]),
                *notes.on_sandwich(self.functions, self._names),
                *self.notes,
            ),
        }

    def _printed_residuals(self) -> Residuals | None:
        if not self.rows.in_memory:
            return None
        values = influence.residuals(self.rows, self.estimate, "deviance") * (self.covariance.sigma > 0)
        if self.df_residual <= 5:
            return Residuals(values, self.rows.printed_labels())
        values.sort()
        places = np.linspace(0, len(values) - 1, 5)
        below, share = values[places.astype(int)], places % 1
        return Residuals(below + share * (values[np.ceil(places).astype(int)] - below))

    def _by_row(self, values: Floats, name: str) -> "pd.Series[float]":
        return pd.Series(values, index=self.rows.labels(), name=name, copy=False)
