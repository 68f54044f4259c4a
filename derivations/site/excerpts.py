"""One step of a proof as a text that stands alone, for a reader to open in the checker."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from functools import cache
from typing import Any

from derivations.kernel import Named, Refutation, Relation, Step, Term, Theorem, n
from derivations.kernel.matrices import Determinant, Entry, Stack, Unit
from derivations.kernel.moments import Moment
from derivations.kernel.terms import ONE, ZERO, Symbol
from derivations.kernel.theorem import Gradient, Independent, Law, Statement
from derivations.render import latex
from derivations.site.spelling import Spelling


def excerpt(theorem: Theorem, step: Step) -> str:
    """The step's formulas, after the definitions and premises that they need.

    It is empty if the step claims no formula.
    """
    claims = [_as_a_claim(each) for each in _formulas(step.claims) if getattr(each, "operator", "") != "semidefinite"]
    if not claims or step.kind in ("definition", "supposition"):
        return ""
    earlier = theorem.steps[: next(at for at, each in enumerate(theorem.steps) if each is step)]
    suppositions = [each.claims for each in earlier if each.kind == "supposition" and step.supposed]
    supposed = _formulas(step.solved or (suppositions[-1] if suppositions else ()))
    premises = [*_needed(_formulas(theorem.conditions), claims, supposed), *supposed]
    parts = list(_parts([*claims, *premises]))
    write = Spelling(parts)
    lines = [
        *(f"% {new} stands for the book's {old}" for old, new in write.renamed.items()),
        # Without this, a line that has only SSE and the like would be about a regression.
        *("This is a one-way layout." for part in parts if getattr(part, "name", "") == "y" and len(part.free) == 2),
        *(f"let ${write(part)} = {write(part.body)}$" for part in parts if isinstance(part, Named)),
        *_counts(parts, premises, write),
        *_errors(theorem, parts, write),
        *(f"assume ${write(_as_a_premise(each))}$" for each in premises),
        *(_claimed(claim, write, is_solution=bool(step.solved)) for claim in claims),
    ]
    return _as_typed("\n".join(dict.fromkeys(lines)))


def _as_typed(text: str) -> str:
    """With primes, and no braces round a script of one character, so that it is short enough to edit on a phone."""
    return re.sub(r"([_^])\{(\w)\}(?![\w\\])", r"\1\2", text.replace(r"^{\prime}", "'"))


def _needed(conditions: list[Relation], claims: list[Any], supposed: list[Relation]) -> list[Relation]:
    """An inequality may rest on any chain of conditions that share symbols. An equation needs fewer."""
    if all(getattr(claim, "operator", "=") == "=" for claim in claims):
        return [each for each in conditions if _bears_on(each, [*claims, *supposed])]
    needed: list[Relation] = []
    for _ in conditions:
        known = _symbols([*claims, *supposed, *needed])
        needed = [each for each in conditions if (own := _symbols([each])) & known or not own]
    return needed


def _bears_on(condition: Relation, equations: list[Any]) -> bool:
    """Whether it ties their symbols to others, as a null hypothesis does, or limits a quantity that they have."""
    own, known = _symbols([condition]), _symbols(equations)
    if any(map(_picks_a_row, _parts([condition]))):  # as "the first column is ones", which the checker's X has
        return False
    if condition.operator in ("=", "invertible"):
        return own <= known or (condition.operator == "=" and bool(own & known))
    quantities = {part for part in _parts([condition]) if isinstance(part, Symbol | Named | Entry)}
    is_of_counts = all(part.is_count for part in quantities)
    return quantities <= {*_parts(equations), n} and not is_of_counts


def _symbols(claims: list[Any]) -> set[str]:
    return {part.name for part in _parts(claims) if isinstance(part, Symbol)} - {"n"}


def _claimed(claim: Any, write: Spelling, *, is_solution: bool) -> str:
    """With no word before it, a solution, a mean or a variance could be read as a declaration."""
    if isinstance(claim, Independent):
        return rf"${write(claim.first)} \perp\!\!\!\perp {write(claim.second)}$"
    cue = "so " if is_solution or isinstance(getattr(claim, "left", None), Moment) else ""
    return f"{cue}${write(claim)}$"


def _as_a_claim(claim: Any) -> Any:
    """The checker would pass over "is invertible" as words."""
    is_in_words = isinstance(claim, Relation) and claim.operator == "invertible"
    return Relation(Determinant(claim.left), "!=", ZERO) if is_in_words else claim


def _as_a_premise(relation: Relation) -> Relation:
    """With a lone name on the right, since on the left it would be read as a definition."""
    is_lone = type(relation.left) in (Symbol, Named, Stack) and relation.operator == "=" and relation.right.parts
    return Relation(relation.right, "=", relation.left) if is_lone else relation


def _counts(parts: list[Term], premises: list[Relation], write: Spelling) -> Iterator[str]:
    """What each count is, since the checker would take its letter for any number."""
    squares = {each.left.shape[0]: each.left for each in premises if each.operator == "invertible"}
    for part in parts:
        if part == write.coefficients:
            yield f"let ${write(part)} = p + 1$"
        elif part in squares and part != n:
            yield rf"let ${write(part)} = \operatorname{{rank}}({write(squares[part])})$"
        elif isinstance(part, Symbol) and part.is_count and not part.free and part not in write.ranges:
            yield rf"assume ${write(part)} \ge 1$"


def _errors(theorem: Theorem, parts: list[Term], write: Spelling) -> Iterator[str]:
    """The law of the errors. The checker gives that of a new row the same."""
    names = {part.name for part in parts if isinstance(part, Symbol)}
    for model in sorted(theorem.models, key=lambda model: not model.normal):
        for error, variance in model.variances.items():
            if error.name in names:
                law = r"{} \sim N(0, {})" if model.normal else r"\operatorname{{Var}}({}) = {}"
                yield f"assume ${law.format(write(error), write(variance))}$"
                return


def _picks_a_row(term: Term) -> bool:
    """As x₁ and a unit vector do. To the checker x₁ is a predictor."""
    is_fixed = not isinstance(term, Entry) and not all(index.is_running for index in term.subscripts)
    return is_fixed or isinstance(term, Unit)


def _formulas(statements: Iterable[Statement]) -> list[Any]:
    claims = [each.claim if isinstance(each, Refutation) else each for each in statements]
    formulas: list[Any] = [each for each in claims if isinstance(each, Relation | Law | Gradient | Independent)]
    return [replace(each, **{name: _plain(term) for name, term in _sides(each).items()}) for each in formulas]


def _sides(claim: Any) -> dict[str, Any]:
    return {each.name: side for each in fields(claim) if isinstance(side := getattr(claim, each.name), Term)}


@cache
def _plain(term: Term) -> Term:
    """With no name that has had values put into it, as D(b₀, b₁) has, and each column named by its entries."""
    if isinstance(term, Named) and (term.at or r"\big|" in latex(term)):
        return _plain(term.body)
    column = term.body if isinstance(term, Named) else term
    if type(column) is Stack:
        entries, name = _plain(column.body), term.name if isinstance(term, Named) else "z"
        is_named = isinstance(entries, Symbol | Named) and entries.free
        return replace(column, body=entries if is_named or entries == ONE else Named(name, entries))
    parts = tuple(map(_plain, term.parts))
    return term if parts == term.parts else term.rebuilt(parts)


def _parts(claims: list[Any]) -> Iterator[Term]:
    """Every subterm, each after those that it is made of."""
    seen: set[Term] = set()
    for claim in claims:
        for term in (*_sides(claim).values(), *getattr(claim, "parameters", ())):
            yield from term.walk(seen)
