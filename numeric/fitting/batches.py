"""Many small models with the same columns, fitted together so that each NumPy call serves them all.

Only ordinary ones are. A model that is aliased, ill-conditioned, separated, fitted perfectly or slow to converge is
marked, for the caller to fit alone.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from numeric.arrays import Floats, Integers, Mask
from numeric.factor.origin import DATA_ROUNDING
from numeric.fitting.families import IDENTITY, Family
from numeric.fitting.newton import CONVERGED
from numeric.fitting.working import LEAST_WEIGHT
from numeric.rows.rows import Rows

BATCH_VALUES = 2**17
MOST_COLUMNS, MOST_STEPS = 40, 30
MOST_INFLATION = 1e5  # of a variance by collinearity. Whitened columns lose digits only to its square root
SLIGHT_INFLATION, LOOSE = 100, 0.97  # with less inflation and R², a linear model's first step is its last
MOST_FLATTENING = 1e3  # of a variance by the change in the weights after the first step
CLOSE = 1e-8  # residuals with a smaller share of the squares need extended precision
STILL = 1e-5  # a last step that moves no η by more shows that the data are not separated


class Fits(NamedTuple):
    """A row for each model. The rest of a row means nothing unless it is `ordinary`."""

    ordinary: Mask
    coef: Floats
    variances: Floats  # for a dispersion of 1
    deviance: Floats
    pearson: Floats
    explained: Floats  # a linear model's SSR

    @classmethod
    def blank(cls, count: int, columns: int) -> "Fits":
        return cls(np.zeros(count, dtype=bool), *np.full((2, count, columns), np.nan), *np.full((3, count), np.nan))

    def put(self, places: Integers, others: "Fits") -> None:
        for mine, theirs in zip(self, others, strict=True):
            mine[places] = theirs


@dataclass(frozen=True, eq=False)
class Batch:
    """The rows of some models. Each array's first axis is the model, or 1 if they share it, and its last is the row."""

    x: Floats
    y: Floats
    weights: Floats
    offset: Floats
    intercept: bool
    rounding: float  # of the data

    @classmethod
    def of(cls, rows: Rows, models: int = 1) -> "Batch":
        """From the models' rows, one model after another and equally many each."""
        block, coarse = rows.whole(), rows.coarse_rounding()
        x, y = block.x.reshape(len(block.x), models, -1).swapaxes(0, 1), block.y.reshape(models, -1)
        weights = np.ones((1, 1)) if block.weights is None else block.weights.reshape(y.shape)
        offset = np.zeros((1, 1)) if block.offset is None else block.offset.reshape(y.shape)
        rounding = DATA_ROUNDING if coarse is None else float(coarse.max())
        return cls(x, y, weights, offset, rows.design.formula.intercept, rounding)

    def counted(self, counts: Integers | Mask) -> "Batch":
        """With each row counted this many times in each model."""
        return replace(self, weights=self.weights * counts)


def most_rows(family: Family, columns: int) -> int:
    """Of a model that gains by being fitted with others. It is 0 unless every maximum is the only one."""
    suits = 0 < columns <= MOST_COLUMNS and family.formulas.concave and not family.formulas.sign
    return BATCH_VALUES // (4 * columns) if suits else 0


