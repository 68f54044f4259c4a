"""An answer held to an assignment: it may assume only what is given, and earns points for the results it reaches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from derivations.assignments import Assignment
from derivations.kernel import DerivationError, Relation
from derivations.messages import Message, Unreadable
from derivations.notation.spellings import OF_LAWS
from derivations.notation.tree import Link

from . import marking, prose
from .claims import Claim
from .environment import OF_THE_FIT, Environment, Model
from .likeness import Form, stated
from .questions import Paper, paper
from .sentences import Sentence, Step
from .verdict import Result, Score, Verdict
from .vocabulary import letter
from .work import Work
from .world import label

_FIXED = ("variance", "error_mean", "normal", "premises", "values")
_OF_THE_MODEL = frozenset(
    {"fit", "mean", "terms", "variance", "model"}
)  # doubts that an assignment's declarations settle
_SUPPOSED = ("assume", "listed", "if", "null")


@dataclass
class Answer(Work):
    """Work on an assignment. A result is known by its place among the paper's.

    Attributes:
        reached: The line that first proves each result.
        supposed: The line that assumes a result before any has proved it.
        run: The proved links that lead up to the one in hand.
    """

    assignment: Assignment = field(kw_only=True)
    reached: dict[int, int] = field(default_factory=dict)
    supposed: dict[int, int] = field(default_factory=dict)
    run: tuple[Link, ...] = ()

    @property
    def paper(self) -> Paper:
        return paper(self.assignment)


def begin(answer: Answer, sentence: Sentence) -> None:
    """Take in a sentence, whose words cannot change the model."""
    before = answer.lasting
    prose.begin(answer, sentence)
    answer.change(lambda each: _held(each, before, answer.paper))


def mark(answer: Answer, step: Step) -> Verdict:
    """The verdict on a relation. A declaration that goes beyond what is given is judged, and is never in force."""
    local, lasting, unused, set_ = answer.local, answer.lasting, dict(answer.unused), answer.paper
    verdict = marking.mark(answer, step)
    kind = verdict.why.code if verdict.status == "assumed" and verdict.why else ""
    is_another_model = "model" in answer.local.doubts
    if kind and kind != "assumed_condition" and (is_another_model or _goes_beyond(answer.local, local, set_)):
        answer.local, answer.lasting, answer.unused = local, lasting, unused
        verdict = _not_given(answer, step, verdict)
    elif kind != "assumed_condition":
        answer.put(loss=local.loss, model=answer.local.model if _has_model(answer.local, set_) else local.model)
        answer.change(lambda each: _with_given(each, set_))
        answer.unused = answer.unused if kind in ("", "assumed_definition") else unused
    _credit(answer, step, verdict)
    return replace(verdict, why=Message("rests_on_more")) if verdict.why == Message("doubtful") else verdict


def _held(environment: Environment, before: Environment, set_: Paper) -> Environment:
    """With all that only an assignment may say as it was before."""
    kept = {name: getattr(before, name) for name in (*_FIXED, "model", "predictors", "loss", "open")}
    held = _with_given(replace(environment, **kept), set_)
    return held.settling(predictors=before.settled.get("predictors", ""))


def _with_given(environment: Environment, set_: Paper) -> Environment:
    """With the assignment's definitions, and no doubt about its model."""
    definitions = {**environment.definitions, **set_.given.definitions}
    return replace(environment, definitions=definitions, doubts=environment.doubts - _OF_THE_MODEL)


def _has_model(environment: Environment, set_: Paper) -> bool:
    """Whether the model is the given one, in whichever letters. With none given, any of the usual ones will do."""
    own, given = environment.model, set_.given.model
    if own is None:
        return given is None
    given = given or Model.usual(set_.given.predictors or own.predictors)
    return (own.regressors, own.omitted, own.intercept) == (given.regressors, given.omitted, given.intercept)


def _goes_beyond(after: Environment, before: Environment, set_: Paper) -> bool:
    defined = [key for key, each in after.definitions.items() if each is not before.definitions.get(key)]
    return (
        any(getattr(after, name) != getattr(before, name) for name in _FIXED)
        or any(key.startswith(OF_THE_FIT) or key in set_.names for key in defined)
        or after.settled.get("predictors", "") != before.settled.get("predictors", "")
        or not _has_model(after, set_)
    )


