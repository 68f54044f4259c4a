"""Formulas that words join, as in "the variance of b₁ is σ²/Sxx". They are read, so that none goes unchecked."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from derivations.messages import Message
from derivations.notation.tree import BLANK, Link, Node, named, node

from . import cues
from .preludes import expression, of_a_line
from .roles import Formula
from .vocabulary import letter, usual

_OF_THE_FIT = ("sigma", "SS", "MS", "beta_hat", "y_hat", "x_bar", "y_bar", "H", "h_", "s")
_STATISTIC = re.compile(r"beta_hat|sigma_hat|SS[ERT]|MS|y_hat|y_bar|[bes]$|e_\d")

_QUANTITIES = {
    "the slope": "b_1",
    "the intercept": "b_0",
    "the slope's error": r"\sqrt{MSE/SS_XX}",
    "the error variance": "MSE",
    "the prediction": r"\hat y_i",
    "the error degrees": "df_E",
    "the correlation": "r",
    "the determination": "R^2",
}


def outline(items: Sequence[str | Formula]) -> tuple[str, dict[int, Formula]]:
    """A sentence with = for each relation and §0, §1, … for its expressions, and those by their numbers."""
    formulas = {at: item for at, item in enumerate(items) if isinstance(item, Formula) and not item.links}
    words = "".join(
        item.replace("§", "") if isinstance(item, str) else f" §{at} " if at in formulas else " = "
        for at, item in enumerate(items)
    )
    return " ".join(words.split()), formulas


def quantity(said: Container[str]) -> Node | None:
    """What the words before a formula say that it is the value of."""
    return next((expression(text) for cue, text in _QUANTITIES.items() if cue in said), None)


def independence(first: Node, second: Node, line: int) -> list[Link]:
    """Words that call two statistics of the fit independent make a claim. Of anything else they state the model."""
    keys = [set(map(usual, side.names)) for side in (first, second)]
    is_of_a_new_row = any(not each.isdisjoint({"x_0", "y_0", "y_hat_0", "epsilon_0"}) for each in keys)
    is_a_statistic = [any(map(_STATISTIC.match, each)) for each in keys]
    is_beside_y = any(is_a_statistic) and {"y"} in keys
    return [Link(first, "⫫", second, line)] if (all(is_a_statistic) or is_beside_y) and not is_of_a_new_row else []


def of_a_regression(name: Node, part: str, response: Node, predictor: Node, line: int) -> list[Link]:
    """The definition of a name as the `slope` or the `residual` of one column on another, with an intercept."""
    if {name.kind, response.kind, predictor.kind} != {"name"} or usual(name.name).startswith(("beta_hat", "e")):
        return []
    columns = (named(replace(each.name, scripts=("i", *letter(each.name).scripts))) for each in (response, predictor))
    return [Link(name, ":=", of_a_line(part, *columns), line)]


def with_moments(name: Node, law: Node, line: int) -> list[Link]:
    """A random variable that words declare. The model's own response and errors are left as they are."""
    is_new = name.kind == "name" and name.name.stem in "xXyYzZ" and not (name.name.accents or name.name.scripts)
    is_of_a_model = any(each.stem in ("beta", "X", "x") for each in law.parts[0].names) or not law.parts[0].names
    return [Link(name, "~", law, line)] if is_new and not is_of_a_model else []


def stated(formula: Node, before: str, earlier: Node, before_that: str, subject: Node, line: int) -> Link | None:
    """What a sentence says an expression is equal to, if it says so of anything.

    Args:
        formula: One that stands in a sentence with no relation sign.
        before: The words since the `earlier` formula, or since the sentence began.
        earlier: The last side of the sentence's last formula, or a blank.
        before_that: The words before that one, unless it is a relation.
        subject: What the text last spoke of, which "its" may mean.
        line: Where the expression is.
    """
    verb, moment = cues.verb(before), cues.moment(before)
    is_a_figure = formula != BLANK and earlier != BLANK and not (formula.names or earlier.names)
    is_a_count = earlier.kind == "number" and formula.text.isdigit()  # "n = 10, which gives 8 degrees of freedom"
    if verb == "restates" and is_a_figure and not is_a_count:
        return Link(earlier, "=", formula, line)
    is_a_size = all(name.stem in "nNpkKqmd" for name in formula.names)
    if is_a_size or sum(1 for _ in formula.walk()) < (3 if verb == "restates" else 4):
        return None
    is_of_the_data = not any(name.stem in ("beta", "sigma") and not name.accents for name in formula.names)
    if (named_ := quantity(cues.around(before, ""))) and is_of_the_data:
        return Link(named_, "=", formula, line)
    if verb in ("restates", "equals") and earlier != BLANK:
        moment, is_an_object = cues.moment(before_that), cues.verb(before_that) == "of"
        if moment or not is_an_object:
            return Link(node("call", earlier, text=moment) if moment else earlier, "=", formula, line)
    elif moment and subject != BLANK:
        return Link(node("call", subject, text=moment), "=", formula, line)
    is_of_the_fit = any(usual(name).startswith(_OF_THE_FIT) for name in formula.names)
    is_a_value = verb in ("restates", "equals", "is") and is_of_the_fit
    return Link(BLANK, "=", formula, line, Message("in_words")) if is_a_value else None
