"""A model beside each model that is one term away: the table behind `drop1`, `add1` and every move of `step`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from numeric import generated
from numeric.arrays import Floats, Integers
from numeric.fitting.families import Dispersion
from numeric.formula.terms import Formula
from numeric.inference import tails
from numeric.selection.space import Candidate, Places, SearchSpace


@dataclass(frozen=True, eq=False)
class Changes:
    """The arrays have a row for the model itself, then one for each term dropped, then one for each term added."""

    space: SearchSpace
    model: Candidate
    drops: Sequence[int]
    adds: Sequence[int]
    deviance: Floats
    rank: Integers

    @classmethod
    def around(cls, space: SearchSpace, model: Candidate, drops: Sequence[int], adds: Sequence[int]) -> "Changes":
        """As in R, a drop deletes columns, and an addition takes them from a design that has all the candidates."""
        wider = space.coded(space.in_order([*model.places, *adds])) if adds else model.coded
        if wider is model.coded:
            parts = [space.neighbours(model, [*drops, *adds])]
        else:
            parts = [space.neighbours(model, drops)]
            own = {space.terms[place] for place in model.places}
            if {coding for coding in model.coded.codings if coding[0] in own} <= wider.codings:
                parts.append(space.neighbours(space.within(wider, model.places), adds))
            else:  # the candidates would recode the model itself
                parts.append(space.each([space.in_order([*model.places, place]) for place in adds], model))
        deviance = np.concatenate([[model.fitted.deviance], *[part[0] for part in parts]])
        return cls(space, model, drops, adds, deviance, np.concatenate([[model.fitted.rank], *[p[1] for p in parts]]))

    def after(self, row: int) -> Places:
        """The terms of a row's model."""
        if row > len(self.drops):
            return self.space.in_order([*self.model.places, self.adds[row - 1 - len(self.drops)]])
        return tuple([place for place in self.model.places if place != self.drops[row - 1]])

    def labels(self, formula: Formula) -> tuple[list[str], list[str]]:
        """Those of the drops as the model's formula writes them, and those of the additions as the scope does."""
        terms, written = self.space.terms, {term: term.label for term in formula.terms}
        return [written[terms[place]] for place in self.drops], [terms[place].label for place in self.adds]

    @property
    def df(self) -> Floats:
        df: Floats = np.append(np.nan, np.abs(self.rank[1:] - self.rank[0]))
        return df

    def gains(self, misfit: Floats) -> Floats:
        """How much less of some measure the larger model of each pair has."""
        signs = np.repeat([np.nan, 1, -1], [1, len(self.drops), len(self.adds)])
        with np.errstate(invalid="ignore"):
            gains: Floats = np.maximum(signs * (misfit - misfit[0]), 0) + 0.0
        return gains

    def scores(self, penalty: float) -> Floats:
        """Each row's AIC. As in R, the rows of a gamma model all keep its dispersion."""
        space = self.space
        if space.problem.dispersion is not Dispersion.SHAPE:
            return space.scores(self.deviance, self.rank, penalty)
        scores: Floats = self._misfit() + penalty * self.rank
        return scores - float(scores[0] - space.scores(self.deviance[:1], self.rank[:1], penalty)[0])

    @np.errstate(all="ignore")
    def test(self, kind: str) -> tuple[Floats, Floats]:
        """Each row's `"f"` or `"chisq"` statistic and its p-value. A perfect fit leaves no error to test against."""
        df = np.where(self.df > 0, self.df, np.nan)
        if kind == "chisq":
            statistic = self.gains(np.where(np.isfinite(misfit := self._misfit()), misfit, np.nan))
            return statistic, tails.chi_squared_tail(statistic, df)
        error, df_residual = np.minimum(self.deviance, self.deviance[0]), self.df_residual
        error[(error <= 0) | (df_residual <= 0)] = np.nan
        statistic = generated.f_statistic(self.gains(self.deviance), error, df, df_residual)
        return statistic, np.asarray(special.fdtrc(df, df_residual, statistic), dtype=float)

    @property
    def df_residual(self) -> Floats:
        """That of the larger model of each pair."""
        return np.asarray(self.space.count - np.maximum(self.rank, self.rank[0]), dtype=float)

    def columns(self, penalty: float, test: str) -> dict[str, Floats]:
        """The table, under R's names."""
        space = self.space
        columns = {"Df": self.df} | space.deviance_columns(self.deviance, self.gains(self.deviance))
        if space.problem.dispersion is not Dispersion.QUASI:
            columns["AIC"] = self.scores(penalty)
        if test != "none":
            statistic, p_value = self.test(test)
            columns |= {"F value": statistic} if test == "f" else space.ratio_columns(statistic)
            columns["Pr(>F)" if test == "f" else "Pr(>Chi)"] = p_value
        return columns

    @np.errstate(all="ignore")
    def _misfit(self) -> Floats:
        """Minus twice each row's log-likelihood, but for a constant."""
        if self.space.problem.dispersion is Dispersion.NORMAL:
            return generated.selection_aic(self.deviance, self.space.count, 0, 0)
        return self.deviance / self.space.dispersion(self.model)
