"""Text files. Python's reader takes any row and counts lines; Arrow's takes large regular stretches quickly."""

import _csv
import csv
import io
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from itertools import islice

import charset_normalizer
import pyarrow as pa

from numeric.files.chunks import Chunk
from numeric.files.errors import IrregularTable, UnreadableFile, option
from numeric.files.grid import HEAD_ROWS, CellBlock, Cells, Row
from numeric.files.options import Settings
from numeric.files.source import Source
from numeric.threads import map_ahead

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
SEPARATORS = "\t;|,"  # of two that fit equally well, the rarer inside a field wins
SAMPLE_BYTES = 8 << 20
SMALL_BYTES = 1 << 16
BLOCK_BYTES = 4 << 20

# An accent and the letter after it are also a rare syllable of CP949. Its common ones are two bytes above A0.
_RIVALS = {"cp949", "cp1252"}
_KOREAN_WORD = re.compile(rb"[\xa1-\xfe]{4}|(?<![A-Za-z\x80-\xff])[\xa1-\xfe]{2}(?![A-Za-z])")
_SYLLABLE_BY_LATIN = re.compile(rb"[A-Za-z]{0,20}[\xa1-\xfe]{2}[A-Za-z]{0,20}")


class Delimited(Cells):
    """A CSV file or one of its relatives."""

    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self.name, self.notes = source, source.name, []
        self.encoding = source.encoding or settings.encoding or _encoding(source)
        self._top = list(islice(self._lines(), HEAD_ROWS))
        if self._top[0].count("\0") > 1:
            raise _not_text(source, f"is not a workbook, Parquet, or text in {self.encoding}")
        self.separator = settings.sep or _separator(self._top)

    def rows(self, after: int = 0) -> Iterator[Row]:
        reader, end = _reader(islice(self._lines(), after, None), self.separator, strict=True), after
        try:
            for fields in reader:
                line, end = end + 1, after + reader.line_num
                cells = [field.strip() for field in fields]
                if any(cells):
                    yield Row(line, end, cells)
        except csv.Error as error:
            raise IrregularTable(
                f"Cannot split {self.place(end + 1)} into fields ({error}). "
                "Look for a stray or unclosed quotation mark."
            ) from None

    def place(self, line: int, column: int | None = None) -> str:
        return f"line {line} of {self.name}"

    def quick_blocks(
        self, after: int, width: int, wanted: Mapping[int, pa.DataType]
    ) -> Generator[CellBlock, None, int | None]:
        if self.separator == " " or self.source.size <= SMALL_BYTES:
            return after

        def read(parts: list[bytes]) -> CellBlock | None:
            last = len(parts[0]) < BLOCK_BYTES  # whose text is needed anyway, to look for totals
            return Chunk.of(parts, self.separator, width).block({} if last else wanted)

        done = 0
        # Whatever stops this, `rows` will either cope or name the line.
        with suppress(OSError, UnicodeError), closing(map_ahead(read, self._pieces(after))) as blocks:
            for block in blocks:
                if block is None:
                    break
                yield block
                done += 1
            else:
                return None
        return after + sum(len(b"".join(parts).splitlines()) for parts in islice(self._pieces(after), done))

    def _pieces(self, after: int) -> Iterator[list[bytes]]:
        """Whole lines below line `after`, in UTF-8, as parts that are yet to be joined."""
        with io.TextIOWrapper(self.source.open(), self.encoding, newline="") as text:
            above = "".join(islice(text, after))
            if self.encoding != "utf_8":
                while start := text.read(BLOCK_BYTES):
                    yield [start.encode(), text.readline().encode()]
                return
        with io.BufferedReader(self.source.open()) as stream:
            stream.read(len(above.encode()))
            while first := stream.read(BLOCK_BYTES):
                yield [first, stream.readline()]

    def _lines(self) -> Iterator[str]:
        try:
            with io.TextIOWrapper(self.source.open(), self.encoding) as text:
                yield text.readline().removeprefix("\ufeff")
                yield from text
        except UnicodeError:
            raise _not_text(self.source, f"is not all in {self.encoding}") from None
        except OSError as error:
            raise self.source.damaged(error) from None


def _encoding(source: Source) -> str:
    sample = source.head(SAMPLE_BYTES)
    end = len(sample)
    while len(sample) == SAMPLE_BYTES and end and sample[end - 1] >= 0x80:  # do not cut a character in two
        end -= 2
    # A table is not prose, and judged as prose some UTF-8 passes for CP1252. So next to nothing is judged (one byte).
    matches = charset_normalizer.from_bytes(
        sample[:end], steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False
    )
    fitting = [name for match in matches for name in match.could_be_from_charset]
    if not fitting:
        raise _not_text(source, "is not a workbook, Parquet, or text in UTF-8, UTF-16, CP949 or CP1252")
    if fitting[0] in _RIVALS:
        _refuse_japanese(source, sample[:end], fitting)
    if fitting[0] not in _RIVALS or not _RIVALS.issubset(fitting):
        return fitting[0]
    if _KOREAN_WORD.search(sample):
        return "cp949"
    if word := _SYLLABLE_BY_LATIN.search(sample):
        western, korean = (word[0].decode(name, "replace") for name in ("cp1252", "cp949"))
        raise UnreadableFile(
            f"{source.name} holds either {western!r} or {korean!r}. Say which with {option('encoding', 'cp1252')} "
            f"or {option('encoding', 'cp949')}."
        )
    return "cp1252"


def _refuse_japanese(source: Source, sample: bytes, fitting: list[str]) -> None:
    """Shift JIS can pass for either rival. The library's preference for it is sure enough to ask, but not to choose."""
    best = charset_normalizer.from_bytes(sample, cp_isolation=[*fitting, "cp932"], preemptive_behaviour=False).best()
    if best and best.encoding == "cp932" and (word := re.search("[ぁ-ヿ一-鿿]{1,20}", str(best))):
        choices = " or ".join(option("encoding", name) for name in fitting if name in _RIVALS)
        raise UnreadableFile(
            f"{source.name} seems to be in Shift JIS, and to hold {word[0]!r}. "
            f"If so, pass {option('encoding', 'cp932')}, and otherwise {choices}."
        )


def _not_text(source: Source, fault: str) -> UnreadableFile:
    return UnreadableFile(
        f"{source.name} {fault}. If it is text, name its encoding, as in {option('encoding', 'cp949')}."
    )


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> "_csv.Reader":
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(lines: list[str]) -> str:
    """The one that the first line declares, or else the one that splits most lines into equally many fields."""
    if declared := re.fullmatch(r'"?sep=(.)"?\n', lines[0], re.IGNORECASE):
        return declared[1]
    lines = [line[:100_000] for line in lines if line.strip()]

    def agreement(separator: str) -> int:
        try:
            widths = Counter(map(len, _reader(lines, separator)))
        except csv.Error:
            return 0
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(SEPARATORS, key=agreement)
    if 2 * agreement(best) > len(lines):
        return best
    # Spaces also stand inside the values of a single column, so they must split the first line as well.
    return " " if 2 * agreement(" ") > len(lines) and len(lines[0].split()) > 1 else best if agreement(best) else ","
