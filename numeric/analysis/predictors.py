"""How the data's columns enter a model's terms."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from numeric.formula.design import Design
from numeric.formula.syntax import Call, Expression, Name
from numeric.formula.terms import Formula
from numeric.formula.values import alphabetical, level_label

_RESPELLINGS = {"tolower", "toupper", "trimws"}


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


def respells(tree: Expression) -> bool:
    """Whether a variable only tidies one column's text, so that its levels are values that the column could have."""
    match tree:
        case Call(function, ((_, inner),)) if function in {*_RESPELLINGS, "factor", "as.factor"}:
            return respells(inner) or (function in _RESPELLINGS and isinstance(inner, Name))
    return False


def levels_of(column: "pd.Series[Any]", design: Design) -> "pd.Series[Any]":
    """A column's values, in the order of the factor that the model makes of it."""
    distinct = column.dropna().drop_duplicates()
    if pd.api.types.is_string_dtype(distinct.dtype):
        distinct = pd.Series(sorted(distinct, key=lambda value: alphabetical(str(value))))
    else:
        distinct = distinct.sort_values()
    for label in design.factors_named(str(column.name))[:1]:
        if respells(design.formula.variables[label]):
            return pd.Series(design.shapes[label].levels)
        place = {level: position for position, level in enumerate(design.shapes[label].levels)}
        places = [place.get(level_label(value), -1) for value in distinct]
        if -1 not in places:
            return distinct.iloc[np.argsort(places)]
    return distinct
