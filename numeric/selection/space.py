"""The terms that a search may use, on rows fixed once for all of them, and the models that they make."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from numeric import generated
from numeric.arrays import Floats, Integers, Mask
from numeric.fitting.maximum import NotConverged
from numeric.fitting.problems import LinearProblem, Problem, Submodel
from numeric.fitting.submodels import can_share
from numeric.formula.contrasts import Coding, code_terms
from numeric.formula.terms import Formula, Term
from numeric.models.likelihood import LikelihoodFit
from numeric.rows.rows import Rows
from numeric.selection.refits import BatchedRefits, Refits
from numeric.selection.updates import Updates

Places: TypeAlias = tuple[int, ...]  # of terms in a search space
Codings: TypeAlias = frozenset[tuple[Term, frozenset[str]]]  # each term, and its factors that have every level's column


@dataclass(frozen=True, eq=False)
class CodedDesign:
    """A design that holds some of a search space's terms, coded one way."""

    problem: Problem
    fitter: Refits
    owners: Integers  # by column: the place of its term, or -1 for the intercept
    first: Integers  # by place: the term's columns
    width: Integers

    def inside(self, places: Places) -> Mask:
        """The columns of the intercept and these terms."""
        chosen = np.zeros(len(self.first) + 1, dtype=bool)
        chosen[[*places, -1]] = True
        return chosen[self.owners]

    @cached_property
    def codings(self) -> Codings:
        design = self.problem.rows.design
        return _codings(design.formula.terms, design.codings)


class Candidate(NamedTuple):
    places: Places  # in the order of its formula
    coded: CodedDesign
    columns: Integers  # including any that are aliased
    fitted: Submodel


