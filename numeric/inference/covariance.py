"""How uncertain the coefficients are: by the model's own assumptions, or by a sandwich that does without them."""

import math
from dataclasses import dataclass
from functools import partial
from operator import add
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from numeric import generated
from numeric.arrays import Floats, Integers
from numeric.errors import RegressionError
from numeric.fitting.estimate import Estimate
from numeric.fitting.problems import Optimum
from numeric.fitting.working import squared_lengths
from numeric.inference.influence import leverage
from numeric.rows.rows import Block, Rows

KINDS = ("HC0", "HC1", "HC2", "HC3")
ROUNDING = 3e-7  # a sandwich is the root of a sum of squares, and rests on an estimate that is right to 1e-8


class CovarianceUnavailable(RegressionError):
    """That covariance does not exist for this fit."""


@dataclass(frozen=True, eq=False)
class Covariance:
    """The covariance of the whitened coefficients: `sigma²` times I, or times `mixing mixing′` for a sandwich."""

    sigma: float  # in the response's own units
    df: float  # of the t distribution for tests; infinite for the normal
    mixing: Floats | None = None
    description: str | None = None
    clustered: bool = False
    deficit: Floats | None = None  # as `mixing`, for a part that two-way clustering subtracts

    @classmethod
    def classic(cls, optimum: Optimum[Any]) -> "Covariance":
        problem = optimum.problem
        df = math.inf if problem.fixed_dispersion else problem.rows.count - optimum.submodel.rank
        return cls(math.sqrt(optimum.dispersion) * problem.unit, df)

    def spread(self, whitened: Floats) -> Floats:
        """For whitened linear functions in rows, the root of their covariance in units of `sigma`."""
        return whitened if self.mixing is None else whitened @ self.mixing

    def products(self, whitened: Floats) -> Floats:
        """Their covariance in squares of `sigma`."""
        root = self.spread(whitened)
        if self.deficit is None:
            return root @ root.T
        lost = whitened @ self.deficit
        return root @ root.T - lost @ lost.T

    def squares(self, whitened: Floats) -> Floats:
        """Its diagonal, which a deficit can make negative."""
        squares = squared_lengths(self.spread(whitened).T)
        return squares if self.deficit is None else squares - squared_lengths((whitened @ self.deficit).T)

    @property
    def floor(self) -> float:
        """The share of a classic standard error below which a sandwich's is only rounding."""
        if self.mixing is None or not self.sigma:
            return 0.0
        return ROUNDING * float(np.abs(self.mixing).max(initial=1))


def sandwich(optimum: Optimum[Estimate], kind: str, cluster: str | ArrayLike | None) -> Covariance:
    name, rows, classic = str(kind).upper(), optimum.problem.rows, Covariance.classic(optimum)
    if name not in KINDS:
        raise CovarianceUnavailable(f"There is no sandwich covariance {kind!r}. Choose from {', '.join(KINDS)}.")
    df_residual = rows.count - optimum.submodel.rank
    if df_residual == 0:
        raise CovarianceUnavailable("The fit has no residual degrees of freedom, so no variance can be estimated.")
    scores = partial(_scores, optimum.estimate, classic.sigma or 1.0, name)
    if cluster is None:
        meat = rows.reduce(partial(_meat, scores), add) * (rows.count / df_residual if name == "HC1" else 1)
        df, description = classic.df, f"Standard errors allow for unequal variances ({name})."
    else:
        if name not in ("HC0", "HC1"):
            raise CovarianceUnavailable(f"{name} is not defined for clusters. Use HC1 or HC0.")
        clusterings = ways(rows, cluster)
        codes, counts = zip(*(clusters(rows, way) for way in clusterings), strict=True)
        meat, *others = (_clustered_meat(rows, scores, each) for each in codes)
        if others:
            crossed = pd.factorize(codes[0] * counts[1] + codes[1])[0]
            meat = generated.two_way_meat(meat, others[0], _clustered_meat(rows, scores, crossed))
        meat *= (rows.count - 1) / df_residual if name == "HC1" else 1
        df = classic.df if np.isinf(classic.df) else min(classic.df, min(counts) - 1)
        within = " and ".join(
            f"{count} clusters of {way}" if isinstance(way, str) else f"{count} clusters"
            for way, count in zip(clusterings, counts, strict=True)
        )
        description = f"Standard errors allow for dependence within {within} ({name})."
    if not np.isfinite(meat).all():
        raise CovarianceUnavailable(
            f"{name} divides by 1 - leverage, and some row has leverage 1: it alone decides a coefficient. "
            "Use HC1, or merge the level that has a single row."
        )
    variances, axes = np.linalg.eigh(meat)
    mixing, negative = axes * np.sqrt(variances.clip(0)), variances < -(ROUNDING**2) * np.abs(variances).max(initial=1)
    deficit = axes[:, negative] * np.sqrt(-variances[negative]) if negative.any() else None
    return Covariance(classic.sigma, df, mixing, description, cluster is not None, deficit)


