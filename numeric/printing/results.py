"""A result that prints as one table and its notes."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from numeric.printing import html
from numeric.printing.text import note_lines, table_lines


class NotedTable(html.Printable):
    @abstractmethod
    def _cells(self) -> tuple[Sequence[str], Sequence[tuple[str, Sequence[str]]]]:
        """The row names, then each column's heading and cells."""

    @abstractmethod
    def _notes(self) -> Iterable[str]: ...

    def _titles(self) -> list[str]:
        return []

    def __str__(self) -> str:
        return "\n".join(
            [*(f"{title}\n" for title in self._titles()), *table_lines(*self._cells()), *note_lines(self._notes())]
        )

    def html_parts(self) -> Iterator[str]:
        yield from (html.paragraph(title, "title") for title in self._titles())
        yield html.table(*self._cells())
        yield html.notes(self._notes())