class SearchSpace:
    """Terms to choose from. Deviances are in the units of its problem.

    Args:
        problem: One whose design has exactly these terms, in any order.
        terms: In the order in which they are tried.
    """

    deviance_name = "Deviance"
    updatable = False  # a neighbour's deviance comes from updating a matrix, with no pass over the rows

    def __init__(self, problem: Problem, terms: Sequence[Term]) -> None:
        self.problem, self.terms = problem, tuple(terms)
        self.count = problem.nobs
        self.formula = problem.rows.design.formula
        self._places = {term: place for place, term in enumerate(self.terms)}
        self._designs = [self._code(problem)]

    def on(self, rows: Rows) -> "SearchSpace":
        """The same terms on other rows with the same design."""
        return type(self)(self.problem.on(rows), self.terms)

    def places(self, terms: Iterable[Term]) -> Places:
        return tuple([self._places[term] for term in terms])

    def formula_of(self, places: Iterable[int]) -> Formula:
        return self.formula.with_terms([self.terms[place] for place in places])

    @cached_property
    def nesting(self) -> list[tuple[int, int]]:
        """Each pair of a term and one of its margins."""
        products = [(place, term) for place, term in enumerate(self.terms) if len(term.variables) > 1]
        return [(place, k) for place, term in products for k, other in enumerate(self.terms) if term.contains(other)]

    def droppable(self, places: Places, kept: Iterable[int] = ()) -> list[int]:
        """A model's terms that are within none of its others."""
        inside = set(places)
        held = {margin for term, margin in self.nesting if term in inside}.union(kept)
        return [place for place in places if place not in held]

    def addable(self, places: Places) -> list[int]:
        """The terms outside a model that wait for no margin."""
        inside = set(places)
        barred = inside.union([term for term, margin in self.nesting if margin not in inside])
        return [place for place in range(len(self.terms)) if place not in barred]

    def in_order(self, places: Iterable[int]) -> Places:
        """As a formula has them: by degree, and otherwise as they came."""
        return tuple(sorted(places, key=lambda place: len(self.terms[place].variables)))

    @cached_property
    def recoders(self) -> frozenset[int]:
        """The terms whose coming or going can change how a factor is coded, even when margins are respected."""
        touched = {label for place, _ in self._loose for label in self.terms[place].members}
        return frozenset(place for place, term in enumerate(self.terms) if term.members & touched)

    def anchor(self, places: Places) -> int | None:
        """A factor among these terms that stands in for the intercept, if the lack of one is all that recodes."""
        if all(not rest or rest in self._known for _, rest in self._loose):
            return next((place for place, rest in self._loose if not rest and place in places), None)
        return None

    @cached_property
    def erratic(self) -> frozenset[int]:
        """The terms that can make a fit worse. R codes `f:g` after `x:f` as if `f` were in, and so loses columns."""
        return frozenset(
            culprit
            for place, rest in self._loose
            for other, term in enumerate(self.terms)
            if rest and rest not in self._known and rest < term.members and not term.members - rest <= self._factors
            for culprit in (place, other)
        )

    @cached_property
    def _loose(self) -> list[tuple[int, frozenset[str]]]:
        """Each factor whose coding no margin settles: the place of its term, and the rest of that term."""
        uses = [
            (k, term.members - {label}) for k, term in enumerate(self.terms) for label in term.members & self._factors
        ]
        return [
            (place, rest) for place, rest in uses if not self.formula.intercept or (rest and rest not in self._known)
        ]

    @cached_property
    def _known(self) -> set[frozenset[str]]:
        return {term.members for term in self.terms}

    @cached_property
    def _factors(self) -> frozenset[str]:
        shapes = self.problem.rows.design.shapes
        return frozenset(label for label in self.formula.predictors if shapes[label].is_factor)

    def coded(self, places: Places) -> CodedDesign:
        """A design in which these terms are coded as in a formula of their own. Only a new coding reads the rows."""
        inside = set(places)
        if not self.recoders and all(margin in inside for term, margin in self.nesting if term in inside):
            return self._designs[0]
        terms = tuple(self.terms[place] for place in places)
        wanted = _codings(terms, code_terms(replace(self.formula, terms=terms), self.problem.rows.design.shapes, "sum"))
        for coded in self._designs:
            if wanted <= coded.codings:
                return coded
        self._designs.append(self._code(self.problem.on(self.problem.rows.with_formula(self.formula_of(places)))))
        return self._designs[-1]

    def model(self, places: Places, near: Candidate | None = None, known: tuple[float, int] | None = None) -> Candidate:
        """Fit some terms, starting `near` another model, whose table may have made the deviance and rank `known`."""
        coded = self.coded(places)
        if not (near and near.coded is coded):
            return self.within(coded, places)
        columns = coded.inside(places).nonzero()[0]
        if self.updatable and known and known[1] == len(columns) and len(self._designs) == 1:
            return Candidate(places, coded, columns, Submodel(columns, known[0]))
        return Candidate(places, coded, columns, self._fit(coded, columns, near.fitted))

    def within(self, coded: CodedDesign, places: Places) -> Candidate:
        """Fit some terms as a design codes them."""
        columns = coded.inside(places).nonzero()[0]
        return Candidate(places, coded, columns, self._fit(coded, columns, None))

    def model_of(self, fit: LikelihoodFit) -> Candidate:
        """A fit's terms, which are fitted again only if the space has other rows or terms."""
        places = self.places(fit.design.formula.terms)
        if fit.optimum.problem is not self.problem:
            return self.model(places)
        coded = self._designs[0]
        return Candidate(places, coded, np.arange(len(coded.owners)), fit.optimum.submodel)

    def each(self, models: Sequence[Places], near: Candidate) -> tuple[Floats, Integers]:
        """The deviance and rank of several models, each coded as in a formula of its own."""
        fits = [self.model(places, near).fitted for places in models]
        return np.array([fit.deviance for fit in fits]), np.array([fit.rank for fit in fits], dtype=np.intp)

    def neighbours(self, model: Candidate, places: Sequence[int]) -> tuple[Floats, Integers]:
        """The deviance and rank when each term's columns are switched in or out of the model, within its design."""
        coded, fitted, chosen = model.coded, model.fitted, np.array(places, dtype=np.intp)
        first, width = coded.first[chosen], coded.width[chosen]
        inside = np.zeros(len(coded.owners), dtype=bool)
        inside[model.columns] = True
        ranks = np.where(inside[first], fitted.rank - width, fitted.rank + width)
        deviances, quick = np.full(len(chosen), np.nan), np.ones(len(chosen), dtype=bool)
        if fitted.rank < len(model.columns):  # an aliased column can take the place of one that it depends on
            aliasing = coded.problem.aliasing.select(model.columns)
            entangled = aliasing.unshifted[:-1, :-1][:, ~aliasing.kept].any(axis=1)
            quick = ~np.isin(chosen, coded.owners[model.columns[entangled]])
        if quick.any():
            deviances[quick] = coded.fitter.neighbours(fitted, first[quick], width[quick])
        for row in np.isnan(deviances).nonzero()[0]:
            refit = self._fit(coded, np.flatnonzero(inside ^ (coded.owners == chosen[row])), fitted)
            deviances[row], ranks[row] = fitted.deviance if refit.rank == fitted.rank else refit.deviance, refit.rank
        return deviances, ranks

    def scores(self, deviances: Floats, ranks: Integers, penalty: float) -> Floats:
        """R's `extractAIC`, with this penalty for each coefficient."""
        return generated.aic(self.log_likelihoods(deviances), self.problem.nuisance) + penalty * ranks

    def deviance_columns(self, deviances: Floats, gains: Floats) -> dict[str, Floats]:
        """Those of R's `drop1`."""
        return {self.deviance_name: deviances}

    def ratio_columns(self, statistics: Floats) -> dict[str, Floats]:
        """Those of its likelihood-ratio statistics."""
        return {"LRT" if self.problem.fixed_dispersion else "scaled dev.": statistics}

    def r_squared_columns(self, deviances: Floats, ranks: Floats) -> dict[str, Floats]:
        return {}

    def log_likelihoods(self, deviances: Floats) -> Floats:
        return np.array([self.problem.log_likelihood(deviance) for deviance in deviances.tolist()])

    def dispersion(self, model: Candidate) -> float:
        """As the model's summary has it."""
        problem, fitted = model.coded.problem, model.fitted
        needed = not problem.fixed_dispersion and fitted.rank < self.count
        return problem.dispersion_from(problem.pearson(fitted) if needed else math.nan, fitted.rank)

    def _fit(self, coded: CodedDesign, columns: Integers, near: Submodel | None) -> Submodel:
        try:
            return coded.fitter.submodel(columns, near)
        except NotConverged as error:
            places = [place for place in dict.fromkeys(coded.owners[columns].tolist()) if place >= 0]
            raise NotConverged(f"The candidate {self.formula_of(places)} could not be fitted. {error}") from None

    def _code(self, problem: Problem) -> CodedDesign:
        design = problem.rows.design
        places, assign = np.array([-1, *self.places(design.formula.terms)]), np.array(design.assign, dtype=np.intp)
        edges = assign.searchsorted(np.arange(1, len(places) + 1))
        first, width = np.zeros((2, len(self.terms)), dtype=np.intp)
        first[places[1:]], width[places[1:]] = edges[:-1], edges[1:] - edges[:-1]
        return CodedDesign(problem, self._fitter(problem), places[assign], first, width)

    def _fitter(self, problem: Problem) -> Refits:
        if can_share(problem):
            return BatchedRefits(problem)
        return Refits(problem)