@np.errstate(all="ignore")
def _scores(estimate: Estimate, sigma: float, kind: str, block: Block) -> Floats:
    residual = estimate.working(block).residual / sigma
    whitened = estimate.whitened(block)
    if kind == "HC2":
        residual = generated.standardized_residual(residual, leverage(whitened), 1.0)
    elif kind == "HC3":
        residual = generated.press_residual(residual, leverage(whitened))
    whitened *= residual
    return whitened


@np.errstate(all="ignore")
def _meat(scores: "partial[Floats]", block: Block) -> Floats:
    values = scores(block)
    return np.asarray(np.dot(values, values.T))


@np.errstate(all="ignore")
def _clustered_meat(rows: Rows, scores: "partial[Floats]", codes: Integers) -> Floats:
    """The products of the clusters' total scores. In order of cluster, only a block's first and last run past it."""
    order = np.argsort(codes, kind="stable")
    ordered = codes[order]

    def part(block: Block) -> tuple[Floats, list[Integers], list[Floats]]:
        own, sums = _runs(ordered[block.start :][: len(block.y)], scores(block))
        ends = sorted({0, len(own) - 1})
        return sums[:, 1:-1] @ sums[:, 1:-1].T, [own[ends]], [sums[:, ends]]

    inner, end_codes, end_sums = rows.take(order).reduce(part, lambda a, b: (a[0] + b[0], a[1] + b[1], a[2] + b[2]))
    _, sums = _runs(np.concatenate(end_codes), np.hstack(end_sums))
    count = int(ordered[-1]) + 1
    return (inner + sums @ sums.T) * count / (count - 1)


def _runs(codes: Integers, values: Floats) -> tuple[Integers, Floats]:
    """Each run's code, and the sums of its values."""
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    return codes[starts], np.add.reduceat(values, starts, axis=1)


def ways(rows: Rows, cluster: Any) -> list[Any]:
    """One clustering or two, each a column's name or a label for each row."""
    if isinstance(cluster, pd.DataFrame):
        clusterings = [column for _, column in cluster.items()]
    elif isinstance(cluster, list | tuple) and len(cluster) < min(rows.count, 4):
        clusterings = list(cluster)
    else:
        return [cluster]
    if not 1 <= len(clusterings) <= 2:
        raise CovarianceUnavailable('Cluster by one column or by two, as in cluster=["firm", "year"].')
    return clusterings


def clusters(rows: Rows, cluster: str | ArrayLike) -> tuple[Integers, int]:
    codes, count = rows.groups("cluster", cluster)
    if (codes < 0).any():
        raise CovarianceUnavailable(
            f"Row {rows.labels()[int(codes.argmin())]} has no cluster. Fill it in or leave it out."
        )
    if count < 2:
        raise CovarianceUnavailable("All rows are in one cluster. A clustered covariance needs many.")
    return codes, count
