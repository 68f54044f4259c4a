"""How much a selection depends on the rows that happened to be observed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from numeric.arrays import Integers
from numeric.models.family import FamilyFit
from numeric.models.fit import check_fit
from numeric.models.likelihood import LikelihoodFit
from numeric.printing import html
from numeric.printing.numbers import format_numbers
from numeric.printing.text import note_lines, table_lines
from numeric.rows.rows import Rows
from numeric.selection.arguments import whole_number
from numeric.selection.listings import Listing
from numeric.selection.resampling import NothingToResample, SearchResult, generator, repeat
from numeric.selection.space import Places
from numeric.selection.stepwise import step

MOST_REPEATS = 1_000_000
MODELS_SHOWN = 5


def stability(
    selection: LikelihoodFit | SearchResult, *, leave_out: int | None = None, repeats: int = 200, seed: int = 0
) -> "Stability":
    """Repeat a selection on samples of its rows, and count how often each term and each model is chosen.

    Args:
        selection: What `step` or `best_subsets` returned: that search is repeated, with all its options. A fit stands
            for `step(fit)`.
        leave_out: How many rows to leave out at random each time. The default is the bootstrap, which draws as many
            rows as there are, with replacement.
        repeats: The number of samples.
        seed: The same seed gives the same samples.
    """
    search = step(selection) if isinstance(selection, LikelihoodFit) else selection
    if not isinstance(search, SearchResult):
        raise NothingToResample.given(selection)
    check_fit(search.fit, FamilyFit)
    space, random = search.space, generator(seed)
    rows, repeats = space.problem.rows, whole_number("repeats", repeats, 1, MOST_REPEATS)
    rows.labels()  # refuses rows that are not in memory
    if leave_out is not None:
        leave_out = whole_number("leave_out", leave_out, 1, rows.count - 1)

    def draw() -> Integers:
        if leave_out is None:
            return np.sort(random.integers(rows.count, size=rows.count))
        return np.sort(random.permutation(rows.count)[leave_out:])

    def outcome(sample: Rows, places: Places) -> Outcome:
        chosen = sample.with_formula(space.formula_of(ordered := tuple(sorted(places))))
        coefficients = zip(chosen.design.columns, space.problem.solved_on(chosen).estimate.coef.tolist(), strict=True)
        return Outcome(tuple(space.terms[place].label for place in ordered), dict(coefficients))

    samples = (rows.take(draw()) for _ in range(repeats))
    outcomes = repeat(lambda sample: outcome(sample, search.choose(space.on(sample))), samples, repeats, "samples")
    whole = rows.with_formula(space.formula_of(range(len(space.terms)))).design.columns
    original = outcome(rows, space.places(search.fit.design.formula.terms))
    return Stability(leave_out, tuple(term.label for term in space.terms), whole, original, tuple(outcomes.values()))


@dataclass(frozen=True)
class Outcome:
    terms: tuple[str, ...]
    coefficients: dict[str, float]


@dataclass(frozen=True, eq=False, repr=False)
class Stability(html.Printable):
    """What `stability` returns.

    Attributes:
        leave_out: The rows left out of each sample, or None for the bootstrap.
    """

    leave_out: int | None
    _labels: tuple[str, ...]
    _columns: tuple[str, ...]
    _original: Outcome
    _outcomes: tuple[Outcome, ...]

    @property
    def repeats(self) -> int:
        """The number of samples that could be fitted."""
        return len(self._outcomes)

    @property
    def selected(self) -> list[str]:
        """The terms chosen on all the rows."""
        return list(self._original.terms)

    @property
    def terms(self) -> "pd.Series[float]":
        """The share of the samples in which each term was chosen."""
        counts = Counter(label for outcome in self._outcomes for label in outcome.terms)
        return pd.Series({label: counts[label] / self.repeats for label in self._labels}, name="share", dtype=float)

    @property
    def models(self) -> pd.DataFrame:
        """A row for each model chosen, the commonest first: `terms`, `count` and `share`."""
        counts = Counter(outcome.terms for outcome in self._outcomes).most_common()
        return pd.DataFrame(
            [{"terms": terms, "count": count, "share": count / self.repeats} for terms, count in counts]
        )

    @property
    def coefficients(self) -> pd.DataFrame:
        """A row for each sample and a column for each coefficient, which is 0 where its term was not chosen."""
        names = self._names
        values = [[outcome.coefficients.get(name, 0.0) for name in names] for outcome in self._outcomes]
        return pd.DataFrame(values, columns=names)

    def spread(self) -> pd.DataFrame:
        """A row for each coefficient.

        The columns are its `estimate` on all the rows, the `share` of samples that have it, and over all samples its
        `median` and its `lower` and `upper` 2.5% points.
        """
        values, names = self.coefficients, self._names
        counts = Counter(name for outcome in self._outcomes for name in outcome.coefficients)
        columns = {
            "estimate": [self._original.coefficients.get(name, 0.0) for name in names],
            "share": [counts[name] / self.repeats for name in names],
        }
        for name, level in (("median", 0.5), ("lower", 0.025), ("upper", 0.975)):
            columns[name] = values.quantile(level, interpolation="nearest").tolist()
        return pd.DataFrame(columns, index=names)

    def to_frame(self) -> pd.DataFrame:
        """A row for each term: its `share` of the samples, and whether it was `selected` on all the rows."""
        return self.terms.to_frame().assign(selected=[label in self._original.terms for label in self._labels])

    def __str__(self) -> str:
        lines = [self._title, "", "Coefficients (0 where not chosen):", *table_lines(*self._spread_table())]
        lines += ["", "Commonest models:", *self._listing().lines()]
        return "\n".join([*lines, *note_lines(self._notes())])

    def html_parts(self) -> Iterator[str]:
        yield html.paragraph(self._title, "title")
        yield html.paragraph("Coefficients (0 where not chosen)")
        yield html.table(*self._spread_table())
        yield html.paragraph("Commonest models")
        yield self._listing().html()
        yield html.notes(self._notes())

    @property
    def _names(self) -> list[str]:
        """The largest model's coefficients, then any that only another coding has."""
        chosen = (name for outcome in (self._original, *self._outcomes) for name in outcome.coefficients)
        return list(dict.fromkeys([*self._columns, *chosen]))

    @property
    def _title(self) -> str:
        if self.leave_out is None:
            return f"The selection repeated on {self.repeats:,} bootstrap samples"
        rows = "1 row" if self.leave_out == 1 else f"{self.leave_out:,} rows"
        return f"The selection repeated {self.repeats:,} times, each without {rows}"

    def _spread_table(self) -> tuple[list[str], list[tuple[str, list[str]]]]:
        spread = self.spread()
        values = spread[["estimate", "median", "lower", "upper"]].to_numpy().tolist()
        # A row has one scale, and a column does not.
        cells = [
            [cell if value else "0" for value, cell in zip(row, format_numbers(row, 3), strict=True)] for row in values
        ]
        columns = [(name, [row[k] for row in cells]) for k, name in enumerate(["All rows", "Median", "2.5%", "97.5%"])]
        return list(spread.index), [("Chosen", [f"{share:.1%}" for share in spread["share"]]), *columns]

    def _listing(self) -> Listing:
        models = self.models.head(MODELS_SHOWN)
        return Listing([("Chosen", [f"{share:.1%}" for share in models["share"]])], list(models["terms"]))

    def _notes(self) -> Iterator[str]:
        same = sum(outcome.terms == self._original.terms for outcome in self._outcomes)
        yield (
            f"The model chosen on all rows came back in {same:,} of the {self.repeats:,} samples. "
            f"Different models chosen: {len(self.models):,}."
        )
        if separated := int(np.isinf(self.coefficients.to_numpy()).any(axis=1).sum()):
            yield f"The data are separated in {separated:,} of the samples, which so have infinite coefficients."
        if self.leave_out is not None:
            yield "These samples share most of their rows, so their spread understates that of new data."
