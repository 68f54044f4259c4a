"""The one table behind every analysis of variance or deviance, comparison of models and step of a search."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from numeric.printing import html
from numeric.printing.numbers import format_numbers, format_p_values, round_to_largest
from numeric.printing.starred import StarredTable, format_statistics
from numeric.printing.text import note_lines

if TYPE_CHECKING:
    import pandas as pd

_DIGITS = 5


class Headings(NamedTuple):
    """R's words for one kind of model's analysis of variance."""

    title: str
    comparison: tuple[str, str, str, str]  # the residual df, the deviance, and the fall in each
    marginal_title: str  # of types II and III
    error_estimate: tuple[str, ...]  # the lines that say where their F tests get a dispersion


OF_VARIANCE = Headings("Analysis of Variance Table", ("Res.Df", "RSS", "Df", "Sum of Sq"), "Anova Table", ())
OF_DEVIANCE = Headings(
    "Analysis of Deviance Table",
    ("Resid. Df", "Resid. Dev", "Df", "Deviance"),
    "Analysis of Deviance Table",
    ("Error estimate based on Pearson residuals ", ""),
)


@dataclass(frozen=True, eq=False, repr=False)
class VarianceTable(html.Printable):
    """A table in the layout of R's `anova`. `str()` is R's text, and a notebook shows HTML.

    Attributes:
        heading: The lines above the table, blank ones included.
        rows: The row names.
        columns: Values under R's column names, which decide how each is rounded. NaN is an empty cell.
        notes: Sentences to follow the table.
    """

    heading: Sequence[str]
    rows: Sequence[str]
    columns: Mapping[str, ArrayLike]
    notes: Sequence[str] = ()

    def to_frame(self) -> "pd.DataFrame":
        """The unrounded numbers under R's row and column names."""
        import pandas as pd

        values = np.array(list(self.columns.values()), dtype=float).T
        return pd.DataFrame(values, index=list(self.rows), columns=list(self.columns))

    def __str__(self) -> str:
        return "\n".join([*self.heading, *self._starred().lines(), *note_lines(self.notes)])

    def html_parts(self) -> Iterator[str]:
        """The heading, the table and the notes."""
        if self.heading:
            title, *rest = self.heading
            yield html.paragraph(title, "title")
            yield html.paragraph("\n".join(line.replace("\n    ", "") for line in rest if line))
        yield self._starred().html()
        yield html.notes(self.notes)

    def _starred(self) -> StarredTable:
        columns, p_values = [], []
        for name, column in self.columns.items():
            values = np.asarray(column, dtype=float).tolist()
            if name.startswith("Pr("):
                p_values = values
            cells = zip(values, _format_column(name, values), strict=True)
            columns.append((name, ["" if math.isnan(value) else cell for value, cell in cells]))
        return StarredTable(self.rows, columns, p_values)


def _format_column(name: str, values: Sequence[float]) -> list[str]:
    if name.startswith("Pr("):
        return format_p_values(values, _DIGITS - 1)
    if name in ("F", "F value", "Chisq", "Cp"):
        return format_statistics(values, _DIGITS)
    return format_numbers(values if name.endswith("Df") else round_to_largest(values, _DIGITS), _DIGITS)
