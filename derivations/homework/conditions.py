"""How far a condition reaches. In "A, which is smallest when B", A is claimed whether or not B holds."""

from collections.abc import Iterator, Sequence

from derivations.notation.tokens import spelt

from . import cues
from .roles import Formula

_CONDITIONS = frozenset({"null", "conditional", "at a point", "no intercept"})


def in_words(formula: Formula) -> str:
    """Short expressions, such as n × p, are part of what a sentence says."""
    is_size = any(token.kind == "∈" for token in formula.tokens)
    if (len(formula.tokens) < 10 and not formula.links) or is_size:
        return spelt(formula.tokens)
    return f"{formula.links[0].left.name} §" if formula.links else "§"


def all_words(items: Sequence[str | Formula]) -> str:
    return " ".join("".join(item if isinstance(item, str) else f" {in_words(item)} " for item in items).split())


def by_their_conditions(items: list[str | Formula]) -> Iterator[tuple[list[str | Formula], bool]]:
    """A sentence, cut before a clause that brings in a condition. With each part, whether that may be meant for it."""
    for at, item in enumerate(items):
        first, rest = items[: at + 1], items[at + 1 :]
        joint = cues.NEXT_CLAUSE.match(all_words(rest)) if isinstance(item, Formula) and item.links else None
        if joint and _has_a_condition(rest) and not (_has_a_condition(first) or _is_listed(item, rest, joint[0])):
            yield [*first, f" {joint[0]}"], bool(joint["loose"])
            yield from by_their_conditions(rest)
            return
    yield items, False


def _has_a_condition(items: Sequence[str | Formula]) -> bool:
    return not cues.within(all_words(items)).isdisjoint(_CONDITIONS)


def _is_listed(last: str | Formula, rest: Sequence[str | Formula], joint: str) -> bool:
    """Whether the next formula is one of a list with the last, as in "A and B under H₀" or "A이고 B이면"."""
    is_next = len(rest) > 1 and isinstance(rest[1], Formula) and str(rest[0]).strip() == joint.strip()
    is_a_result = isinstance(last, Formula) and last.is_a_result
    return is_next and (joint.strip() == "and" or (joint.strip() == "이고" and not is_a_result))
