"""The commands that set and check programming exercises."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from derivations.assignments import loaded

from .options import AssignmentFile


def exercises(
    folder: Annotated[Path, typer.Argument(help="Where to write them. Nothing is overwritten.")],
    assignment: AssignmentFile = None,
    only: Annotated[str, typer.Option(metavar="NAMES", help="Choose among the built-in ones, with commas.")] = "",
) -> None:
    """Write code exercises with empty bodies, and their tests.

    They are an assignment's, or the built-in ones.
    """
    from derivations.exercises.checks import chosen_exercises
    from derivations.exercises.folders import write_exercises

    if assignment and only:
        raise ValueError("Give --assignment or --only, not both.")
    set_ = chosen_exercises(only.replace(",", " ").split()) if only else loaded(assignment)
    if set_ and not set_.exercises:
        raise ValueError(f"{assignment} has no [[exercise]].")
    work, *_ = write_exercises(folder, set_)
    count = len((set_ or chosen_exercises()).exercises)
    typer.echo(
        f"Wrote {count} exercise{'' if count == 1 else 's'} in {work}. To check your code, run: derive check {folder}"
    )


def check_folder(path: Path, assignment: Path | None, deadline: float, language: str | None) -> None:
    """Print each verdict as it comes. The exit status is 0 only if all have passed."""
    from derivations.exercises.checks import check_exercises

    counts: Counter[str] = Counter()
    unwritten = []
    for verdict in check_exercises(path, assignment=assignment, deadline=deadline, language=language):
        counts[verdict.status] += 1
        if verdict.status == "unwritten":
            unwritten.append(verdict.name)
        else:
            typer.echo(verdict)
    following = f" Next: {unwritten[0]}." if unwritten else ""
    typer.echo(f"\n{', '.join(f'{count} {status}' for status, count in counts.items())}.{following}")
    raise typer.Exit(counts["passed"] < counts.total())
