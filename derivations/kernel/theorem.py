"""A theorem and its parts. Only a `Page` can make a `Theorem`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import InitVar, dataclass
from typing import Any, Literal, TypeAlias

from .moments import Errors
from .search import Counterexample
from .terms import Relation, Term

_SEAL = object()


@dataclass(frozen=True)
class Lemma:
    """A result that is taken from the literature, not proved here."""

    name: str
    statement: str
    source: str


@dataclass(frozen=True)
class Law:
    """That a quantity has a distribution, such as `Law(t, "t", (n - 2,))`. It is computed from cited lemmas."""

    quantity: Term
    distribution: str
    parameters: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Independent:
    """That two scalars or vectors are independent."""

    first: Term
    second: Term


@dataclass(frozen=True)
class Refutation:
    """That a claim is false, with the data that show it."""

    claim: Relation
    counterexample: Counterexample


@dataclass(frozen=True)
class Gradient:
    """That a vector holds the partial derivatives of a scalar by each entry of another."""

    function: Term
    variable: Term
    value: Term


Statement: TypeAlias = Relation | Law | Independent | Refutation | Gradient | str


@dataclass(frozen=True)
class Step:
    """A line of a derivation.

    Attributes:
        kind: `continuation` carries on from the line before, and prints without its left side.
        claims: What the line says.
        reason: Why, in words.
        supposed: Whether it rests on a supposition, and so is not a fact by itself.
        solved: The equations that it gives the solution of, if it does.
    """

    kind: Literal["definition", "claim", "continuation", "supposition", "recollection", "citation"]
    claims: tuple[Statement, ...]
    reason: str
    supposed: bool = False
    solved: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class Program:
    """A function to generate, whose results have been proved equal to a theorem's quantities.

    Attributes:
        inputs: Each argument's name, and the quantity that it holds.
        results: What is returned. Each named quantity on the way from the inputs becomes a line.
        meanings: The quantity that each result is equal to.
        varying: Columns of data that must not be constant.
    """

    name: str
    summary: str
    inputs: Mapping[str, Term]
    results: tuple[Term, ...]
    meanings: tuple[Term, ...]
    varying: tuple[Term, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Theorem:
    """A statement that holds, for data of every size, wherever its conditions do.

    Attributes:
        id: Its short name, as `derive show` takes it.
        title: Its name in words.
        summary: What it means.
        statement: What has been shown.
        conditions: What was assumed, and what must hold for each step to be defined.
        models: What is assumed of the errors, in its means, variances and laws.
        steps: The derivation.
        references: Its short names in The Book of Statistical Proofs.
        partly: Those of them that it covers only in part, each with what is left out and why.
        lemmas: The results that it cites without proof.
        programs: The functions generated from it.
        witness: Data that meet the conditions, which therefore do not contradict each other.
    """

    seal: InitVar[object]
    id: str
    title: str
    summary: str
    statement: tuple[Statement, ...]
    conditions: tuple[Relation, ...]
    models: tuple[Errors, ...]
    steps: tuple[Step, ...]
    references: tuple[str, ...]
    partly: Mapping[str, str]
    lemmas: tuple[Lemma, ...]
    programs: tuple[Program, ...]
    witness: Mapping[str, Any]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("Only the kernel makes theorems. Write a derivation, and conclude its page.")

    def __init_subclass__(cls) -> None:
        raise TypeError("Only the kernel makes theorems.")

    @property
    def evidence(self) -> Literal["proved", "cited"]:
        """`cited` if any step rests on a lemma from the literature."""
        return "cited" if self.lemmas else "proved"

    def __repr__(self) -> str:
        return f"<Theorem {self.id}: {self.title} ({self.evidence})>"

    def __str__(self) -> str:
        from derivations.render import document

        return document(self, "text")

    def _repr_markdown_(self) -> str:
        from derivations.render import document

        return document(self, "markdown")
