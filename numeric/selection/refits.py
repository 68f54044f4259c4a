"""Fitting the neighbours of a model: one by one, or side by side so that they share each pass over the rows."""

from dataclasses import dataclass

import numpy as np

from numeric.arrays import Floats, Integers
from numeric.fitting.generalized import GeneralizedProblem
from numeric.fitting.likelihood import Likelihood
from numeric.fitting.problems import Problem, Submodel
from numeric.fitting.submodels import side_by_side


@dataclass(frozen=True, eq=False)
class Refits:
    """For any problem."""

    problem: Problem

    def submodel(self, columns: Integers, near: Submodel | None = None) -> Submodel:
        model = self.problem.submodel(columns, near)
        perfect = model.deviance < 0 or (model.rank == self.problem.nobs and not model.extra)
        return Submodel(model.columns, 0.0, model.point) if perfect else model

    def neighbours(self, model: Submodel, first: Integers, width: Integers) -> Floats:
        """The deviance with each run of columns switched in or out, or NaN where that takes a fit of its own."""
        return np.full(len(first), np.nan)


@dataclass(frozen=True, eq=False)
class BatchedRefits(Refits):
    """For a generalised model whose neighbours can be fitted side by side."""

    problem: GeneralizedProblem

    def neighbours(self, model: Submodel, first: Integers, width: Integers) -> Floats:
        problem = self.problem
        places = np.arange(len(problem.rows.design.columns))
        inside = np.zeros(len(places), dtype=bool)
        inside[model.columns] = True
        masks = inside ^ ((places >= first[:, None]) & (places < (first + width)[:, None]))
        columns, point = np.flatnonzero(inside | masks.any(axis=0)), model.point
        likelihood = Likelihood(problem.rows, problem.family, problem.origin, columns)
        if point and len(columns) > model.rank:
            solution = np.zeros(len(columns))
            solution[inside[columns]] = point.solution
            point = likelihood.at(solution)
        return side_by_side(problem, likelihood, point, masks[:, columns]) if point else np.full(len(first), np.nan)
