"""What a sentence asserts only in words, such as that b₁ is biased, as formulas.

Words are too loose to earn a proof or a refutation. But work is not proved if every reading of them is false.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from derivations.messages import Unreadable
from derivations.notation.tree import BLANK, Link, Name, Node, named, node, number

from . import cues, verbs
from .preludes import expression, filled
from .roles import Formula
from .settings import is_exponential
from .vocabulary import usual

_PROPERTIES = {  # of a, or of a and the others: each honest reading's two sides
    "idempotent": [("a a", "a")],
    "symmetric": [("a'", "a")],
    "invertible": [("rank(a)", "n")],
    "eigenvalues": [("(a - c I)(a - d I)", "0")],
    "eigenvalue": [("a", "c I")],
    "unbiased": [("E(a)", "c")],
    "uncorrelated": [("cov(a, c)", "0")],
    "orthogonal": [("a' c", "0"), ("a c", "0"), ("cov(a, c)", "0")],
}
_LEVELS = (Fraction(1, 10), Fraction(1, 20), Fraction(1, 100))
ROUGH_PERCENT = 5
_NOT_ASSERTED = frozenset({"conditional", "suppose", "null", "question"})


@dataclass(frozen=True)
class Assertion:
    """Some readings of the words. If they are a denial, they are wrong when one reading is proved."""

    readings: tuple[Link, ...]
    is_denied: bool = False


@dataclass
class Listener:
    """What a later sentence may refer to.

    Attributes:
        level: The confidence level that was last named, in percent.
        statistics: The figures that t or F has come to.
        odds_ratios: The figures that an exponential or an odds ratio has come to.
        estimates: The coefficient whose estimate each figure is.
        comparison: The last of a test's figures with its threshold, the one that is greater if it rejects first.
    """

    level: str = ""
    statistics: set[Node] = field(default_factory=set)
    odds_ratios: list[Node] = field(default_factory=list)
    comparison: tuple[Node, Node] | None = None
    estimates: dict[Node, Node] = field(default_factory=dict)

    def hear(self, items: Sequence[str | Formula], words: str, said: frozenset[str]) -> list[Assertion]:
        formulas = [item for item in items if isinstance(item, Formula)]
        self.level = "" if "other interval" in said else cues.confidence_level(words) or self.level
        for each in formulas:
            self._note_a_test(each.links, said)
            if each.links and re.fullmatch(r"beta_hat_\d", usual(each.links[0].left.name)):
                self.estimates[each.links[-1].right] = each.links[0].left
            self.odds_ratios += _odds_ratio(each.links)
        if not said.isdisjoint(_NOT_ASSERTED):
            self.comparison = None
            return []
        found = [*_properties(items), *_shares(words), *self._decision(said), *self._change_in_odds(words)]
        for each in formulas:
            found += [*_quantity(each, said), *self._multiplier(each), *self._centre_and_error(each)]
        return found

    def _note_a_test(self, links: Sequence[Link], said: frozenset[str]) -> None:
        if links and usual(links[0].left.name) in ("t", "F"):
            self.statistics |= {_size(each.right) for each in links if each.relation in ("=", "≈")}
            self.comparison = None
        for link in (each for each in links if each.relation in ("<", "<=", ">", ">=")):
            self.comparison = None
            for figure, threshold in ((link.left, link.right), (link.right, link.left)):
                sizes = _size(figure), _size(threshold)
                if {each.kind for each in sizes} != {"number"} or (figure.kind == "-") != (threshold.kind == "-"):
                    continue
                if sizes[0] in self.statistics:
                    self.comparison = sizes
                elif "p-value" in said and Fraction(threshold.text or 0) in _LEVELS and not self.comparison:
                    self.comparison = sizes[::-1]

    def _decision(self, said: frozenset[str]) -> Iterator[Assertion]:
        decisions = said & {"reject", "retain"}
        if self.comparison and len(decisions) == 1:
            yield Assertion((Link(self.comparison[0], ">=" if "reject" in said else "<=", self.comparison[1]),))
        self.comparison = None if decisions else self.comparison

    def _change_in_odds(self, words: str) -> Iterator[Assertion]:
        """An odds ratio of 1.65 is a rise of 65%. Any of them may be meant, and the percentage may be rough."""
        if self.odds_ratios and (change := cues.change_in_odds(words)):
            gaps = [filled(f"abs(100 (a - 1) - ({change}))", a=each) for each in self.odds_ratios]
            yield Assertion(tuple(Link(each, "<=", number(ROUGH_PERCENT)) for each in gaps))

    def _multiplier(self, formula: Formula) -> Iterator[Assertion]:
        """In 1.5 ± 2.306 × 0.316, one factor of the margin is the critical value for the level."""
        sides = [formula.expression, *(side for link in formula.links for side in (link.left, link.right))]
        margins = [term.parts[0] for side in sides for term in side.operands("+") if term.kind == "±"]
        factors = next((each.operands("*") for each in margins if each.bare.kind == "*" and not each.names), ())
        figures = [each.bare for each in factors if each.bare.kind == "number"]
        if self.level and figures and number(2) not in figures:  # twice the standard error is a rule of thumb
            below = number(f"{(100 + float(self.level)) / 200:g}")
            critical = Node("quantile", (below, expression("df_E")), "t", Name("t", (), (self.level,)))
            yield Assertion(tuple(Link(critical, "=", each) for each in figures))

    def _centre_and_error(self, formula: Formula) -> Iterator[Assertion]:
        """A coefficient's interval is centred on its estimate, and one factor of the margin is its standard error."""
        interval = formula.links[0].left if formula.links else formula.expression
        centre, margin = interval.parts if interval.kind == "+" and len(interval.parts) == 2 else (BLANK, BLANK)
        if margin.kind != "±" or interval.names:
            return
        if usual(formula.estimate.name).startswith("beta_hat"):
            yield Assertion((Link(formula.estimate, "=", centre),))
        factors = [each.bare for each in margin.parts[0].operands("*")]
        if centre in self.estimates and len(factors) == 2:
            error = node("call", self.estimates[centre], text="se")
            yield Assertion(tuple(Link(error, "=", each) for each in factors))


