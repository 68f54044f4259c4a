"""Exact values, and the data that refute a claim, in words."""

from typing import Any

from derivations.kernel import Counterexample, Relation, Symbol

from .names import text_name


def value_text(value: Any) -> str:
    """An exact number, a rounded one, or a list of them."""
    if isinstance(value, list):
        return f"({', '.join(map(value_text, value))})"
    return (f"{value:.6g}" if isinstance(value, float) else str(value)).replace("-", "−")


def describe(found: Counterexample, claim: Relation) -> str:
    """A counterexample in words: the data, and the value of each side."""
    spelt = {
        part.name: part.text
        for part in claim.difference.walk()
        if isinstance(part, Symbol) and "#" not in (part.text or "")
    }
    data = ", ".join(f"{text_name(name, spelt.get(name), ())} = {value_text(v)}" for name, v in found.values.items())
    rows = "".join(f" at {index} = {row}" for index, row in found.rows.items())
    sides = f"the left side is {value_text(found.left)} and the right is {value_text(found.right)}{rows}"
    return f"for {data}, {sides}" if data else sides
