"""The F statistics that are not the model's own: of an extra sum of squares, of some restrictions, of lack of fit."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.notation.tree import Name, Node, named, number

from .environment import Definition
from .extra_squares import is_extra
from .judging import Finding
from .preludes import expression, filled
from .sentences import Step
from .standard import defined_as_one_of
from .vocabulary import FULL, REDUCED, usual
from .work import Work


def statistic(work: Work, step: Step) -> Finding | None:
    """F is whichever of these its formula comes to. One that names its extra sum of squares must come to that."""
    link = step.link
    if usual(link.left.name) != "F" or link is not step.chain[0] or link.relation != "=":
        return None
    figures = [each.left for each in reversed(work.local.values)]
    own = _partial(list(link.right.walk()))
    formulas = own or [*_partial(figures), *_of_restrictions(work, [*link.right.walk(), *figures])]
    if {"MSLF", "MSPE"} <= {usual(each.name) for each in figures}:
        own = formulas = [expression("MSLF/MSPE")]
    meanings = [Definition(link.left.name, each) for each in formulas]
    return defined_as_one_of(work, step, meanings, may_refute=bool(own) or "partial F" in step.cues)


def _partial(trees: list[Node]) -> list[Node]:
    """For each extra sum of squares, its mean square over that for error of the fit that it ends with."""
    found = []
    for extra in (each for each in trees if is_extra(each) and each.parts[-1].kind == "given"):
        *added, given = extra.parts
        terms = [each.name.scripts for each in (*given.parts, *added) if each.name.scripts != ("0",)]
        error = Node("apply", tuple(named(Name("X", (), each)) for each in terms), name=Name("SSE"))
        parts = {"a": extra, "c": error, "q": number(len(added)), "m": number(len(terms) + 1)}
        found += [filled("(a/q)/(c/(n - m))", **parts)] if usual(extra.name) != "SSE" else []
    return found


def _of_restrictions(work: Work, trees: list[Node]) -> Iterator[Node]:
    """From the squared errors of a reduced and a full model, or from their R²."""
    names = [name for tree in trees for name in tree.names if name.stem in ("SSE", "SSR", "RSS", "R")]
    reduced, full = (
        next((named(name) for name in names if "".join(name.scripts).lower() in labels), None)
        for labels in (REDUCED, FULL)
    )
    has_q = any(named("q") == tree for tree in trees)
    if reduced and full and reduced.name.stem == full.name.stem and (has_q or work.null):
        form = "((c^2 - a^2)/q)/((1 - c^2)/m)" if full.name.stem == "R" else "((a - c)/q)/(c/m)"
        yield filled(form, a=reduced, c=full, q=named("q") if has_q else number(len(work.null)), m=expression("df_E"))