class LinearSpace(SearchSpace):
    """The same, for least squares."""

    deviance_name, updatable = "RSS", True

    def scores(self, deviances: Floats, ranks: Integers, penalty: float) -> Floats:
        with np.errstate(divide="ignore"):
            scores: Floats = generated.selection_aic(deviances, self.count, ranks.astype(float), penalty)
        return scores + 2 * self.count * math.log(self.problem.unit)

    def deviance_columns(self, deviances: Floats, gains: Floats) -> dict[str, Floats]:
        return {"Sum of Sq": self.problem.in_units(gains), self.deviance_name: self.problem.in_units(deviances)}

    def ratio_columns(self, statistics: Floats) -> dict[str, Floats]:
        return {}

    def r_squared_columns(self, deviances: Floats, ranks: Floats) -> dict[str, Floats]:
        explained, df_model = np.maximum(self._total - deviances, 0), ranks - self.formula.intercept
        adjusted = generated.adjusted_r_squared(explained, deviances, df_model, self.count - ranks)
        return {"r_squared": generated.r_squared(explained, deviances), "adj_r_squared": adjusted}

    @cached_property
    def _total(self) -> float:
        return self.model(()).fitted.deviance

    def _fitter(self, problem: Problem) -> Refits:
        return Updates(problem, problem.in_units(1.0, self.problem.unit))


def search_space(problem: Problem, terms: Sequence[Term]) -> SearchSpace:
    return (LinearSpace if isinstance(problem, LinearProblem) else SearchSpace)(problem, terms)


def _codings(terms: Sequence[Term], codings: Sequence[tuple[Coding, ...]]) -> Codings:
    return frozenset(
        (term, frozenset(coding.variable for coding in parts if coding.skipped == 0))
        for term, parts in zip(terms, codings, strict=True)
    )
