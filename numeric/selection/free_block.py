"""Whether a node of a linear model's tree can be searched by updating matrices, and the matrices to start from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from numeric.arrays import Floats, Integers, Mask
from numeric.factor.triangle import Triangle
from numeric.selection.space import CodedDesign, Places
from numeric.selection.sweeps import Sweeps
from numeric.selection.tree import Tree, fewest_columns
from numeric.selection.updates import MOST_GROWTH, Updates, whole_upper


@dataclass(frozen=True, eq=False)
class FreeBlock:
    """The free terms' columns and the response, less their projection on the fixed terms.

    That projection is made with all the triangle's digits, so collinearity among the fixed terms does no harm.
    """

    triangle: Triangle  # of the fixed columns and then the free ones
    scale: float  # from its sums of squares to deviances
    terms: Integers  # as the tree numbers them
    widths: Integers

    @classmethod
    def of(cls, coded: CodedDesign, fixed: Places, free: Integers, terms: Integers) -> "FreeBlock":
        assert isinstance(coded.fitter, Updates)
        widths = coded.width[free]
        columns = np.repeat(coded.first[free] - (widths.cumsum() - widths), widths) + np.arange(widths.sum())
        triangle = coded.problem.aliasing.select(np.append(coded.inside(fixed).nonzero()[0], columns))
        return cls(triangle, coded.fitter.scale, terms, widths)

    @property
    def well_conditioned(self) -> bool:
        """Rounding errors grow with the collinearity, and with the share of the response that is explained."""
        total = self._squares[-1]
        return bool(self._kept.all() and self._inflation.max() * total < MOST_GROWTH * self.triangle.residual_ss)

    @property
    def culprit(self) -> int | None:
        """The term that is aliased or most collinear, unless the trouble is rather that the fit is so close."""
        owners = np.repeat(self.terms, self.widths)
        if not self._kept.all():
            return int(owners[self._kept.argmin()])
        collinear = self._inflation.max() * self.triangle.residual_ss > self._squares[-1]
        return int(owners[self._inflation.argmax()]) if collinear else None

    def sweep_state(self, tree: Tree, depth: int) -> tuple[Tree, Sweeps]:
        """The tree and the matrices with which `sweeps` can start at this depth."""
        upper = self._upper * np.sqrt(np.append(1 / self._squares[:-1], self.scale))
        start, stop = np.zeros((2, len(tree.contains)), dtype=np.intp)
        stop[self.terms] = self.widths.cumsum()
        start[self.terms] = stop[self.terms] - self.widths
        for term in self.terms[self.widths > 1]:  # orthogonal columns within a term tighten its share
            run = slice(start[term], stop[term])
            upper[:, run] = np.linalg.qr(upper[:, run]).Q
        gram, inverse = np.zeros((2, len(tree.fixed), len(upper), len(upper)))
        gram[depth] = upper.T @ upper
        inverse[depth, :-1, :-1] = np.linalg.inv(gram[depth, :-1, :-1])
        inverse[depth, :-1, -1] = inverse[depth, :-1, :-1] @ gram[depth, :-1, -1]
        tree.rank[depth], tree.whole[depth] = self._fixed_rank, self.triangle.residual_ss * self.scale
        owner, scratch = np.full(len(tree.fixed), depth), np.zeros((2 + self.widths.max(), len(upper)))
        return tree._replace(added_rank=fewest_columns(self.widths)), Sweeps(start, stop, gram, inverse, owner, scratch)

    @cached_property
    def _kept(self) -> Mask:
        return self.triangle.kept[-self.widths.sum() :]

    @property
    def _fixed_rank(self) -> int:
        return self.triangle.rank - int(np.count_nonzero(self._kept))

    @cached_property
    def _upper(self) -> Floats:
        return whole_upper(self.triangle)[self._fixed_rank :, -1 - len(self._kept) :]

    @cached_property
    def _squares(self) -> Floats:
        squares: Floats = (self._upper**2).sum(axis=0)
        return squares

    @cached_property
    def _inflation(self) -> Floats:
        inflation: Floats = self._squares[:-1] * (self.triangle.root[-len(self._kept) :] ** 2).sum(axis=1)
        return inflation
