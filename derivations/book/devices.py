"""Ways of writing that several chapters share."""

from collections.abc import Mapping

from derivations.kernel import ROW, Index, Named, Page, Relation, Term, as_term, kronecker, n, named, reindex, total
from derivations.kernel.terms import Like
from derivations.render import latex, text

FIRST, SECOND = Index.at(n, 0), Index.at(n, 1)


def evaluated(quantity: Named, values: Mapping[Term, Like]) -> Named:
    """A quantity at other values, printed with a bar: p(−η) would look like a product."""
    pairs = [(old, as_term(new)) for old, new in values.items()]
    in_latex = r",\, ".join(rf"{latex(old)} \to {latex(new)}" for old, new in pairs)
    in_text = ", ".join(f"{text(old)} → {text(new)}" for old, new in pairs)
    spelling = {"latex": rf"{latex(quantity)} \big|_{{{in_latex}}}", "text": f"{text(quantity)}|[{in_text}]"}
    return named(f"{quantity.name}_at", quantity.subs(values), **spelling)


def in_row(term: Term, row: Index) -> Term:
    """A column's value in a fixed row, whose number each of its names then shows."""
    if ROW not in term.free:
        return term
    if isinstance(term, Named):
        return named(f"{term.name}_{row.name}", in_row(term.body, row))
    return term.rebuilt(tuple(in_row(part, row) for part in term.parts)) if term.parts else reindex(term, ROW, row)


def in_first_row(term: Term) -> Term:
    """A column's value in row 1."""
    return in_row(term, FIRST)


def exceeds(page: Page, larger: Term, smaller: Like, gap: Term, how: str, why: str) -> Relation:
    """Show `how` two quantities differ by a gap, and then `why` that makes one at least the other."""
    page.equal(larger, gap if smaller == 0 else smaller + gap, how)
    return page.at_least(larger, smaller, gap=gap, why=why)


def at_least_first_term(page: Page, summand: Term, why: str = "no other term is negative") -> Relation:
    """Prove that a sum is at least its first term."""
    others = total((1 - kronecker(ROW, FIRST)) * summand)
    return page.at_least(total(summand), in_first_row(summand), gap=others, why=why)
