"""The mark for each submission. What could not be read or decided is for review, and never a silent zero."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event

from derivations.assignments import Assignment
from derivations.converting import is_written, written
from derivations.deadline import own_worker
from derivations.exercises.checks import FILE_NAME, CannotCheck, check_exercises
from derivations.exercises.verdict import POINTS, FunctionVerdict
from derivations.homework.checks import check_text
from derivations.homework.verdict import Outcome, Score, Verdict
from derivations.messages import Message

from .submissions import Submission

MAX_WORKERS = 8
_PICTURE = re.compile(r"!\[|<img\b|\\includegraphics")
_OF_CODE: dict[str, Outcome] = {"passed": "right", "unwritten": "incomplete", "undecided": "review"}
_WORST_FIRST: tuple[Outcome, ...] = ("review", "wrong", "incomplete", "right")


@dataclass(frozen=True)
class Mark:
    """One student's result.

    Attributes:
        written: The verdict on each file of written work, with the file's name.
        parts: The results that any of those files reach. It is empty if none could be read.
        notes: What a teacher must look at, beside the lines that are undecided.
        points: None if nothing could be read.
    """

    student: str
    place: str
    written: tuple[tuple[str, Verdict], ...]
    parts: tuple[Score, ...]
    exercises: tuple[FunctionVerdict, ...]
    notes: tuple[Message, ...]
    points: float | None
    status: Outcome


def mark(submission: Submission, assignment: Assignment, deadline: float) -> Mark:
    verdicts, unread = _written_work(submission.files, assignment, deadline) if assignment.parts else ([], [])
    exercises = _code(submission.files, assignment, deadline) if assignment.exercises else ()
    parts = tuple(map(_together, zip(*(verdict.parts for _, verdict in verdicts), strict=True)))
    is_complete = bool(parts) and all(part.reached == len(part.results) for part in parts)

    notes = [*submission.problems, *([] if is_complete else unread), *_overlap(verdicts)]
    notes += [Message("no_written_work")] if assignment.parts and not verdicts and not notes else []
    notes += [Message("no_code")] if assignment.exercises and not exercises else []
    outcomes = {_OF_CODE.get(each.status, "wrong") for each in exercises}
    outcomes |= {_outcome([verdict for _, verdict in verdicts], is_complete)} if verdicts else set()
    status = "review" if notes else min(outcomes, key=_WORST_FIRST.index)
    points = sum(part.points for part in parts) + sum(_exercise_points(assignment, exercises).values())
    found = (tuple(verdicts), parts, exercises, tuple(notes))
    return Mark(submission.student, submission.place, *found, points if verdicts or exercises else None, status)


def _exercise_points(assignment: Assignment, verdicts: Sequence[FunctionVerdict]) -> dict[str, float]:
    pairs = zip(assignment.exercises, verdicts, strict=False)
    return {exercise.name: exercise.points * POINTS.get(verdict.status, 0) for exercise, verdict in pairs}


def columns(assignment: Assignment, mark: Mark) -> dict[str, float | None]:
    """The points for each part and each exercise. They are None where nothing was read."""
    parts = [f"part {number}" for number, _ in enumerate(assignment.parts, 1)]
    earned = {name: part.points for name, part in zip(parts, mark.parts, strict=False)}
    earned |= _exercise_points(assignment, mark.exercises)
    return {name: earned.get(name) for name in (*parts, *(each.name for each in assignment.exercises))}


def _written_work(
    files: Sequence[Path], assignment: Assignment, deadline: float
) -> tuple[list[tuple[str, Verdict]], list[Message]]:
    """The verdict on each file that can be read, and what was not read. A file's rendered copies are passed over."""
    verdicts, unread = [], []
    for file in files:
        sources = [each for each in files if each.stem == file.stem and is_written(each)]
        is_a_copy = file.suffix.lower() in (".pdf", ".html", ".docx", ".md", ".tex") and any(
            each.suffix.lower() in (".rmd", ".qmd", ".ipynb") or not is_written(file) for each in sources
        )
        if is_a_copy or (file.suffix.lower() == ".py" and assignment.exercises):
            continue
        if not is_written(file):
            unread.append(Message("file_format", file=file.name))
            continue
        try:
            text, format = written(file)
            verdicts.append((file.name, check_text(text, format, assignment, deadline)))
            unread += [Message("file_pictures", file=file.name)] if _PICTURE.search(text) else []
        except Exception as error:  # whatever one file does, the rest of the class is still marked
            why = getattr(error, "message", None) or str(error).replace(str(file), file.name)
            unread.append(Message("file_unread", file=file.name, why=why))
    with_formulas = [(name, verdict) for name, verdict in verdicts if verdict.steps]
    unread += [Message("file_bare", file=name, why=verdict.why) for name, verdict in verdicts if not verdict.steps]
    return with_formulas, unread


def _together(scores: Sequence[Score]) -> Score:
    """One part's score over several files."""
    results = zip(*(score.results for score in scores), strict=True)
    return replace(scores[0], results=tuple(max(each, key=lambda result: bool(result.line)) for each in results))


def _overlap(verdicts: Sequence[tuple[str, Verdict]]) -> list[Message]:
    """Two files that answer one part may be two drafts, or two students'."""
    for scores in zip(*(verdict.parts for _, verdict in verdicts), strict=True):
        names = [name for (name, _), score in zip(verdicts, scores, strict=True) if score.reached]
        if len(names) > 1:
            return [Message("files_overlap", files=", ".join(names))]
    return []


def _outcome(verdicts: Sequence[Verdict], is_complete: bool) -> Outcome:
    worst = min((verdict.outcome for verdict in verdicts), key=_WORST_FIRST.index)
    return "right" if worst == "incomplete" and is_complete else worst


def _code(files: Sequence[Path], assignment: Assignment, deadline: float) -> tuple[FunctionVerdict, ...]:
    """The verdicts on `exercises.py`, or else on the Python file that defines most of the functions."""

    def rank(file: Path) -> tuple[bool, int]:
        code = file.read_bytes()
        return file.name.lower() == FILE_NAME, sum(f"def {each.name}".encode() in code for each in assignment.exercises)

    scripts = [file for file in files if file.suffix.lower() == ".py" and file.is_file()]
    if not scripts:
        return ()
    try:
        return tuple(check_exercises(max(scripts, key=rank), assignment=assignment, deadline=deadline))
    except Exception as error:  # a student's code can break the worker in any way
        why = (
            error.message
            if isinstance(error, CannotCheck)
            else Message("code_raised", error=type(error).__name__, detail=str(error))
        )
        return tuple(FunctionVerdict(each.name, "undecided", (why,)) for each in assignment.exercises)


def mark_class(
    submissions: Sequence[Submission], assignment: Assignment, deadline: float, report: Callable[[Mark], None]
) -> list[Mark]:
    """Mark the submissions, one on each core at a time. `report` is told of each mark as it is made."""
    waiting, marks, stopping = SimpleQueue[tuple[int, Submission]](), dict[int, Mark](), Event()
    for numbered in enumerate(submissions):
        waiting.put(numbered)

    def work() -> None:
        with own_worker():
            while not stopping.is_set():
                try:
                    at, submission = waiting.get_nowait()
                except Empty:
                    return
                marks[at] = mark(submission, assignment, deadline)
                report(marks[at])

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with ThreadPoolExecutor() as pool:
        try:
            for future in [pool.submit(work) for _ in range(min(cores, MAX_WORKERS, len(submissions)))]:
                future.result()
        finally:
            stopping.set()
    return [marks[at] for at in sorted(marks)]
