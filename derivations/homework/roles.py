"""The part that each formula plays in its sentence, and the order in which they are taken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from derivations.documents import Passage
from derivations.notation.tokens import Token
from derivations.notation.tree import BLANK, Link, Node
from derivations.render.names import GREEK

from . import cues
from .environment import Environment
from .forms import has_estimates, is_usual, is_value
from .settings import MOMENTS
from .vocabulary import usual

# A `listed` formula follows an assumed one after a comma, and an `iffy` one has no conclusion in its sentence.
# An `assertion` is made only in words, and its chain holds their readings.
Role = Literal["claim", "assume", "listed", "where", "if", "iffy", "null", "hypothesis", "assertion"]
_OF_THE_FIT = ("beta_hat", "SS", "MS", "y_hat", "e_", "R", "H", "h_")
_CUED: tuple[Role, ...] = ("assume", "where", "if")
_WITH_NO_CONCLUSION: dict[Role, Role] = {"if": "iffy", "null": "hypothesis"}


@dataclass
class Formula:
    tokens: list[Token]
    passage: Passage
    links: list[Link] = field(default_factory=list)
    earlier: tuple[Link, ...] = ()  # of a chain that it carries on
    is_resumed: bool = False  # after words
    is_worded: bool = False  # whether words stand for its relation sign
    is_denied: bool = False  # whether those words say that it does not hold
    estimate: Node = BLANK  # of the parameter that it is an interval for
    expression: Node = BLANK
    before: str = ""
    after: str = ""
    cues: set[str] = field(default_factory=set)
    role: Role = "claim"

    @property
    def is_a_result(self) -> bool:
        """Whether it gives a formula for an estimate or for one's moment."""
        return has_estimates([self.links[0].left]) and bool(self.links[0].right.names)


def give_roles(formulas: Sequence[Formula], said: frozenset[str]) -> None:
    """A cue reaches over "and" to the next formula. After a comma the conclusion may start instead."""
    is_order = bool(formulas) and "order" in formulas[0].cues  # "Suppose A, B and C" draws no conclusion
    previous: Role = "claim"
    is_given = False
    for each in formulas:
        own = next((role for role in _CUED if role in each.cues), None)
        is_tested = "hypothesis" in said or (previous == "hypothesis" and "and" in each.cues)
        if "null hypothesis" in each.cues or "other hypothesis" in each.cues:
            each.role = "null" if "null hypothesis" in each.cues else "hypothesis"
        elif (
            "and" in each.cues and previous in ("if", "where") and formulas[0].role == "claim" and _is_an_estimate(each)
        ):
            each.role = "claim"
        elif ("and" in each.cues and previous not in ("claim", "hypothesis")) or (
            "with" in each.cues and previous == "assume"
        ):
            each.role = "assume" if previous == "listed" and is_order else previous
        elif previous == "claim" and each is not formulas[0] and _adds_a_result(each):
            each.role = "claim" if each.links[0].left.calls(*MOMENTS) and each.links[0].right.names else "where"
        elif "reached at" in each.cues and has_estimates([each.links[0].left]):
            each.role = "claim"
        elif own:
            each.role = own
        elif not each.before.strip(" ,;") and previous in (*_CUED, "listed"):
            is_conclusion = each is formulas[-1] and not is_order
            each.role = "where" if previous == "where" else "claim" if is_conclusion else "listed"
        elif is_tested and _is_about_parameters(each.links) and "so" not in each.cues:
            each.role = "hypothesis"
        each.cues |= {"given"} if is_given and ("and" in each.cues or not each.before.strip(" ,")) else set()
        previous, is_given = each.role, "given" in each.cues
    reaches_back = False  # as a Korean cue does, which follows a list of formulas
    for following, each in pairwise(reversed(formulas)):
        reaches_back |= cues.follows(following.after)
        reaches_back &= (
            "joined" in each.cues and each.role == "claim" and "so" not in each.cues and not each.is_a_result
        )
        each.role = following.role if reaches_back else each.role
    claims = [at for at, each in enumerate(formulas) if each.role in ("claim", "listed")]
    last = formulas[claims[-1] + 1 :] if claims else formulas
    if not claims or (last and _starts_a_clause(last[0])):
        for each in last:
            each.role = _WITH_NO_CONCLUSION.get(each.role, each.role)


def _starts_a_clause(formula: Formula) -> bool:
    """Whether a condition is for what comes after it, as in "A, and if B this is least squares"."""
    return formula.role == "if" and "new clause" in formula.cues and len(formula.after.split()) > 2


def _is_an_estimate(formula: Formula) -> bool:
    """Whether it gives a formula for an estimate, and so is no second gloss in "A with B, and C"."""
    link = formula.links[0]
    return usual(link.left.name).startswith("beta_hat") and bool(link.right.names) and "," in formula.before


def _adds_a_result(formula: Formula) -> bool:
    """After a result and "with", a formula about the fit is a further result, and no condition. A figure is given."""
    link = formula.links[0]
    is_of_the_fit = any(usual(name).startswith(_OF_THE_FIT) for name in link.names)
    is_a_figure = is_value(link) and link.right.text not in ("0", "1")
    return "with" in formula.cues and is_of_the_fit and not is_a_figure


def _is_about_parameters(links: Sequence[Link]) -> bool:
    """Whether a chain could be a hypothesis, such as β₁ = β₂ = 0."""
    return all(name.stem in GREEK and not name.accents for link in links for name in link.names) and not any(
        each.kind == "call" for link in links for each in link.walk()
    )


def turn(formula: Formula, formulas: Sequence[Formula]) -> tuple[int, int]:
    """Definitions that follow their use come first, the last of them first, and then the conditions."""
    at = next(at for at, each in enumerate(formulas) if each is formula)
    left = formula.links[0].left
    is_new = left.kind == "name" and formula.links[0].relation == "=" and not is_usual(left.name, Environment())
    inside = [name for each in formulas[:at] for link in each.links for name in link.right.names if link.right.parts]
    is_defined = any(each.links[0].left == left for each in formulas[:at])
    is_a_law = left.calls(*MOMENTS) or formula.links[0].relation == "~"
    if formula.role == "where" and is_a_law and {name.stem for name in left.names} == {"e"}:  # once e is the error
        return 2, at
    is_a_gloss = formula.role == "where" and left.kind != "Σ" and not usual(left.name).startswith("beta_hat")
    if is_a_gloss or (is_new and left.name in inside and formula.links[0].right.names and not is_defined):
        return 0, -at
    return (1 if formula.role in ("if", "null", "assume", "listed", "where") else 2), at
