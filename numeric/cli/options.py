"""Options that several commands share are declared once, as the fields of a dataclass."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any

from numeric.errors import RegressionError


class BadUsage(RegressionError):
    """The options do not go together, or one is missing."""


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each dataclass parameter as its fields, and hand the command the dataclass."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in own.items() if dataclasses.is_dataclass(p.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def run(**values: Any) -> None:
        typed = [value for name, value in values.items() if name != "source"]
        built = {name: group(**{field: values.pop(field) for field in fields[name]}) for name, group in groups.items()}
        if "data" in built:
            built["data"].typed = typed
        if "output" in built:
            built["output"].spare(built["data"].paths)
        command(**values, **built)

    # Required arguments stay in order. Of the rest, the help lists the command's own first and the file's last.
    flat = [part for name, p in own.items() for part in (fields[name].values() if name in groups else [p])]
    rank = {field: -place for place, name in enumerate(groups, -len(groups)) for field in fields[name]}
    flat.sort(key=lambda p: -1 if p.default is p.empty else rank.get(p.name, 0))
    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in flat}
    return run