def _odds_ratio(links: Sequence[Link]) -> list[Node]:
    is_one = any(usual(each.left.name) == "OR" or each.left.calls("exp") or is_exponential(each.left) for each in links)
    return [links[-1].right] if is_one and links[-1].right.kind == "number" else []


def _size(figure: Node) -> Node:
    inner = figure.bare.parts[0].bare if figure.calls("abs") else figure.bare
    return inner.parts[0] if inner.kind == "-" else inner


def _properties(items: Sequence[str | Formula]) -> Iterator[Assertion]:
    outline, expressions = verbs.outline([_subject(item) for item in items])

    def read(written: str) -> Node:
        if written.startswith("§"):
            return expressions[int(written[1:])].expression
        with suppress(Unreadable, IndexError):
            return expression(written) if written else BLANK
        return BLANK

    for kind, written, is_denied in cues.properties(outline):
        parts = {letter: read(each) for letter, each in written.items()}
        if kind == "unbiased":
            parts.setdefault("c", _estimated_by(parts["a"]))
        if BLANK not in parts.values() and _can_be_judged(kind, parts):
            readings = ((filled(side, **parts) for side in sides) for sides in _PROPERTIES[kind])
            yield Assertion(tuple(Link(left, "=", right) for left, right in readings), is_denied)


def _subject(item: str | Formula) -> str | Formula:
    """In "s² = SSE/(n − 2) is unbiased", what is spoken of is the left side."""
    if isinstance(item, str) or not item.links or item.is_worded or item.links[0].relation != "=":
        return item
    return replace(item, links=[], expression=item.links[0].left)


def _can_be_judged(kind: str, parts: dict[str, Node]) -> bool:
    if kind in ("uncorrelated", "orthogonal"):
        return bool(verbs.independence(parts["a"], parts["c"], 1))
    is_of_projections = {usual(name) for name in parts["a"].names} <= {"H", "M", "I"}  # which are n × n
    return is_of_projections or kind not in ("invertible", "eigenvalues", "eigenvalue")


def _estimated_by(estimate: Node) -> Node:
    if estimate.kind == "name" and usual(estimate.name).startswith("beta_hat"):
        return named(Name("beta", (), tuple(filter(str.isdigit, estimate.name.scripts))))
    return expression(r"\sigma^2") if estimate in map(expression, ("MSE", "s^2", r"\hat\sigma^2")) else BLANK


def _shares(words: str) -> Iterator[Assertion]:
    """That 80% of the variation is explained."""
    if share := cues.explained_share(words):
        yield Assertion(tuple(Link(expression(f"100 {each}"), "≈", number(share)) for each in ("R^2", "R_{adj}^2")))


def _quantity(formula: Formula, said: frozenset[str]) -> Iterator[Assertion]:
    """In "the slope is 20/30 = 0.67" the arithmetic may be right, and yet not be that of the slope."""
    quantity = verbs.quantity(said if formula.before.strip() == "is" else formula.cues)
    if quantity and formula.links and not (formula.is_worded or formula.links[0].left.names):
        yield Assertion((Link(quantity, "=", formula.links[0].left),))
