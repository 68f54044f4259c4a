"""A counterexample or a calculation, set out in a verdict as one would check it by hand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from derivations import kernel, render
from derivations.kernel import Counterexample, Independent, Law
from derivations.messages import Message
from derivations.render.names import text_name

from .arithmetic import Calculation
from .statements import Statement
from .statistics import OUTCOMES
from .verdict import Verdict
from .world import VARIANCE


def refuted(read: Verdict, statement: Statement, found: Counterexample, parameter: str) -> Verdict:
    data = _by_hand(found.values, statement)
    listed = ", ".join(
        f"{spelt(name)} = {render.value_text(value)}" for name, value in data.items() if OUTCOMES not in name
    )
    rows = ", ".join(f"{index} = {row}" for index, row in found.rows.items() if index)
    has_outcomes = any(OUTCOMES in name for name in data)
    code = "counterexample_outcomes" if has_outcomes else "counterexample" if listed else "sides"
    code = "counterexample_law" if isinstance(statement.claim, Law) else code
    code = "counterexample_dependent" if isinstance(statement.claim, Independent) else code
    listed = ", ".join(filter(None, [listed, rows]))
    about = {"parameter": Message(f"parameter_{parameter}")} if parameter else {}
    why = Message(code, **about, data=listed, left=render.value_text(found.left), right=render.value_text(found.right))
    size = int(sum(data[cell] for cell in "abcd")) if data.keys() == {*"abcd"} else int(data.get(OUTCOMES, 1))
    return replace(
        read, status="refuted", why=why, counterexample={"n": size} | data, left=found.left, right=found.right
    )


def spelt(name: str) -> str:
    if name == VARIANCE.name or name.endswith("^2"):
        return text_name(name.removesuffix("2").removesuffix("^"), None, ()) + "²"
    return "nᵢ" if name == "size" else text_name(name, None, ())


def _by_hand(values: Mapping[str, Any], statement: Statement) -> dict[str, Any]:
    """A counterexample as a reader would set it out: the counts first, and X as its columns."""
    data = {name: value for name, value in values.items() if not name.startswith("epsilon")}
    counts = {
        name: int(data.pop(name))
        for name in ("n", "p")
        if name in data and (name == "n" or "X" in data or "n" in values)
    }
    if "X" in data and "p" in counts:
        columns = [list(column) for column in zip(*data.pop("X"), strict=True)][-counts["p"] :]
        data |= {"x": columns[0]} if len(columns) == 1 else {f"x{j + 1}": each for j, each in enumerate(columns)}
    if "p" in counts and Message("counts_coefficients", letter="p") in statement.notes:
        counts["p"] += 1
    return counts | dict(sorted(data.items()))


def calculated(read: Verdict, statement: Statement, calculation: Calculation) -> Verdict:
    given = tuple(map(render.text, statement.given))
    if calculation.outcome == "carried":
        return replace(read, why=Message("carried"))
    if calculation.outcome != "wrong":
        return replace(
            read,
            status="proved",
            conditions=given,
            why=Message("rounded") if calculation.outcome == "rounded" else None,
        )
    if statement.cautions:
        return replace(read, why=statement.cautions[0])
    values = {render.text(each.left): kernel.evaluate(each.right) for each in statement.given} | dict(statement.data)
    left, right = (_decimal(side) for side in (calculation.left, calculation.right))
    data = ", ".join(f"{name} = {render.value_text(_decimal(value))}" for name, value in values.items())
    why = Message(
        "counterexample" if data else "sides", data=data, left=render.value_text(left), right=render.value_text(right)
    )
    return replace(
        read,
        status="refuted",
        why=why,
        counterexample={"n": 1} | values,
        left=calculation.left,
        right=calculation.right,
    )


def _decimal(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_decimal, value))
    return float(value) if isinstance(value, Fraction) and value.denominator > 12 else value
