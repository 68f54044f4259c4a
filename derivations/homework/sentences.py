"""A text as a list of steps: what each sentence says of the model, and then its relations, each with its role."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from derivations.documents import Passage
from derivations.documents.data import as_columns
from derivations.documents.displays import rejoined
from derivations.documents.joints import TABULATED
from derivations.messages import Unreadable
from derivations.notation import chains
from derivations.notation.clauses import clauses, has_relation
from derivations.notation.cursor import Lexicon
from derivations.notation.spellings import CLOSERS, RELATIONS
from derivations.notation.tokens import Token, cut, outermost, spelt
from derivations.notation.tree import BLANK, Link, Name, Node, named, node

from . import cues, intervals, renaming, verbs
from .assertions import Assertion, Listener
from .conditions import all_words, by_their_conditions, in_words
from .roles import Formula, Role, give_roles, turn
from .vocabulary import split

_NEVER_FUNCTIONS = frozenset(map(Name, "nXH"))


@dataclass(frozen=True)
class Sentence:
    """The start of a sentence.

    Attributes:
        cues: What its words say.
        mentions: The names that stand alone in it, each with whether the words after it say what it is.
        losses: The expressions that it says are minimised.
        other_meanings: The usual names that its words give another meaning.
    """

    cues: frozenset[str] = frozenset()
    mentions: tuple[tuple[Name, bool], ...] = ()
    losses: tuple[Node, ...] = ()
    is_heading: bool = False
    starts_paragraph: bool = False
    has_premise: bool = False
    has_relations: bool = False
    other_meanings: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Step:
    """One relation, with the chain that it is part of so far and the whole of it.

    Attributes:
        cues: What the words beside it say, and those of its sentence.
        row: Its line and the number of its formula. The links of one row share a verdict.
    """

    link: Link
    chain: tuple[Link, ...]
    role: Role = "claim"
    cues: frozenset[str] = frozenset()
    source: str = ""
    row: tuple[int, int] = (0, 0)


@dataclass
class Text:
    """The steps of a text, and what is known of it as a whole."""

    steps: list[Sentence | Step] = field(default_factory=list)
    words: str = ""
    has_prose: bool = False

    @property
    def trees(self) -> list[Node]:
        losses = [loss for step in self.steps if isinstance(step, Sentence) for loss in step.losses]
        return [*losses, *(side for link in self.links for side in (link.left, link.right))]

    @property
    def links(self) -> list[Link]:
        return [step.link for step in self.steps if isinstance(step, Step) and step.role != "assertion"]


class _Reader:
    def __init__(self, functions: set[Name]) -> None:
        self.text, self.functions = Text(), functions
        self.items: list[str | Formula] = []
        self.starts_paragraph, self.is_heading, self.count = True, False, 0
        self.last: Formula | None = None  # what a formula that starts with a relation carries on from
        self.last_display: Formula | None = None
        self.has_words = False  # since the last formula
        self.remarks = 0  # the brackets that words have opened
        self.interval = BLANK  # the last a ± b
        self.subject = BLANK  # the name that the text last spoke of
        self.primed: set[Name] = set()
        self.listener, self.line = Listener(), 1

    def words(self, words: str) -> None:
        self.text.has_prose |= cues.is_words(words)
        self.remarks = max(self.remarks + words.count("(") - words.count(")"), 0)
        relations = [item for item in self.items if isinstance(item, Formula) and item.links]
        if relations[1:] and cues.NEXT_CASE.match(words) and "conditional" in cues.within(str(self.items[0])):
            self.end_sentence()
        marked = words.replace("?", "?.")  # so that a question keeps its mark
        *ended, rest = (case for each in cues.SENTENCE_END.split(marked) for case in cues.OTHER_CASE.split(each))
        for sentence in ended:
            self.items.append(sentence)
            self.end_sentence()
        self.items.append(rest)

    def prose(self, passage: Passage) -> None:
        beyond_remarks = re.sub(r"\(.*?(\)|$)|#.*", "", "(" + passage.text if self.remarks else passage.text)
        self.has_words |= any(map(str.isalpha, beyond_remarks))
        self.words(passage.text)

    def formula(self, passage: Passage) -> None:
        """After words, a display may take up the last display again, but "the determinant is > 0" takes up nothing."""
        if self.has_words:
            self.last = self.last_display if passage.display else None
        starts_row, is_a_reason, outer = True, False, self.remarks
        parts = clauses(as_columns(passage.text), passage.line)
        for tokens in (each for each in parts if not isinstance(each, str)):
            defined = chains.function_defined(tokens, Lexicon(split, self.functions))
            self.functions |= {defined} - _NEVER_FUNCTIONS if defined else set()
        for clause in parts:
            if isinstance(clause, str):
                self.words(f" {clause} ")
                is_a_reason = clause != ";" and (is_a_reason or (not starts_row and cues.gives_a_reason(clause)))
                starts_row = clause == ";" or (starts_row and not cues.is_words(clause))
                continue
            self.items.append(found := self._read(clause, passage))
            first = found.links[0].left if found.links else found.expression
            self.subject = first if first.kind == "name" and not found.earlier else self.subject
            is_a_remark = self.remarks > 0 and not (passage.display and self.remarks == outer)
            if not (is_a_remark or is_a_reason):
                self.last = found if found.links or starts_row else self.last
                self.has_words = False
            starts_row = False
            last_side = found.links[-1].right if found.links else found.expression
            self.interval = last_side if intervals.has_both_signs(last_side) else BLANK
        self.last_display = self.last if passage.display else self.last_display

    def _read(self, tokens: list[Token], passage: Passage) -> Formula:
        found, lexicon = Formula(tokens, passage), Lexicon(split, self.functions)
        if not has_relation(tokens):
            with suppress(Unreadable):
                found.expression = chains.expression(tokens, lexicon)
            found.links = self._joined_by_words(found, lexicon)
            found.is_worded = bool(found.links)
            return found
        earlier = BLANK
        is_carried = tokens[0].kind in ("=", "≈") or passage.display or (self.last and self.last.passage is passage)
        if tokens[0].kind in RELATIONS and self.last and is_carried and self.last.expression.kind != "number":
            is_named = any(str(item).strip()[-1:].isalpha() for item in self.items[-1:])  # a word may be its left side
            found.earlier, found.is_resumed = (*self.last.earlier, *self.last.links), self.has_words or is_named
            earlier = self.last.links[-1].right if self.last.links else self.last.expression
        found.links = renaming.with_labels(chains.links(tokens, lexicon, earlier), self.primed)
        if ends := intervals.ends(found.links):
            found.expression = intervals.centred(*ends)
            found.estimate = intervals.estimate(found.links)
            found.links = intervals.claimed(found.links, found.expression, self.interval)
            is_in_its_sentence = any(isinstance(each, Formula) for each in self.items)
            found.is_resumed = len(found.links) == 1 and not is_in_its_sentence
        return found

    def _joined_by_words(self, found: Formula, lexicon: Lexicon) -> list[Link]:
        """The relation that words make of an expression and what came before it."""
        places = [at for at, item in enumerate(self.items) if isinstance(item, Formula)]
        *_, start, middle = [-1, -1, *places]
        before_that, before = (
            "".join(map(str, self.items[a + 1 : b])) for a, b in ((start, max(middle, 0)), (middle, None))
        )
        last = self.items[middle] if places else None
        earlier = BLANK
        if isinstance(last, Formula):
            earlier, before_that = (last.links[-1].right, "") if last.links else (last.expression, before_that)
        line = found.tokens[0].line
        if earlier != BLANK and cues.gives_a_law(before) and cues.verb(before_that) != "of":
            (law, *others) = chains.links([Token("~", "~", line), *found.tokens], lexicon, earlier)
            if not (law.problem or others) and law.right.text != "any":
                return [law]
        subject = last.expression if isinstance(last, Formula) and last.expression.kind == "name" else self.subject
        link = verbs.stated(found.expression, before, earlier, before_that, subject, line)
        return [link] if link else []

    def end_paragraph(self) -> None:
        self.end_sentence()
        self.starts_paragraph, self.is_heading, self.remarks = True, False, 0

    def end_sentence(self) -> None:
        items, self.items = self.items, []
        for clause, may_have_a_condition in by_their_conditions(items):
            self._add_sentence(clause, {"conditional"} if may_have_a_condition else set())

    def _add_sentence(self, items: list[str | Formula], implied: set[str]) -> None:
        _join_by_words(items)
        if not (words := all_words(items)):
            return
        if words.startswith(TABULATED):
            figures = (Assertion(tuple(each.links)) for each in items if isinstance(each, Formula))
            self.text.steps += [self._asserted(each, items[1:-1]) for each in figures]
            return
        self.text.words += words + "\n"
        formulas, said = _with_surroundings(items), cues.within(words)
        relations = [each for each in formulas if each.links]
        for each in (each for each in relations if "adjusted" in each.cues):
            each.links[0] = renaming.adjusted(each.links[0])
        give_roles(relations, said)
        roles = {each.role for each in relations}
        said -= {"conditional"} if roles & {"if", "null"} or {"claim", "iffy"} <= roles else set()
        said |= {"null hypothesis"} if "null" in roles else set()
        said |= implied
        lone = [each for each in formulas if each.expression.kind == "name"]
        sentence = Sentence(
            said,
            tuple((each.expression.name, cues.describes(each.after)) for each in lone),
            tuple(each.expression for each in formulas if "minimise" in each.cues and each.expression.parts),
            self.is_heading,
            self.starts_paragraph,
            any(each.role == "assume" for each in relations),
            bool(relations),
            cues.other_meanings(words),
        )
        steps = [self._steps(each, said) for each in sorted(relations, key=lambda each: turn(each, relations))]
        flat = [step for group in steps for step in group]
        # A sentence that starts with "where" defines what the one before it used.
        is_gloss = bool(relations) and relations[0].role == "where" and len(relations[0].before.split()) < 3
        starts = [at for at, step in enumerate(self.text.steps) if isinstance(step, Sentence)]
        if is_gloss and starts:
            glosses = [step for step in flat if step.role == "where" and not _is_a_result(step.chain[0].left)]
            self.text.steps[starts[-1] + 1 : starts[-1] + 1] = glosses
            flat = [step for step in flat if step not in glosses]
        asserted = self.listener.hear(items, words, said)
        self.text.steps += [sentence, *flat, *(self._asserted(each, items) for each in asserted)]
        self.starts_paragraph = False

    def _asserted(self, assertion: Assertion, items: Sequence[str | Formula]) -> Step:
        self.count += 1
        source = " ".join(item if isinstance(item, str) else spelt(item.tokens) for item in items)
        chain = tuple(replace(each, line=self.line) for each in assertion.readings)
        said = frozenset(["denied"] if assertion.is_denied else [])
        return Step(chain[0], chain, "assertion", said, " ".join(source.split()), (self.line, self.count))

    def _steps(self, formula: Formula, said: frozenset[str]) -> Iterator[Step]:
        self.count += 1
        chain = (*formula.earlier, *formula.links)
        sides = [[], *(formula.tokens for _ in formula.links)] if formula.is_worded else cut(formula.tokens, *RELATIONS)
        for at, link in enumerate(formula.links):
            lines = [link.line, *(token.line for token in (*(sides[at] if not at else ()), *sides[at + 1]))]
            start, end = (each - formula.passage.line for each in (min(lines), max(lines) + 1))
            source = "\n".join(formula.passage.text.split("\n")[start:end]).strip().removesuffix("\\\\").strip()
            is_list = any(token.kind in ("…", "⋮") for token in sides[at + 1]) and sides[at + 1][0].kind in (
                *CLOSERS,
                "font",
            )
            is_list = is_list and not any(token.kind in ("+", "-") for _, token in outermost(sides[at + 1]))
            own = formula.cues | ({"laid out"} if is_list else set())
            own |= {"resumed"} if formula.is_resumed and not at else set()
            own |= {"joined_by_words"} if formula.is_worded else set()
            own |= {"dependent"} if formula.is_denied else set()
            yield Step(link, chain, formula.role, said - {"null hypothesis"} | own, source, (link.line, self.count))


def _join_by_words(items: Sequence[str | Formula]) -> None:
    """Make relations of the expressions that the words call independent, or call part of a simple regression."""
    outline, formulas = verbs.outline(items)
    for name, part, response, predictor in cues.regressions(outline):
        own, columns = formulas[name], (formulas[response].expression, formulas[predictor].expression)
        own.links += verbs.of_a_regression(own.expression, part, *columns, own.tokens[0].line)
        own.is_worded = bool(own.links)
    for name, mean, variance in cues.moments(outline):
        own = formulas[variance]
        law = node("law", formulas[mean].expression, own.expression, text="any")
        own.links += verbs.with_moments(formulas[name].expression, law, own.tokens[0].line)
        own.is_worded = bool(own.links)
    for first, second, is_denied in cues.independent(outline):
        later = formulas[second]
        later.is_denied = is_denied
        later.links += verbs.independence(formulas[first].expression, later.expression, later.tokens[0].line)
        later.is_worded = bool(later.links)


def _is_a_result(left: Node) -> bool:
    """Whether a relation after "where" is about a sum or an estimate's moment, and so defines nothing."""
    return left.kind == "Σ" or (left.kind == "call" and any(name.accents for name in left.names))


