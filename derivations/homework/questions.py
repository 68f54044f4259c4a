"""An assignment read and judged: its declarations, and the form of each result. One that is false is refused."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from derivations.assignments import Assignment
from derivations.kernel import Context, DerivationError, Relation, Term
from derivations.messages import Message, Unreadable
from derivations.notation.tree import Name

from . import context, marking, sentences
from .claims import Claim
from .environment import Environment
from .likeness import LEVELS, Form, stated
from .sentences import Step
from .statements import Statement, statements
from .vocabulary import spelling
from .work import Work


@dataclass(frozen=True)
class Question:
    """A result to reach.

    Attributes:
        part: The number of its part.
        formula: Its first form, as the teacher wrote it.
        forms: Each of its forms, with how closely a line must keep to it.
    """

    part: int
    formula: str
    reading: str
    latex: str
    is_on_the_way: bool
    forms: tuple[tuple[Form, str], ...]

    def is_reached_by(self, line: Form) -> bool:
        return any(form.matches(line, level) for form, level in self.forms)


@dataclass(frozen=True)
class Paper:
    """An assignment's mathematics.

    Attributes:
        declared: How each given line is read, in LaTeX. It is empty for a line that only describes.
        names: The spellings of the names that it uses, which an answer may not define afresh.
        functions: The names that it defines as functions.
        conditions: What must hold for its results to be defined.
    """

    given: Environment
    declared: tuple[str, ...]
    results: tuple[Question, ...]
    names: frozenset[str]
    functions: frozenset[Name]
    conditions: tuple[Relation, ...]

    def needs(self, condition: Relation) -> bool:
        """Whether the results rest on a condition anyway, as they do on Sxx > 0."""
        try:
            return condition.operator != "=" and Context(self.conditions).proves(condition)
        except DerivationError:
            return False


def _refusal(place: Message, code: str, **values: object) -> Unreadable:
    return Unreadable("assignment_refused", place=place, why=Message(code, **values))


def _read(formula: str, functions: set[Name], place: Message) -> list[Step]:
    try:
        return sentences.relations(formula.strip("$"), functions)
    except Unreadable as error:
        raise _refusal(place, "assignment_formula", formula=formula, why=error.message) from None


@lru_cache(maxsize=8)
def paper(assignment: Assignment) -> Paper:
    """Read an assignment, and prove each of its results from its declarations.

    Raises:
        Unreadable: A formula cannot be read, or a result is false or cannot be proved. The message names the part.
    """
    functions: set[Name] = set()
    given = [_read(formula, functions, Message("place_given")) for formula in assignment.given]
    asked = {
        formula: _read(formula, functions, Message("place_part", number=number))
        for number, part in enumerate(assignment.parts, 1)
        for forms in part.results
        for formula in forms
    }
    steps = [step for each in (*given, *asked.values()) for step in each]
    start = context.opening(sentences.Text([*steps]), Environment())
    work = Work(start, start)
    declared = tuple(_declare(work, formula, each) for formula, each in zip(assignment.given, given, strict=True))
    environment, proved = work.lasting, dict[str, Statement]()
    places = [
        (number, at < len(part.via), forms)
        for number, part in enumerate(assignment.parts, 1)
        for at, forms in enumerate(part.results)
    ]
    for number, _, forms in places:
        proved |= {
            each: _proved(environment, each, asked[each], Message("place_part", number=number)) for each in forms
        }
    if any(not isinstance(each.claim, Relation) for each in proved.values()):
        environment = replace(environment, normal=True)  # as it is in the proof of every law
    results = []
    for number, is_on_the_way, forms in places:
        others = [Form(each.shown) for formula, each in proved.items() if formula not in forms]
        shown = Work(environment, environment).reading(asked[forms[0]][0])
        levels = tuple((form, _level(form, others)) for form in (Form(proved[each].shown) for each in forms))
        results.append(Question(number, forms[0], shown.reading, shown.latex, is_on_the_way, levels))
    names = frozenset(spelling(name) for step in steps for name in step.link.names)
    conditions = tuple(dict.fromkeys(need for each in proved.values() for need in each.assuming))
    return Paper(environment, declared, tuple(results), names, frozenset(functions), conditions)


def _declare(work: Work, formula: str, steps: Sequence[Step]) -> str:
    verdicts = [marking.mark(work, replace(step, role="assume")) for step in steps]
    faults = [each.why for each in verdicts if each.status in ("refuted", "undecided")]
    faults += [Message("doubt_premises")] if "premises" in work.lasting.doubts else []
    if faults:
        raise _refusal(Message("place_given"), "assignment_formula", formula=formula, why=faults[0])
    return r",\quad ".join(each.latex for each in verdicts if each.latex)


def _proved(given: Environment, formula: str, steps: Sequence[Step], place: Message) -> Statement:
    step, *others = steps
    if others:
        raise _refusal(place, "assignment_chain", formula=formula)
    verdict = Work(given, given).judge(step).explained
    if not verdict:
        code = "assignment_false" if verdict.status == "refuted" else "assignment_unproved"
        raise _refusal(place, code, formula=formula, why=verdict.why, slip=verdict.mend or "")
    link = replace(step.link, relation="=") if step.link.relation == "≈" else step.link
    return stated(Claim(link, step.chain, given))


def _level(form: Form, others: Sequence[Form]) -> str:
    """The loosest likeness under which a result still says something, and is not another of the results."""
    distinct = [other for other in others if not form.matches(other, LEVELS[-1])]
    for level in LEVELS:
        if not form.is_trivial(level) and not any(form.matches(other, level) for other in distinct):
            return level
    return LEVELS[-1]


def quantity(assignment: Assignment, formula: str) -> tuple[Term, tuple[Relation, ...]]:
    """What an expression means under an assignment's declarations, and what must hold for it to be defined."""
    set_ = paper(assignment)
    step, *others = sentences.relations(f"0 = {formula.strip('$')}", set(set_.functions))
    if others:
        raise Unreadable("exercise_expression")
    statement = statements(Claim(step.link, step.chain, set_.given))[0]
    assert isinstance(statement.claim, Relation)
    return statement.claim.right, statement.assuming
