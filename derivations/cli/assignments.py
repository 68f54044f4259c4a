"""The commands that set an assignment and mark a class."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from derivations.assignments import Assignment, loaded, parse, ready
from derivations.messages import errors_in
from derivations.wording import chosen

from .options import AssignmentFile, Force, Language

if TYPE_CHECKING:
    from derivations.grading.marks import Mark
    from numeric.cli.output import Output

STARTER = "through-the-origin"


def assignment(
    file: Annotated[Path | None, typer.Argument(help="A .toml file. With none, list the ready assignments.")] = None,
    start: Annotated[str | None, typer.Option("--from", help="Start a new file from this ready assignment.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the question sheet, as .html.")] = None,
    key: Annotated[bool, typer.Option("--key", help="Put the results on the sheet.")] = False,
    force: Force = False,
    language: Language = None,
) -> None:
    """Start or check an assignment, and write its question sheet."""
    from derivations.exercises.checks import tasks_of
    from derivations.grading.pages import question_sheet
    from derivations.homework.checks import vet
    from numeric.cli.output import Destination

    if file is None:
        typer.echo("\n".join(f"{name:<20}{parse(text).title}" for name, text in ready().items()))
        return
    sheet = output and Destination(output, force, (".html", ".htm"))
    if start or not (file.exists() or output):
        _start(file, start or STARTER)
    with errors_in(language):
        set_ = loaded(file)
        assert set_
        (declared, parts), tasks = vet(set_), tasks_of(set_)
    typer.echo(set_.title)
    for number, part in enumerate(parts, 1):
        typer.echo(
            f"{number}. {part.ask} ({part.out_of:g})" + "".join(f"\n     {each.reading}" for each in part.results)
        )
    for exercise, task in zip(set_.exercises, tasks, strict=True):
        typer.echo(f"{task.name}({', '.join(task.arguments)}) ({exercise.points:g})")
    if sheet:
        sheet.write(question_sheet(set_, declared, parts if key else (), tasks, chosen(language)).encode())


def _start(file: Path, name: str) -> None:
    from numeric.cli.output import tell

    if name not in ready():
        raise ValueError(f"There is no ready assignment {name!r}. They are {', '.join(ready())}.")
    if file.suffix.lower() != ".toml" or file.exists():
        raise ValueError(f"A new assignment needs a name that ends in .toml and is not in use, which {file} is not.")
    with file.open("x", encoding="utf-8") as new:
        new.write(ready()[name])
    tell("Wrote", str(file))


def grade(
    folder: Annotated[Path, typer.Argument(exists=True, help="The class's folder or zip file, or one student's file.")],
    assignment: AssignmentFile = None,
    format: Annotated[Literal["text", "csv", "json"] | None, typer.Option(help="JSON has the feedback too.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this .csv or .json file.")] = None,
    feedback: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Write a page for each student, and one for you, in this folder."),
    ] = None,
    force: Force = False,
    deadline: Annotated[float, typer.Option(min=0.001, max=3600, help="Seconds for each line and each exercise.")] = 10,
    language: Language = None,
) -> None:
    """Mark a class's answers to an assignment.

    With no assignment, the built-in code exercises are marked.

    Written work is never run. Code exercises are, with your rights: use a container if in doubt.
    """
    from derivations.deadline import retire
    from derivations.exercises.checks import chosen_exercises, tasks_of
    from derivations.grading.marks import mark_class
    from derivations.grading.pages import feedback_pages
    from derivations.grading.submissions import handed_in
    from derivations.homework.checks import vet
    from numeric.cli.output import Output, tell

    destination, spoken = Output(format, output, force), chosen(language)
    if feedback and feedback.exists() and any(feedback.iterdir()) and not force:
        raise ValueError(f"{feedback} is not empty. Name another folder, or pass --force to replace its pages.")
    with errors_in(language):
        set_ = loaded(assignment) or chosen_exercises()
        if assignment:
            vet(set_)
            tasks_of(set_)
            retire()
        with handed_in(folder, list(filter(None, [assignment, output, feedback]))) as submissions:
            done = count(1)

            def report(mark: Mark) -> None:
                tell("Marked", f"{mark.student} ({next(done)} of {len(submissions)})")

            marks = mark_class(submissions, set_, deadline, report)
    for mark in marks:
        for note in mark.notes:
            tell("Review", f"{mark.student}: {note.text(spoken)}")
    if not assignment and any(mark.points is None for mark in marks):
        tell("Note", "Written work is marked only against an assignment. Give one with --assignment FILE.")
    if assignment:
        _show_marks(destination, set_, marks, spoken)
    else:
        _show_exercises(destination, set_, marks, spoken)
    if feedback:
        for path, page in feedback_pages(set_, marks, spoken).items():
            (feedback / path).parent.mkdir(parents=True, exist_ok=True)
            (feedback / path).write_text(page, encoding="utf-8", errors="replace")
        tell("Wrote", str(feedback / "index.html"))


def _exercises(mark: Mark, language: str) -> dict[str, dict[str, str]]:
    return {each.name: {"status": each.status, "feedback": str(each.in_language(language))} for each in mark.exercises}


def _show_marks(destination: Output, set_: Assignment, marks: Sequence[Mark], language: str) -> None:
    import pandas as pd

    from derivations.grading.marks import columns
    from numeric.cli.output import table_text

    rows = [{"points": mark.points, "status": mark.status} | columns(set_, mark) for mark in marks]
    table = pd.DataFrame(rows, pd.Index([mark.student for mark in marks], name="student"))
    table = table.astype({name: float for name in table if name != "status"}).round(2)
    records = [
        {"student": mark.student, **row}
        | {"notes": [note.text(language) for note in mark.notes], "exercises": _exercises(mark, language)}
        | {"files": [{"name": name, "feedback": str(each.in_language(language))} for name, each in mark.written]}
        for mark, row in zip(marks, rows, strict=True)
    ]
    destination.show(lambda: table_text(table), table, {"submissions": records})


def _show_exercises(destination: Output, set_: Assignment, marks: Sequence[Mark], language: str) -> None:
    import pandas as pd

    from numeric.cli.output import table_text

    unread = {each.name: "review" for each in set_.exercises}
    rows = [{"score": mark.points} | unread | {each.name: each.status for each in mark.exercises} for mark in marks]
    table = pd.DataFrame(rows, pd.Index([mark.place for mark in marks], name="submission"))
    records = [
        {"submission": mark.place, "score": mark.points, "exercises": _exercises(mark, language)} for mark in marks
    ]
    destination.show(lambda: table_text(table.T), table, {"submissions": records})
