"""Best subsets: the least deviance at each number of terms, found exactly."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
import pandas as pd

from numeric import generated
from numeric.analysis.variance_tables import check_comparable
from numeric.arrays import Floats
from numeric.errors import RegressionError
from numeric.fitting.families import Dispersion
from numeric.habits import advising
from numeric.models.likelihood import LikelihoodFit
from numeric.printing import html
from numeric.printing.numbers import format_numbers
from numeric.printing.text import note_lines
from numeric.selection import arguments
from numeric.selection.arguments import CriterionUndefined, InvalidOption
from numeric.selection.branching import Branching, Subset
from numeric.selection.listings import Listing
from numeric.selection.search import tie
from numeric.selection.space import Candidate, Places, SearchSpace

CRITERIA = {"aic": "AIC", "bic": "BIC", "cp": "Cp", "adj_r_squared": "adjusted R²"}
MOST_ROWS = 100_000
# A search is allowed if it has at most so many terms, or else so many subsets.
LIMITS_BY_UPDATES, LIMITS_BY_REFITS = (80, 10**11), (35, 10**7)


class HopelessSearch(RegressionError):
    """The search would not end in any useful time."""


@advising
def best_subsets(
    fit: LikelihoodFit,
    *,
    max_size: int | None = None,
    nbest: int = 1,
    force: str | Sequence[str] | None = None,
    criterion: str | None = None,
) -> "Subsets":
    """Find the subsets of a fit's terms with the least deviance at each size, exactly, by branch and bound.

    A factor counts as one term, and an interaction is never in without its margins.

    Args:
        fit: The model with every candidate: what `lm` or `glm` returned.
        max_size: The most terms in a subset, forced ones included.
        nbest: How many subsets to keep at each size.
        force: Terms that every subset has, as a list or a formula. Their margins are forced too.
        criterion: What `best` goes by unless told otherwise. The default is `"bic"`, or `"cp"` for a quasi family.
    """
    check_comparable(fit)
    criterion = _read_criterion(
        fit, criterion or ("cp" if fit.optimum.problem.dispersion is Dispersion.QUASI else "bic")
    )
    space = arguments.space_of(fit, fit.design.formula.terms)
    named = () if force is None else space.places(arguments.read_own_terms(fit, force, "force"))
    forced = tuple(sorted({*named, *(margin for term, margin in space.nesting if term in named)}))
    largest = len(space.terms) if max_size is None else arguments.whole_number("max_size", max_size, len(forced))
    others, largest = len(space.terms) - len(forced), min(largest, len(space.terms)) - len(forced)
    nbest = min(arguments.whole_number("nbest", nbest, 1), math.comb(others, min(largest, others // 2)))
    if sum(min(nbest, math.comb(others, size)) for size in range(largest + 1)) > MOST_ROWS:
        raise InvalidOption(f"That would list more than {MOST_ROWS:,} subsets. Lower nbest or max_size.")
    _refuse_hopeless(fit, space, others, largest, len(forced))
    branching = Branching(space, forced, largest)
    return Subsets(criterion, fit, BestBySize(branching, space.model_of(fit), branching.by_size(nbest)))


@dataclass(frozen=True, eq=False)
class BestBySize:
    """The best subsets of each size, and the criteria that compare sizes."""

    branching: Branching
    whole: Candidate
    listed: list[Subset]

    def best(self, criterion: str) -> Subset:
        """The subset that a criterion prefers to all others. Of equals, the smallest."""
        space, subsets = self.branching.space, self._contenders
        values = self.measures(subsets)[criterion]
        if np.isnan(values).all():
            raise CriterionUndefined(
                f"{CRITERIA[criterion]} needs an estimate of the error, and this model leaves none. "
                'Use criterion="bic" with a max_size.'
            )
        if criterion == "adj_r_squared":
            values = -values * space.count
        return subsets[int((values <= np.nanmin(values) + tie(space)).argmax())]

    @np.errstate(all="ignore")
    def measures(self, subsets: Sequence[Subset]) -> dict[str, Floats]:
        space = self.branching.space
        deviances = np.array([subset.deviance for subset in subsets])
        ranks = np.array([subset.rank for subset in subsets], dtype=float)
        log_liks, parameters = space.log_likelihoods(deviances), ranks + space.problem.nuisance
        return {
            "deviance": space.problem.in_units(deviances),
            **space.r_squared_columns(deviances, ranks),
            "cp": generated.mallows_cp(deviances, self._dispersion or math.nan, space.count, ranks),
            "aic": generated.aic(log_liks, parameters),
            "bic": generated.bic(log_liks, parameters, space.count),
        }

    @cached_property
    def _dispersion(self) -> float:
        return self.branching.space.dispersion(self.whole)

    @cached_property
    def _contenders(self) -> list[Subset]:
        """Criteria count coefficients. Unless each term has one, the best subset need not be the best of its size."""
        branching, aliased = self.branching, self.whole.fitted.rank < len(self.whole.columns)
        subsets = self.listed
        if (branching.widths > 1).any() or branching.space.recoders or (aliased and branching.space.nesting):
            subsets = subsets + branching.by_rank(subsets, aliased=aliased)
        return sorted(subsets, key=lambda subset: (subset.rank, len(subset.places)))


@dataclass(frozen=True, eq=False, repr=False)
class Subsets(arguments.SearchOutcome):
    """What `best_subsets` returns.

    Attributes:
        criterion: What `best` goes by unless told otherwise.
    """

    criterion: str
    _whole: LikelihoodFit
    _found: BestBySize

    @property
    def terms(self) -> list[str]:
        """The labels of all the candidates."""
        return self._whole.terms

    @cached_property
    def fit(self) -> LikelihoodFit:
        """The best model by `criterion`."""
        return self.best()

    def best(self, criterion: str | None = None) -> LikelihoodFit:
        """The best of all subsets up to `max_size`, by `"aic"`, `"bic"`, `"cp"` or `"adj_r_squared"`.

        When terms differ in their numbers of coefficients, that can be a subset which the table does not list.
        """
        return self._fit_of(self._found.best(_read_criterion(self._whole, criterion or self.criterion)))

    def of_size(self, size: int, place: int = 1) -> LikelihoodFit:
        """The fit of the best subset of this many terms or, up to `nbest`, of the one in this `place`."""
        sizes = [len(subset.places) for subset in self._found.listed]
        size = arguments.whole_number("size", size, min(sizes), max(sizes))
        listed = [subset for subset in self._found.listed if len(subset.places) == size]
        if not listed:
            raise InvalidOption(f"No subset of {size} terms was kept. The table lists the sizes.")
        return self._fit_of(listed[arguments.whole_number("place", place, 1, len(listed)) - 1])

    def _fit_of(self, subset: Subset) -> LikelihoodFit:
        return arguments.chosen_fit(self._whole, self.space, self.space.formula_of(subset.places), subset.deviance)

    def to_frame(self) -> pd.DataFrame:
        """A row for each subset, by size and then deviance.

        The columns are `size`, `terms`, `df_residual`, `deviance`, for a linear model `r_squared` and
        `adj_r_squared`, and `cp`, `aic` and `bic`. Each is what that subset's own fit has.
        """
        labels, listed = self.terms, self._found.listed
        columns = {
            "size": np.array([len(subset.places) for subset in listed]),
            "terms": [tuple([labels[place] for place in subset.places]) for subset in listed],
            "df_residual": np.array([self.space.count - subset.rank for subset in listed]),
        }
        return pd.DataFrame(columns | self._found.measures(listed), copy=False)

    @property
    def space(self) -> SearchSpace:
        return self._found.branching.space

    def choose(self, space: SearchSpace) -> Places:
        # The terms that the same search and criterion pick on other rows.
        branching = Branching(space, self._found.branching.forced, self._found.branching.largest)
        whole = space.model(self._found.whole.places)
        return BestBySize(branching, whole, branching.by_size(1)).best(self.criterion).places

    def __str__(self) -> str:
        return "\n".join([self._title, "", *self._listing().lines(), *note_lines(self._notes())])

    def html_parts(self) -> Iterator[str]:
        yield html.paragraph(self._title, "title")
        yield self._listing().html()
        yield html.notes(self._notes())

    @property
    def _title(self) -> str:
        return f"Best subsets of {len(self.terms)} terms for {self.space.formula.response}"

    def _listing(self) -> Listing:
        frame = self.to_frame()
        names = {"deviance": self.space.deviance_name, "adj_r_squared": "Adj. R2"}
        shown = [name for name in (*names, "cp", "aic", "bic") if name in frame and frame[name].notna().any()]
        columns = [("Size", [str(size) for size in frame["size"]])]
        for name in shown:
            decimals = 4 if name == "adj_r_squared" else 2
            cells = (
                format_numbers(frame[name].tolist(), 5)
                if name == "deviance"
                else [f"{x:z.{decimals}f}" for x in frame[name]]
            )
            columns.append((names.get(name) or CRITERIA[name], cells))
        return Listing(columns, list(frame["terms"]))

    def _notes(self) -> Iterator[str]:
        if self.to_frame()[self.criterion].notna().any():
            formula = self.space.formula_of(self._found.best(self.criterion).places)
            yield f"Best by {CRITERIA[self.criterion]}: {formula}"


def _read_criterion(fit: LikelihoodFit, criterion: str) -> str:
    criterion = arguments.one_of("criterion", criterion, tuple(CRITERIA))
    arguments.check_likelihood(fit, criterion, instead="cp")
    if criterion == "adj_r_squared" and not hasattr(fit, criterion):
        raise CriterionUndefined('Adjusted R² is for linear models. Use "aic", "bic" or "cp".')
    return criterion


def _refuse_hopeless(fit: LikelihoodFit, space: SearchSpace, terms: int, largest: int, forced: int) -> None:
    most_terms, most_subsets = LIMITS_BY_UPDATES if space.updatable and fit.df_residual else LIMITS_BY_REFITS
    if terms <= most_terms and (fit.df_residual or terms <= 20):
        return
    counts = accumulate(math.comb(terms, size) for size in range(largest + 1))
    too_large = next((size for size, count in enumerate(counts) if count > most_subsets), None)
    if too_large is not None:
        raise HopelessSearch(
            f"An exact search of {terms} terms on {fit.nobs:,} rows would not end in any useful time. Set "
            f"max_size={forced + too_large - 1} or less, force the terms that you are sure of, or use step."
        )
