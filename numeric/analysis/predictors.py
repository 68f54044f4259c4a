"""How the data's columns enter a model's terms."""

from collections.abc import Iterable

from numeric.formula.syntax import Expression
from numeric.formula.terms import Formula


def names_in(trees: Iterable[Expression]) -> set[str]:
    return {name for tree in trees for name in tree.names}


def names_by_term(formula: Formula) -> list[set[str]]:
    """The columns that each term reads."""
    return [names_in(term.expressions) for term in formula.terms]


def names_in_offsets(formula: Formula) -> set[str]:
    return names_in(formula.variables[label] for label in formula.offsets)


def is_additive(formula: Formula, name: str) -> bool:
    """Whether a column meets no other in any term, and so shifts every row's linear predictor alike."""
    return name not in names_in_offsets(formula) and all(
        names == {name} for names in names_by_term(formula) if name in names
    )
