"""A whole check, with no thread, process or clock, so that it runs anywhere. `checks` puts a deadline round it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from derivations.assignments import Assignment
from derivations.documents import Format, passages
from derivations.messages import Message, Phrase, Unreadable
from derivations.notation.tree import Name

from . import consequences, context, forms, marking, prose, scoring, sentences, standard
from .environment import Environment
from .judging import Finding
from .questions import paper
from .scoring import Answer
from .sentences import Sentence, Step
from .verdict import Score, Verdict, weakest
from .vocabulary import is_a_labelled_estimate
from .work import Work

Plan = list[Sentence | Step]
_TWO_ROWS = (Name("i"), Name("j"))  # as in a closing i ≠ j
_UNREAD_BUT_TRIED = ("stopped", "ended", "not_tried", "out_of_reach", "undefined")


def claim(text: str, assuming: Sequence[str] = ()) -> Verdict:
    """The verdict on a bare claim, which is read by the documented conventions."""
    functions: set[Name] = set()
    given = [step for each in assuming for step in sentences.relations(each, functions)]
    own = sentences.relations(text, functions)
    if "implied" in own[-1].cues:  # A ⇒ B
        own = [step if step.chain == own[-1].chain else replace(step, role="if") for step in own]
    claims = [step for step in own if step.role in ("claim", "listed", "iffy") and step.link.names != _TWO_ROWS]
    if not claims:
        raise Unreadable("no_claim")
    declarations = [*given, *(step for step in own if step not in claims)]
    start = replace(context.opening(sentences.Text([*declarations, *claims]), Environment()), predictors=None)
    work, conditions = Work(start, start, assumes_derivatives=True), list[str]()
    for step in _in_order(declarations):
        verdict = marking.mark(work, replace(step, role="assume"))
        if verdict.status == "undecided" and verdict.why and not verdict.reading:
            raise Unreadable(verdict.why)
        conditions += verdict.conditions if verdict.status == "assumed" else ()
    findings = [_claimed(work, step) for step in claims]
    for found in findings:
        if found.is_unreadable and found.verdict.why:
            raise Unreadable(found.verdict.why)
    verdict = _merged([found.explained for found in findings], claims)
    return replace(
        verdict, source=text, conditions=tuple(dict.fromkeys([*conditions, *verdict.conditions])) if verdict else ()
    )


def _in_order(declarations: list[Step]) -> list[Step]:
    """With each definition ahead of the first declaration that uses its name."""
    ordered: list[Step] = []
    for step in declarations:
        name = step.link.left.name
        is_new = step.link.relation == "=" and name.stem and not forms.is_usual(name, Environment())
        uses = [at for at, each in enumerate(ordered) if is_new and name in each.link.right.names]
        ordered.insert(min(uses, default=len(ordered)), step)
    return ordered


def _claimed(work: Work, step: Step) -> Finding:
    """A bare claim defines nothing, but a label such as `ridge` says which estimate it is about."""
    found = standard.estimator(work, step) if is_a_labelled_estimate(step.link.left.name) else None
    standard.ridge(work, step)
    return found or work.judge(step)


def steps(text: str, format: Format | None = None, assignment: Assignment | None = None) -> Verdict:
    """The verdict on a derivation, with its points if it answers an assignment."""
    work, plan = begin(text, format, assignment)
    return conclude(work, plan, advance(work, plan), text)


def begin(text: str, format: Format | None = None, assignment: Assignment | None = None) -> tuple[Work, Plan]:
    """A piece of work before its first step, and its steps."""
    set_ = paper(assignment) if assignment else None
    read = sentences.read(passages(text, format), set(set_.functions) if set_ else None)
    start = context.opening(read, Environment())
    assumed = [step.link for step in read.steps if isinstance(step, Step) and step.role == "assume"]
    assumes_derivatives = start.conventions and any(each.kind == "diff" for link in assumed for each in link.walk())
    if not (assignment and set_):
        return Work(start, start, assumes_derivatives), read.steps
    start = replace(set_.given, conventions=start.conventions, has_prose=start.has_prose).settling(
        **{**set_.given.settled, **start.settled}
    )
    return Answer(start, start, assumes_derivatives, assignment=assignment), read.steps


def vet(assignment: Assignment) -> tuple[tuple[str, ...], tuple[Score, ...]]:
    """An assignment's declarations in LaTeX, and its parts with nothing reached."""
    return paper(assignment).declared, scoring.scores(assignment, {})


def instalments(plan: Plan) -> list[Plan]:
    """A plan in pieces that each end with one relation."""
    ends = [at + 1 for at, step in enumerate(plan) if isinstance(step, Step)]
    return [plan[start:end] for start, end in pairwise([0, *ends])]


def advance(work: Work, plan: Iterable[Sentence | Step]) -> list[Verdict]:
    """Take some steps, and return the verdict on each relation among them."""
    verdicts = []
    for step in plan:
        if isinstance(step, Sentence):
            _begin_sentence(work, step)
        else:
            verdicts.append(_marked(work, step))
    return verdicts


