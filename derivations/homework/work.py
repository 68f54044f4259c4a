"""The state of a check between two steps."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from derivations.messages import Message, Phrase
from derivations.notation.tree import Link, Name, Node

from .claims import Claim
from .environment import OF_THE_FIT, Definition, Environment
from .forms import is_usual
from .judging import Finding, judge, proof, reading
from .sentences import Step
from .verdict import Verdict
from .vocabulary import letter, spelling, usual

LAST_PREMISE = "the last premise"
_CONDITIONS = ("premise", "condition", "value", "stationary", "model", "errors", "definition", "variable")


@dataclass
class Work:
    """The declarations so far, and what is still owed.

    Attributes:
        local: The declarations in the sentence in hand. `lasting` lacks those that end with it.
        unused: The line of each declaration that could be an unchecked answer, until something later rests on it.
        assumes_derivatives: Whether the work says which derivatives it sets to zero, so that no other is.
        passing: The conditions of the paragraph's earlier sentences, which its later ones may still mean.
        after_words: Whether the last sentence, and this one, were words alone that we did not understand.
        has_missed: Whether a relation has been left undecided, so that we may have missed what it declared.
        last_sides: The first side of the last chain of equations, and its last so far.
        wrong_chain: The first link of the last chain in which one was refuted.
        mistakes: The equations that were refuted.
        unsettled: The equations of this section that were undecided, each as it was read.
        worked_out: The quantities that a calculation has brought to a figure.
        earlier_values: Those that were in force when this sentence began.
        null: The null hypothesis that was last stated.
        derivatives: The last first derivative that was worked out by each variable.
        shared: The premises that were in force when the first part of a question began.
        reach: For each doubt about the model, where it was raised (this `paragraph`, an `opening` one, or a
            `heading`), and afterwards how far it lasts (the `section` or the `text`).
    """

    local: Environment
    lasting: Environment
    assumes_derivatives: bool = False
    unused: dict[Hashable, int] = field(default_factory=dict)
    passing: tuple[Link, ...] = ()
    reach: dict[str, str] = field(default_factory=dict)
    after_words: tuple[bool, bool] = (False, False)
    has_checked: bool = False
    has_missed: bool = False
    last_proved: Link | None = None
    last_sides: Link | None = None
    wrong_chain: Link | None = None
    mistakes: tuple[Link, ...] = ()
    unsettled: dict[Link, str] = field(default_factory=dict)
    worked_out: set[Node] = field(default_factory=set)
    earlier_values: tuple[Link, ...] = ()
    null: tuple[Link, ...] = ()
    derivatives: dict[Name, Node] = field(default_factory=dict)
    shared: tuple[Link, ...] | None = None

    def change(self, change: Callable[[Environment], Environment], *, lasting: bool = True) -> None:
        self.local = change(self.local)
        self.lasting = change(self.lasting) if lasting else self.lasting

    def put(self, *, lasting: bool = True, **values: Any) -> None:
        self.change(lambda each: replace(each, **values), lasting=lasting)

    def add(self, *, lasting: bool = True, **items: Iterable[Any]) -> None:
        self.change(lambda each: each.adding(**items), lasting=lasting)

    def define(self, definition: Definition) -> None:
        self.change(lambda each: each.defining(definition))

    def settle(self, question: str, answer: str, *, lasting: bool = True) -> None:
        self.change(lambda each: each.settling(**{question: answer}), lasting=lasting)

    def clear(self, *doubts: str) -> None:
        self.change(lambda each: replace(each, doubts=each.doubts - set(doubts)))

    def obscure(self, names: Iterable[Name]) -> None:
        """Note that some names have been given a meaning that we could not read."""
        for name in names:
            is_of_the_fit = usual(name).startswith(OF_THE_FIT) and is_usual(name, self.local)
            self.add(unclear=[spelling(letter(name))], doubts=["fit"] if is_of_the_fit else [])

    def use(self, names: Iterable[Name]) -> None:
        """Note that something rests on the definitions of some names."""
        pending, seen = list(names), set[Name]()
        pending += [Name("x", (), ("0",))] if any(usual(name) in ("y_0", "y_hat_0") for name in pending) else []
        pending += [Name(name.stem, (), ("i", *name.scripts)) for name in pending if name.accents == ("bar",)]
        while pending:
            if (definition := self.local.definition(pending.pop())) and definition.name not in seen:
                seen.add(definition.name)
                self.unused.pop(spelling(definition.name), None)
                pending += definition.body.names

    def judge(self, step: Step) -> Finding:
        return judge(Claim(step.link, step.chain, self.local))

    def proves(self, step: Step) -> bool:
        return bool(proof(Claim(step.link, step.chain, self.local)))

    def reading(self, step: Step) -> Verdict:
        return reading(Claim(step.link, step.chain, self.local))

    def assumed(self, step: Step, kind: str, *, owed: Hashable = None) -> Verdict:
        """The verdict on a declaration. Unless a word marks it as one, it is `owed` a use under that key."""
        is_gloss = step.role == "where" and kind == "definition"
        if owed is not None and (step.role in ("claim", "iffy") or kind == "condition" or is_gloss):
            self.unused[owed] = step.link.line
        self.use(step.link.names if kind in ("model", "errors", "stationary") else ())
        shown = self.reading(step)
        stated = shown.reading or " ".join(step.source.split())
        stated = Phrase.of(Message("in_its_sentence", condition=stated)) if kind == "condition" else stated
        conditions = (stated,) if kind in _CONDITIONS else ()
        return replace(shown, status="assumed", why=Message(f"assumed_{kind}"), conditions=conditions)
