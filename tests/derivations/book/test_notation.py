"""A reader can follow each derivation: every symbol is introduced before it is used, and has one meaning."""

import re
from pathlib import Path

import pytest

from derivations import book
from derivations.kernel import Context, Refutation, Relation, Symbol, Term, eq
from derivations.render import document, text
from derivations.render.documents import abbreviations
from derivations.render.names import GREEK, text_name

PAGES = Path(__file__).parents[3] / "docs" / "book"
pytestmark = pytest.mark.parametrize("chapter", book.CHAPTERS)


def claims(theorem):
    return [*theorem.conditions, *(claim for step in theorem.steps for claim in step.claims)]


def sides(claim):
    claim = claim.claim if isinstance(claim, Refutation) else claim
    parts = () if isinstance(claim, str) else (*vars(claim).values(), *getattr(claim, "parameters", ()))
    return [part for part in parts if isinstance(part, Term)]


def test_no_name_is_used_before_the_step_that_defines_it(chapter):
    early = []
    for theorem in book.chapter(chapter).theorems():
        used = set()
        for step in theorem.steps:
            if step.kind == "definition" and text(step.claims[0].left) in used:
                early.append((theorem.id, step.claims[0].left))
            used |= {text(name) for claim in step.claims for name in abbreviations(claim)}
    assert not early


def test_a_theorem_writes_out_every_name_that_it_uses(chapter):
    for theorem in book.chapter(chapter).theorems():
        written = document(theorem)
        names = {name for claim in claims(theorem) for name in abbreviations(claim)}
        assert not [name for name in names if f"{name} = " not in written], theorem.id


def test_a_name_has_one_meaning_in_a_theorem(chapter):
    clashes = []
    for theorem in book.chapter(chapter).theorems():
        meanings = {}
        for name in dict.fromkeys(name for claim in claims(theorem) for name in abbreviations(claim)):
            first = meanings.setdefault(text(name), name)
            if text(first.body) != text(name.body) and not Context(theorem.conditions).proves(eq(first, name)):
                clashes.append((theorem.id, name))
    assert not clashes


def test_only_a_function_that_is_being_optimised_is_printed_with_arguments(chapter):
    """D(β̂) is a loss at the estimate, but p(−η) or β̂(Yw) would be read as a product. `evaluated` prints those."""
    for theorem in book.chapter(chapter).theorems():
        applied = {name.name for claim in claims(theorem) for name in abbreviations(claim) if name.at}
        assert applied <= {"D", "Q", "ell", "f"}, theorem.id


def letters(prose):
    """The symbols that some prose mentions, without their subscripts."""
    spelt = re.sub(r"\\(?:var)?([A-Za-z]+)", lambda command: f" {GREEK.get(command[1], '')} ", prose)
    return set(re.findall(r"[A-Za-z]+|[α-ωΑ-Ωℓ]", spelt))


def formulas_of(page):
    return " ".join(re.findall(r"\$([^$]+)\$", page))


def test_each_plain_symbol_is_introduced_in_words(chapter):
    """In the book's table of notation, on the chapter's page above the theorem, or by the theorem itself."""
    throughout = formulas_of((PAGES / "index.md").read_text(encoding="utf-8"))
    page, missing = (PAGES / f"{chapter.replace('_', '-')}.md").read_text(encoding="utf-8"), []
    for theorem in book.chapter(chapter).theorems():
        above = formulas_of(re.split(rf"::: theorem {theorem.id}\s", page)[0])
        known = letters(" ".join([throughout, above, theorem.summary, *(step.reason for step in theorem.steps)]))
        parts = {part for claim in claims(theorem) for side in sides(claim) for part in side.walk()}
        symbols = {text_name(part.name, part.text, ()) for part in parts if isinstance(part, Symbol)}
        missing += [(theorem.id, each) for each in symbols if re.match(r"[A-Za-z]+|.", each)[0] not in known]
    assert not missing


def test_a_minimum_or_a_maximum_shows_what_other_values_add(chapter):
    """A claim such as D ≥ D(β̂) must come straight after an equation that has both its sides."""
    for theorem in book.chapter(chapter).theorems():
        for before, step in zip(theorem.steps, theorem.steps[1:], strict=False):
            claim = step.claims[0]
            if isinstance(claim, Relation) and claim.operator == ">=" and any(n.at for n in abbreviations(claim)):
                shown = {text(name) for name in abbreviations(before.claims[0])}
                assert text(claim.left) in shown and before.kind != "definition", theorem.id
