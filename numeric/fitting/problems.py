"""A design with its response, ready to be fitted on any of its columns. Fits, ANOVA and selection are built on this."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from numeric import generated
from numeric.arrays import Floats, Integers
from numeric.factor.triangle import Triangle
from numeric.fitting.estimate import Estimate
from numeric.fitting.families import GAUSSIAN, Dispersion, Family
from numeric.fitting.likelihood import Penalty
from numeric.fitting.newton import Point
from numeric.fitting.reduction import least_squares
from numeric.fitting.response import check_kind
from numeric.fitting.saturated import Saturated
from numeric.rows.rows import Rows

E = TypeVar("E")
Real = TypeVar("Real", float, Floats)


@dataclass(frozen=True, eq=False)
class Submodel:
    """The best fit on some of a design's columns."""

    columns: Integers  # those that are not aliased
    deviance: float
    point: Point | None = None  # where its iteration stopped, as a start for its neighbours
    extra: int = 0  # parameters beyond one for each column

    @property
    def rank(self) -> int:
        return len(self.columns) + self.extra


@dataclass(frozen=True, eq=False)
class Optimum(Generic[E]):
    """The best fit on all of a design's columns."""

    problem: "Problem"
    submodel: Submodel
    estimate: E
    pearson: float  # the sum of the squared Pearson residuals, or 0 if they are only rounding

    @property
    def dispersion(self) -> float:
        return self.problem.dispersion_from(self.pearson, self.submodel.rank)


class Problem(ABC):
    """Its deviances and dispersions are in squares of `unit`, which keeps them in range for any response."""

    rows: Rows
    penalty: Penalty | None

    @property
    @abstractmethod
    def name(self) -> str:
        """That of its family."""

    @property
    @abstractmethod
    def link_name(self) -> str: ...

    @property
    @abstractmethod
    def dispersion(self) -> Dispersion: ...

    @property
    @abstractmethod
    def aliasing(self) -> Triangle:
        """A triangle of the whole design, which says what is aliased."""

    @abstractmethod
    def on(self, rows: Rows) -> "Problem":
        """The same kind of model on other rows or terms."""

    @abstractmethod
    def solve(self) -> Optimum[Any]: ...

    @abstractmethod
    def submodel(self, columns: Integers, near: Submodel | None = None) -> Submodel:
        """Fit these columns, starting from a similar model if one is given. An intercept must stay, and stay first."""

    @abstractmethod
    def log_likelihood(self, deviance: float) -> float:
        """That of any submodel with this deviance."""

    def is_like(self, other: "Problem") -> bool:
        """Whether their deviances are on one scale."""
        return (type(self), self.name, self.link_name) == (type(other), other.name, other.link_name)

    def deviance_of(self, other: Optimum[Any]) -> float:
        """That of a like problem's fit, on this one's scale."""
        return other.problem.in_units(other.submodel.deviance, self.unit)

    @property
    def nobs(self) -> int:
        """The number of observations, which is more than that of rows where weights count them."""
        return self.rows.count

    def solved_on(self, rows: Rows) -> Optimum[Any]:
        with rows.threads():
            return self.on(rows).solve()

    def pearson(self, model: Submodel) -> float:
        return model.deviance

    @property
    def fixed_dispersion(self) -> bool:
        return self.dispersion is Dispersion.FIXED

    @property
    def nuisance(self) -> int:
        """The number of parameters beside the coefficients."""
        return int(not self.fixed_dispersion)

    @property
    def unit(self) -> float:
        return 1.0

    def in_units(self, deviances: Real, unit: float = 1.0) -> Real:
        """Deviances in squares of the response's own unit, or of another."""
        with np.errstate(over="ignore"):
            return deviances * (self.unit / unit) * (self.unit / unit)

    def dispersion_from(self, pearson: float, rank: int) -> float:
        if self.fixed_dispersion:
            return 1.0
        return generated.mean_square(pearson, self.rows.count - rank) if self.rows.count > rank else math.nan


class FamilyProblem(Problem):
    """A model in which each row has one linear predictor, and a family that turns it into a distribution."""

    family: Family

    @property
    def name(self) -> str:
        return self.family.name

    @property
    def link_name(self) -> str:
        return self.family.link.name

    @property
    def dispersion(self) -> Dispersion:
        return self.family.dispersion

    @cached_property
    def saturated(self) -> Saturated:
        return Saturated(self.rows, self.family)

    def log_likelihood(self, deviance: float) -> float:
        return self.saturated.log_likelihood(deviance) - self.rows.count * math.log(self.unit)


@dataclass(frozen=True, eq=False)
class LinearProblem(FamilyProblem):
    rows: Rows
    triangle: Triangle
    family, penalty = GAUSSIAN, None

    @classmethod
    def on(cls, rows: Rows) -> "LinearProblem":
        check_kind(rows, GAUSSIAN)
        return cls(rows, least_squares(rows))

    @property
    def aliasing(self) -> Triangle:
        return self.triangle

    @property
    def unit(self) -> float:
        return self.triangle.origin.unit

    def solve(self) -> Optimum[Estimate]:
        triangle = self.triangle
        whole = Submodel(triangle.kept.nonzero()[0], triangle.residual_ss)
        return Optimum(self, whole, Estimate.of_least_squares(triangle), whole.deviance)

    def submodel(self, columns: Integers, near: Submodel | None = None) -> Submodel:
        triangle = self.triangle.select(columns)
        return Submodel(columns[triangle.kept], triangle.residual_ss)


def columns_of(rows: Rows, terms: Iterable[int]) -> Integers:
    """The intercept's column, then those of the terms at these places in the formula."""
    chosen = np.array([-1, *terms], dtype=np.intp) + 1
    turns = np.full(len(rows.design.formula.terms) + 1, len(chosen))
    turns[chosen] = np.arange(len(chosen))
    turns = turns[list(rows.design.assign)]
    return turns.argsort(kind="stable")[: np.count_nonzero(turns < len(chosen))]