def _begin_sentence(work: Work, sentence: Sentence) -> None:
    if isinstance(work, Answer):
        scoring.begin(work, sentence)
    else:
        prose.begin(work, sentence)


def _marked(work: Work, step: Step) -> Verdict:
    """A fault of ours costs one line its verdict, and not the whole work."""
    try:
        if step.role == "assertion":
            return marking.asserted(work, step)
        if isinstance(work, Answer):
            verdict = scoring.mark(work, step)
        else:
            verdict = consequences.granted(work, step, marking.mark(work, step))
        return consequences.traced(work, step, verdict)
    except (LookupError, RecursionError, TypeError, ValueError):
        return marking.skip(work, step, Message("fault"))


def skip(work: Work, plan: Plan, why: Message) -> list[Verdict]:
    """Pass over some steps that took too long, with no algebra."""
    if isinstance(work, Answer):
        paper(work.assignment)  # a new worker reads it now, and not in the next line's time
    for step in plan:
        if isinstance(step, Sentence):
            _begin_sentence(work, replace(step, losses=()))
            work.add(doubts=["fit"] if step.losses else [])
    return [marking.skip(work, step, why) for step in plan if isinstance(step, Step)]


def conclude(work: Work, plan: Plan, verdicts: Sequence[Verdict], text: str) -> Verdict:
    """The verdict on the whole, from that on each relation."""
    if not isinstance(work, Answer):
        return _whole(work, plan, verdicts, text)
    if len(work.reached) == len(work.paper.results):
        work.unused.clear()  # nothing that was assumed can have been the answer
    try:
        return scoring.scored(work, _whole(work, plan, verdicts, text))
    except Unreadable as error:  # an answer in words or pictures is for the teacher to judge
        return scoring.scored(work, Verdict("undecided", text, why=error.message))


def _whole(work: Work, plan: Plan, verdicts: Sequence[Verdict], text: str) -> Verdict:
    relations = [step for step in plan if isinstance(step, Step)]
    pairs = [pair for pair in zip(relations, verdicts, strict=True) if pair[1] != marking.PASSED_OVER]
    rows = [list(row) for _, row in groupby(sorted(pairs, key=lambda pair: pair[0].row), key=lambda pair: pair[0].row)]
    found = tuple(_merged([verdict for _, verdict in row], [step for step, _ in row]) for row in rows)
    if not any(map(_is_checked, found)):
        unread = next((step for step in found if step.status == "undecided"), None)
        raise (
            Unreadable("nothing_read", line=unread.line, why=unread.why)
            if unread is not None
            else Unreadable("nothing_to_check")
        )
    first, (last_step, last) = weakest(found), pairs[-1]
    owed = [*work.unused.values()]
    is_free_prose = not (work.lasting.conventions or isinstance(work, Answer))
    if is_free_prose and last.why == Message("assumed_definition"):  # it may be the conclusion
        owed.append(last_step.link.line)
    if first and owed:
        first = Verdict("undecided", why=Message("only_assumed"), line=min(owed))
    elif first:
        first = Verdict("proved", conditions=_held_together(first.conditions), remarks=first.remarks)
    return replace(first, source=text, steps=found)


def _held_together(conditions: tuple[str, ...]) -> tuple[str, ...]:
    """The conditions of the whole work. If a name has had two values, each line shows those of its own example."""
    values = [found for each in conditions if (found := re.fullmatch(r"(.+) = [−\d.,() ]+", each))]
    if len({each[1] for each in values}) == len(values):
        return conditions
    listed = {each[0] for each in values}
    return *(each for each in conditions if each not in listed), Phrase.of(Message("each_example"))


def _is_checked(step: Verdict) -> bool:
    is_tried = step.why is not None and step.why.code in _UNREAD_BUT_TRIED
    return step.status == "refuted" or (step.status != "assumed" and (bool(step.reading) or is_tried))


def _merged(verdicts: Sequence[Verdict], links: Sequence[Step]) -> Verdict:
    """One verdict for several links. If all hold, it shows them as the chains that they were."""
    first = weakest(verdicts)
    if first.status in ("refuted", "undecided"):
        return first
    chained = [False, *(before.link.right == step.link.left for before, step in pairwise(links))]
    reading = _joined([each.reading for each in verdicts], chained, ", ")
    return replace(first, reading=reading, latex=_joined([each.latex for each in verdicts], chained, r",\quad "))


def _joined(relations: Sequence[str], chained: Sequence[bool], comma: str) -> str:
    """Relations in a row, with the side that two share written once."""
    text = ""
    for relation, follows in zip(relations, chained, strict=True):
        ends = [at for at, char in enumerate(relation) if char == " " and text.endswith(relation[:at])]
        text += relation[ends[-1] :] if follows and ends else (comma if text and relation else "") + relation
    return text