@np.errstate(all="ignore")
def fit_together(batch: Batch, family: Family) -> Fits:
    """Centre the columns, whiten them by the first step's weights, and climb by Fisher's scoring."""
    x, y, prior, offset = batch.x, batch.y, batch.weights, batch.offset
    shares = prior if len(x) > 1 else prior.sum(axis=0, keepdims=True)
    shares = (shares / shares.sum(axis=1, keepdims=True) if batch.intercept else np.zeros_like(shares))[..., None]
    centre, level = (x @ shares)[..., 0], np.zeros((1, 1))
    centre[:, 0] = 0
    x = x - centre[..., None]
    linear = family.constant_variance and family.link is IDENTITY
    if linear:
        level = ((y - offset)[:, None] @ shares)[..., 0]
        y, offset = y - offset - level, np.zeros((1, 1))

    eta = family.start(y, prior)
    _, score, weight = family.terms(y, eta)
    information, sums = _products(x, prior * weight, prior * (score + weight * (eta - offset)))
    basis, squares = _inverse_root(information), np.einsum("gii->gi", information)
    variances, least = _squares(basis), (1e3 * batch.rounding) ** 2
    sound = (squares * variances < MOST_INFLATION) & (least * centre**2 * squares[:, :1] * variances < 1)
    sound &= (squares > 1e-200) & (squares < 1e200) & (least * squares * variances < 1)

    solution, usable = (sums[:, None] @ basis)[:, 0], sound.all(axis=1)
    plain = linear and ((squares * variances)[usable] < SLIGHT_INFLATION).all()
    if plain and (_squares(solution) < LOOSE * np.vecdot(prior, y * y))[usable].all():
        deviances = family.terms(y, ((solution[:, None] @ basis.swapaxes(1, 2)) @ x)[:, 0])[0]
        root = np.eye(x.shape[1])
        deviance = pearson = np.where(usable, np.vecdot(prior, deviances), np.nan)
    else:
        whitened = replace(batch, x=basis.swapaxes(1, 2) @ x, y=y, offset=offset)
        solution, root, deviance, pearson = _climb(whitened, family, solution, np.flatnonzero(usable))
    floor = CLOSE * (_squares(solution) + family.link.saturates * squares[:, 0])
    ordinary = (pearson > floor + least * level[:, 0] ** 2 * squares[:, 0] + 1e-200) & (pearson < 1e200)
    basis[:, 0] -= (centre[:, None] @ basis)[:, 0]
    coef = (basis @ solution[..., None])[..., 0]
    coef[:, 0] += level[:, 0]
    explained = _squares(solution[:, int(batch.intercept) :])
    return Fits(ordinary, coef, _squares(basis @ root), deviance, pearson, explained)


def _climb(batch: Batch, family: Family, solution: Floats, active: Integers) -> tuple[Floats, Floats, Floats, Floats]:
    """Each solution, the root of its covariance, and its deviance and Pearson's sum: NaN if it is not found."""
    (count, width), length = solution.shape, batch.x.shape[2]
    root, (deviance, pearson) = np.zeros((count, width, width)), np.full((2, count), np.nan)
    arrays, going = [batch.x, batch.y, batch.weights, batch.offset], active
    for _ in range(MOST_STEPS):
        if not len(active):
            break
        if len(going) < len(arrays[0]):
            arrays = [array[going] if len(array) > 1 else array for array in arrays]
        x, y, prior, offset = arrays
        deviances, score, weight = family.terms(y, (solution[active, None] @ x)[:, 0] + offset)
        information, sums = _products(x, prior * weight, prior * score)
        roots, totals = _inverse_root(information), np.vecdot(prior, deviances)
        effects = sums[:, None] @ roots
        step = effects @ roots.swapaxes(1, 2)
        solution[active] += step[:, 0]
        steady = _squares(roots).sum(axis=1) < MOST_FLATTENING * width
        done = steady & (_squares(effects[:, 0]) <= CONVERGED**2 * (1 if family.fixed_dispersion else totals / length))
        if done.any():
            if family.link.saturates:
                done &= np.abs(step @ x).max(axis=(1, 2)) < STILL
            root[active[done]], deviance[active[done]] = roots[done], totals[done]
            pearson[active[done]] = np.vecdot(prior, score * score / np.maximum(weight, LEAST_WEIGHT))[done]
        going = np.flatnonzero(steady & ~done)
        active = active[going]
    return solution, root, deviance, pearson


def _products(x: Floats, weights: Floats, scores: Floats) -> tuple[Floats, Floats]:
    return (x * weights[:, None]) @ x.swapaxes(1, 2), (x @ scores[..., None])[..., 0]


def _inverse_root(information: Floats) -> Floats:
    """Each upper triangle W with W W′ the inverse, or NaN. NumPy's Cholesky would fail all the models for one."""
    gram = np.ascontiguousarray(information.transpose(1, 2, 0))
    root = np.zeros_like(gram)
    for j in range(len(gram)):
        parts = np.einsum("ikg,ig->kg", root[:j, :j], gram[:j, j])
        root[j, j] = 1 / np.sqrt(gram[j, j] - np.einsum("kg,kg->g", parts, parts))
        root[:j, j] = np.einsum("ikg,kg->ig", root[:j, :j], parts) * -root[j, j]
    return np.ascontiguousarray(root.transpose(2, 0, 1))


def _squares(values: Floats) -> Floats:
    squares: Floats = np.einsum("...i,...i->...", values, values)
    return squares