def _not_given(answer: Answer, step: Step, assumed: Verdict) -> Verdict:
    found = replace(answer.judge(step).explained, source=step.source, line=step.link.line)
    is_model = assumed.why == Message("assumed_model")
    is_true = found and step.link.relation not in OF_LAWS  # a law is judged as if the errors were normal
    if is_true or (step.role == "claim" and found.status == "refuted" and not is_model):
        return found
    if any(isinstance(form.claim, Relation) and answer.paper.needs(form.claim) for form in _forms(answer, step)):
        return assumed.set_aside("assumed", Message("assumed_needed"))
    answer.add(doubtful=[step.link] if assumed.why == Message("assumed_premise") else [])
    return assumed.set_aside("undecided", Message("not_given"))


def _credit(answer: Answer, step: Step, verdict: Verdict) -> None:
    """Note the results that a relation reaches, alone or with the proved links before it."""
    link, is_stationary = step.link, verdict.why == Message("assumed_stationary")
    is_supposed = step.role in _SUPPOSED and not is_stationary
    before = answer.run if answer.run and answer.run[-1].right == link.left else ()
    is_copied = "goal" in step.cues and len(step.chain) == 1  # from the question
    counts = (bool(verdict) and not is_supposed and not is_copied) or (is_stationary and bool(before))
    answer.run = (*before, link) if counts else ()
    if not counts and not is_supposed:
        return
    lines = [
        form
        for each in _spans(answer.run or (link,))
        for form in _forms(answer, replace(step, link=each), is_stationary)
    ]
    for at, question in enumerate(answer.paper.results):
        if at not in answer.reached and at not in answer.supposed and any(map(question.is_reached_by, lines)):
            (answer.reached if counts else answer.supposed)[at] = link.line


def _spans(run: Sequence[Link]) -> Iterator[Link]:
    """What a chain says of its last side and each earlier one."""
    for start in range(len(run)):
        signs = {"=" if each.relation == "≈" else each.relation for each in run[start:]}
        sign = "".join(signs - {"="}) or "="
        if sign in ("=", "<", "<=", ">", ">=", "!=", *OF_LAWS):
            yield replace(run[-1], left=run[start].left, relation=sign)


def _forms(answer: Answer, step: Step, is_stationary: bool = False) -> list[Form]:
    environment, given = answer.local, answer.paper.given
    try:
        statement = stated(Claim(step.link, step.chain, environment))
    except (Unreadable, DerivationError, RecursionError):
        return []
    own = {label(letter(each.name)) for key, each in environment.definitions.items() if key not in given.definitions}
    theirs, ours = (list(map(label, _model(each).coefficients)) for each in (environment, given))
    pairs = [*zip(theirs, ours, strict=False), *([] if "beta" in theirs else [("beta", "beta")])]
    # Once the derivatives are set to zero, a coefficient stands for its estimate.
    are_estimates = is_stationary or any(each.left in environment.stationary for each in statement.rests_on)
    renamed = {f"{a}_hat": f"{b}_hat" for a, b in pairs} | {a: f"{b}_hat" if are_estimates else b for a, b in pairs}
    return [Form(statement.shown, frozenset(own), {a: b for a, b in renamed.items() if a != b})]


def _model(environment: Environment) -> Model:
    return environment.model or Model.usual(environment.predictors or 1)


def scores(assignment: Assignment, reached: Mapping[int, int]) -> tuple[Score, ...]:
    results = [
        (each.part, Result(each.formula, each.reading, each.latex, each.is_on_the_way, reached.get(at)))
        for at, each in enumerate(paper(assignment).results)
    ]
    return tuple(
        Score(part.ask, part.points, tuple(result for number, result in results if number == at))
        for at, part in enumerate(assignment.parts, 1)
    )


def scored(answer: Answer, verdict: Verdict) -> Verdict:
    """The verdict on some work, with its points. It is proved only if it reaches every result."""
    parts = scores(answer.assignment, answer.reached)
    missed = next((number for number, part in enumerate(parts, 1) if part.reached < len(part.results)), None)
    if verdict and answer.supposed:
        why, line = Message("only_assumed"), min(answer.supposed.values())
        verdict = Verdict("undecided", verdict.source, why=why, line=line, steps=verdict.steps)
    elif verdict and missed:
        verdict = Verdict("undecided", verdict.source, why=Message("not_reached", part=missed), steps=verdict.steps)
    return replace(verdict, parts=parts)
