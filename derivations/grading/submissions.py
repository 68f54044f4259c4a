"""Which files are whose, in a folder or in what a learning platform exports."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from derivations.messages import Message, Unreadable

from .archives import Allowance, unpack

# How platforms name a student's file or folder: Moodle, Canvas and Blackboard.
_PLATFORMS = (
    re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_.*"),
    re.compile(r"(?P<name>[^_\d]+)(?:_LATE)?_(?P<id>\d+)_\d+_.+"),
    re.compile(r".+_(?P<name>(?P<id>[^_]+))_attempt_\d{4}-\d\d-\d\d.*"),
)
_LITTER = re.compile(
    r"\..*|__MACOSX|__pycache__|~\$.*|thumbs\.db|desktop\.ini|test_exercises\.py|.*\.toml", re.IGNORECASE
)
_ONE_STUDENT = (2_000, 200_000_000)  # files and bytes


@dataclass
class Submission:
    """One student's files.

    Attributes:
        place: The name of the file or folder that was handed in, the first if there are several.
        problems: Why some of it could not be unpacked.
    """

    student: str
    place: str
    files: list[Path] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)


@contextmanager
def handed_in(path: Path, ignoring: Collection[Path] = ()) -> Iterator[list[Submission]]:
    """The submissions in a folder, a zip file or one student's file. What is unpacked lasts until the block ends."""
    with TemporaryDirectory() as scratch:
        found = _Finder(Path(scratch), {each.resolve() for each in ignoring}).submissions(path)
        if not found:
            raise Unreadable("class_empty", folder=str(path))
        yield found


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _owner(entry: Path) -> tuple[str, str]:
    """A student's name, and any number that tells two of one name apart."""
    name = unicodedata.normalize("NFC", entry.name)  # macOS takes Korean syllables apart
    match = next(filter(None, (pattern.fullmatch(name) for pattern in _PLATFORMS)), None)
    return (match["name"], match["id"]) if match else (name if entry.is_dir() else Path(name).stem, "")


@dataclass
class _Finder:
    scratch: Path
    ignoring: set[Path]
    allowance: Allowance = field(default_factory=Allowance)

    def submissions(self, path: Path) -> list[Submission]:
        if path.is_file() and path.suffix.lower() not in ("", ".zip"):
            return [Submission(_owner(path)[0], path.name, [path])]
        if path.is_file():
            path = self._unpacked(path, self.allowance)
        found: dict[tuple[str, str], Submission] = {}
        for group, entry in self._students(self._unwrapped(path), ""):
            name, number = _owner(entry)
            submission = found.setdefault((group + name, number), Submission(group + name, group + entry.name))
            self._gather(entry, submission, Allowance(*_ONE_STUDENT), 1)
        names = Counter(name for name, _ in found)
        for (name, number), submission in found.items():
            submission.student = f"{name} ({number})" if names[name] > 1 and number else name
        return sorted(found.values(), key=lambda each: each.student)

    def _entries(self, folder: Path) -> list[Path]:
        kept = (each for each in sorted(folder.iterdir()) if not _LITTER.fullmatch(each.name))
        return [each for each in kept if each.resolve() not in self.ignoring and not _leads_back(each)]

    def _unpacked(self, archive: Path, allowance: Allowance, depth: int = 1) -> Path:
        folder = Path(mkdtemp(dir=self.scratch))
        unpack(archive, folder, allowance, depth)
        return folder

    def _unwrapped(self, folder: Path, depth: int = 1) -> Path:
        """Inside a lone folder or zip file that holds the whole class."""
        entries = self._entries(folder)
        if len(entries) != 1 or _owner(entries[0])[1] or not (entries[0].is_dir() or _is_zip(entries[0])):
            return folder
        is_zip = _is_zip(entries[0])
        inner = self._unpacked(entries[0], self.allowance, depth) if is_zip else entries[0]
        inside = self._entries(inner)
        is_one_piece = len({_owner(each) for each in inside}) < 2 and all(each.is_file() for each in inside)
        is_one_student = is_one_piece or any(each.name.lower() == "exercises.py" for each in inside)
        return folder if is_one_student else self._unwrapped(inner, depth + is_zip)

    def _students(self, folder: Path, group: str) -> Iterator[tuple[str, Path]]:
        """A folder that holds only folders of work, or a platform's files, is a section of the class."""
        for entry in self._entries(folder):
            inside = self._entries(entry) if entry.is_dir() and not _owner(entry)[1] else []
            holds_folders = len(inside) > 1 and all(each.is_dir() or _is_zip(each) for each in inside)
            if holds_folders or any(_owner(each)[1] for each in inside):
                yield from self._students(entry, f"{group}{_owner(entry)[0]}/")
            else:
                yield group, entry

    def _gather(self, entry: Path, submission: Submission, allowance: Allowance, depth: int) -> None:
        try:
            if _is_zip(entry):
                self._gather(self._unpacked(entry, allowance, depth), submission, allowance, depth + 1)
            elif entry.is_dir():
                for each in self._entries(entry):
                    self._gather(each, submission, allowance, depth)
            else:
                submission.files.append(entry)
        except Unreadable as error:
            submission.problems.append(error.message)
        except OSError as error:
            submission.problems.append(Message("file_unread", file=entry.name, why=error.strerror))


def _leads_back(entry: Path) -> bool:
    return entry.is_symlink() and entry.resolve() in (each.resolve() for each in entry.parents)
