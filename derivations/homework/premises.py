"""The premises and data that bear on a claim, in the kernel's terms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from derivations.kernel import (
    Context,
    DerivationError,
    IllFormed,
    Relation,
    Symbol,
    Term,
    as_term,
    eq,
    evaluate,
    n,
    unit,
)
from derivations.kernel.terms import SCALAR
from derivations.messages import Unreadable
from derivations.notation.tree import Link

from .elaboration import Elaborator
from .regression import Listed
from .settings import Setting
from .vocabulary import letter, usual
from .world import label


def symbols_in(terms: Iterable[Term]) -> set[str]:
    found = {part.name for term in terms for part in term.walk() if isinstance(part, Symbol)}
    return found | {index.size.name for term in terms for index in term.free if isinstance(index.size, Symbol)}


def bearing(
    read: Elaborator, links: Sequence[Link], symbols: set[str], through: str = n.name
) -> tuple[dict[Link, Relation], list[Link]]:
    """The premises that share a symbol with a claim or with each other, and those that have no meaning beside it."""
    found, unread = {}, []
    for link in links:
        needs = list(read.needs)
        try:
            found[link] = read.premise(link), read.needs[len(needs) :]
        except (Unreadable, DerivationError) as error:
            keys = {*map(usual, read.setting.names), *(["beta"] if "beta" in symbols else [])}
            is_about_it = not keys.isdisjoint(map(usual, Setting([link.left, link.right], read.environment).names))
            if isinstance(error, IllFormed) and is_about_it and read.choices.fit_premises:
                raise
            unread += [link] if is_about_it and link.left.kind != "diff" else []
        read.needs = needs
    kept: set[Link] = set()
    for _ in found:
        for link, (relation, _) in found.items():
            own = symbols_in([relation.difference]) or {n.name}
            if not symbols.isdisjoint(own - {through} or own) or own <= {n.name, "p"}:
                kept.add(link)
                symbols |= own
    read.needs += [need for link, (_, its_needs) in found.items() if link in kept and through for need in its_needs]
    return {link: relation for link, (relation, _) in found.items() if link in kept}, unread


def for_all_coefficients(read: Elaborator, link: Link, premise: Relation) -> list[Relation]:
    """A premise about an expectation, such as unbiasedness, holds whatever the coefficients are."""
    if (
        link.relation != "="
        or not any(each.calls("E") for each in link.walk())
        or read.setting.plain_variables
        or read.world.groups
    ):
        return [premise]
    regression = read.world.regression
    cases: list[dict[Term, Term]]
    if isinstance(regression, Listed):
        cases = [
            {b: as_term(int(b == one)) for b in regression.coefficients} for one in (None, *regression.coefficients)
        ]
    else:
        cases = [{regression.beta: unit(read.world.predictor_index())}]
    difference = Context().normal_form(premise.difference)
    if all(each not in difference.walk() for each in cases[0]):
        return [premise]
    if difference.shape in (regression.beta.shape, SCALAR) and not isinstance(regression, Listed):
        return [eq(Context().normal_form(difference.diff(regression.beta)), 0)]
    return [eq(difference.subs(case), 0) for case in cases]


def given_columns(read: Elaborator, links: Sequence[Link]) -> dict[str, object]:
    found: dict[str, object] = {}
    for link in links:
        entries = [evaluate(read(each)) for each in link.right.parts]
        found |= {label(letter(link.left.name)).lower(): entries, "n": len(entries)}
    return found
