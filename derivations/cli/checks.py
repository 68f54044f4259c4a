"""The commands that check a student's own work."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from derivations.homework.checks import check_claim, check_file
from derivations.homework.verdict import Verdict

from .exercises import check_folder
from .options import AssignmentFile, Language

Deadline = Annotated[float, typer.Option(help="Seconds after which a claim or a line is left undecided.")]
EXIT_STATUS = {"proved": 0, "refuted": 1, "undecided": 3}
UNREADABLE = 4


def claim(
    text: Annotated[str, typer.Argument(metavar="CLAIM", help="In plain text, Unicode or LaTeX. Put it in quotes.")],
    assume: Annotated[list[str] | None, typer.Option(help="A premise. Give it once for each.")] = None,
    deadline: Deadline = 10,
    language: Language = None,
) -> None:
    """Prove a claim, or refute it. The exit status is 0 if proved, 1 if refuted, 3 if undecided and 4 if unreadable."""
    _report(lambda: check_claim(text, assuming=assume or (), deadline=deadline, language=language))


def check(
    path: Annotated[
        Path,
        typer.Argument(
            exists=True, help="A derivation (.md, .Rmd, .qmd, .tex, .txt, .ipynb, .docx), or a folder of exercises."
        ),
    ],
    assignment: AssignmentFile = None,
    deadline: Deadline = 10,
    language: Language = None,
) -> None:
    """Check a derivation line by line, or a folder of exercises.

    A derivation has the exit status of `claim`.
    """
    if path.is_dir() or path.suffix.lower() == ".py":
        check_folder(path, assignment, deadline, language)
    _report(lambda: check_file(path, assignment=assignment, deadline=deadline, language=language))


def _report(check: Callable[[], Verdict]) -> None:
    try:
        verdict = check()
    except (ValueError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(UNREADABLE) from None
    typer.echo(verdict)
    raise typer.Exit(EXIT_STATUS[verdict.status])