def _with_surroundings(items: Sequence[str | Formula]) -> list[Formula]:
    """The formulas, each with the words back to the relation before it and on to the next formula."""
    before, formulas = "", list[Formula]()
    for item in items:
        if isinstance(item, str):
            before += item
            for latest in formulas[-1:]:
                latest.after += item
        else:
            item.before = " ".join(before.split()) + " "
            before = "" if item.links else f"{before} {in_words(item)} "
            formulas.append(item)
    for each in formulas:
        each.cues = cues.around(each.before, each.after)
    return formulas


def read(passages: Sequence[Passage], functions: set[Name] | None = None) -> Text:
    """The steps of a text, in the order in which they are to be taken. `functions` gains those that it defines."""
    reader = _Reader(set() if functions is None else functions)
    for passage in rejoined(passages):
        reader.line = passage.line if passage.kind != "heading" else reader.line
        if passage.kind == "formula":
            reader.formula(passage)
        elif passage.kind == "prose":
            reader.prose(passage)
        else:
            reader.end_paragraph()
        if passage.kind == "heading":
            reader.is_heading, reader.listener = True, Listener()
            reader.items.append(passage.text)
    reader.end_paragraph()
    text = reader.text
    change = renaming.as_usual(text.links, text.trees) if functions is None else lambda tree: tree
    text.steps = [_renamed(each, change, has_prose=text.has_prose) for each in text.steps]
    return text


def _renamed(step: Sentence | Step, change: Callable[[Node], Node], *, has_prose: bool) -> Sentence | Step:
    if isinstance(step, Sentence):
        mentions = tuple((change(named(name)).name, is_described) for name, is_described in step.mentions)
        return replace(step, mentions=mentions, losses=tuple(map(change, step.losses)))
    chain = tuple(replace(each, left=change(each.left), right=change(each.right)) for each in step.chain)
    chain = renaming.as_a_prediction(renaming.with_other_rows(chain))
    if has_prose:
        chain = tuple(map(renaming.with_exponentials, chain))
        chain = tuple(renaming.as_a_line(renaming.at_a_new_row(renaming.with_whole_sums(each))) for each in chain)
    return replace(
        step, link=next(new for old, new in zip(step.chain, chain, strict=True) if old is step.link), chain=chain
    )


def relations(formula: str, functions: set[Name]) -> list[Step]:
    """The steps of a formula that stands alone."""
    found = [step for step in read([Passage("formula", formula, 1)], functions).steps if isinstance(step, Step)]
    found = [step for step in found if step.role != "assertion"]
    if not found:
        raise Unreadable("no_claim")
    return found
