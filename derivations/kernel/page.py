"""A page of a derivation. Each line is a claim and a reason, and is checked as it is written."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .context import Context
from .errors import StepFailed
from .laws import examine
from .moments import Errors, Moment
from .notation import eq
from .search import counterexample, witness
from .terms import SCALAR, Like, Named, Relation, Symbol, Term, as_term
from .theorem import _SEAL, Gradient, Independent, Law, Lemma, Program, Refutation, Statement, Step, Theorem


@dataclass(frozen=True, eq=False)
class Derivation:
    """A proof waiting to be checked. Reading `theorem` checks it, once."""

    write: Callable[[Page], Theorem]
    title: str
    assuming: tuple[Relation, ...] = ()
    references: tuple[str, ...] = ()
    example: Mapping[str, Any] = field(default_factory=dict)
    partly: Mapping[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        """The name of the function that writes it, with hyphens."""
        return self.write.__name__.replace("_", "-")

    @cached_property
    def theorem(self) -> Theorem:
        """The checked result."""
        theorem = self.write(Page(self))
        if not isinstance(theorem, Theorem):
            raise StepFailed(f"{self.id} must end with `return page.conclude(...)`.")
        return theorem


def derivation(
    title: str,
    *,
    assuming: Iterable[Relation] = (),
    references: Iterable[str] = (),
    example: Mapping[str, Any] | None = None,
    partly: Mapping[str, str] | None = None,
) -> Callable[[Callable[[Page], Theorem]], Derivation]:
    """Mark a function that writes a page. Its name is the theorem's id, and its docstring says what it means.

    Args:
        title: The theorem's name in words.
        assuming: Its hypotheses.
        references: Its short names in The Book of Statistical Proofs.
        example: Values of some symbols, by name, if small random data seldom meet the hypotheses.
        partly: More such short names, of results that it covers only in part, each with what is left out and why.
    """
    names = (*references, *(partly or {}))
    return lambda write: Derivation(write, title, tuple(assuming), names, example or {}, partly or {})


class Page:
    """The lines of one derivation. One that is not proved raises `StepFailed`, with any counterexample found.

    A line that divides, or takes a root, a logarithm or an inverse, adds the condition it needs to the theorem. Methods
    that take `using` also rewrite with those equations, which must be earlier lines of the page.
    """

    def __init__(self, source: Derivation) -> None:
        self._source = source
        self._context = Context(source.assuming)
        self._supposed: tuple[Relation, ...] = ()
        self._facts: list[Statement] = []
        self._steps: list[Step] = []
        self._lemmas: list[Lemma] = []
        self._models: list[Errors] = []
        self._programs: list[Program] = []
        self._chain: Relation | None = None

    def let(self, quantity: Named | str, body_or_why: Like | str, why: str = "") -> Named:
        """Show a definition: `let(SSE, why)` for a quantity that has a name, or `let("D", body, why)` for a new one."""
        if isinstance(body_or_why, str):
            why = body_or_why
        elif isinstance(quantity, str):
            quantity = Named(quantity, as_term(body_or_why))
        if not isinstance(quantity, Named):
            raise TypeError("Give a named quantity and a reason, or a name, a body and a reason.")
        self._chain = self._prove(eq(quantity, quantity.body))
        self._write("definition", [self._chain], why)
        return quantity

    def equal(self, left: Like, right: Like, why: str, *, using: Sequence[Relation] = ()) -> Relation:
        """Prove that two terms are equal."""
        self._chain = self.holds(eq(left, right), why, using=using)
        return self._chain

    def then(self, right: Like, why: str, *, using: Sequence[Relation] = ()) -> Relation:
        """Carry the last equation on with another `= right`. Returns the equation from its start to here."""
        if self._chain is None:
            raise StepFailed("`then` must follow `let`, `equal` or `then`.")
        self._prove(eq(self._chain.right, right), using)
        chain = eq(self._chain.left, right)
        self._facts.append(chain)
        self._write("continuation", [chain], why)
        self._chain = chain
        return chain

    def holds(self, claim: Relation, why: str, *, using: Sequence[Relation] = ()) -> Relation:
        """Prove an equation, or an inequality whose sign is plain from its factors, its squares and earlier lines."""
        self._write("claim", [self._prove(claim, using)], why)
        return claim

    def at_least(self, larger: Like, smaller: Like, *, gap: Term, why: str, using: Sequence[Relation] = ()) -> Relation:
        """Prove `larger ≥ smaller`: they differ by `gap`, which is written so that it plainly is not negative."""
        self._prove(gap >= 0)
        self._prove(eq(as_term(larger) - smaller, gap), using)
        claim = as_term(larger) >= smaller
        self._context.know(claim)
        self._facts.append(claim)
        self._write("claim", [claim], why)
        return claim

    def minimum(
        self, loss: Term, *, at: Mapping[Symbol, Term], gap: Term, why: str, using: Sequence[Relation] = ()
    ) -> Relation:
        """Prove that no values make the loss smaller than those in `at`."""
        return self.at_least(loss, loss.subs(at), gap=gap, why=why, using=using)

    def solves(self, expressions: Sequence[Term], solution: Mapping[Symbol, Term], why: str) -> dict[Symbol, Term]:
        """Have SymPy solve `expressions = 0`. Prove that its one answer is `solution`, and that it solves them."""
        from .calculus import solve

        answers = solve(expressions, list(solution))
        if len(answers) != 1:
            raise StepFailed(f"{self._place()}: SymPy finds {len(answers)} solutions, not one.")
        for expression in expressions:
            self._prove(eq(expression.subs(solution), 0))
        for unknown, value in solution.items():
            self._prove(eq(value, answers[0][unknown]))
        shown = [eq(unknown, value) for unknown, value in solution.items()]
        equations = tuple(eq(each, 0) for each in expressions)
        self._steps.append(Step("claim", tuple(shown), why, supposed=True, solved=equations))
        self._chain = None
        return dict(solution)

    def gradient(self, function: Term, variable: Symbol, value: Term, why: str) -> Gradient:
        """Prove the derivative of a scalar by each entry of a vector, or by each row of a column."""
        if function.shape != SCALAR or value.shape != variable.shape:
            raise StepFailed(f"{self._place()}: the gradient must be of a scalar, and shaped like {variable}.")
        self._prove(eq(function.diff(variable), value))
        self._facts.append(claim := Gradient(function, variable, value))
        self._write("claim", [claim], why)
        return claim

    @contextmanager
    def supposing(self, *suppositions: Relation, why: str) -> Iterator[None]:
        """Show what would follow from more assumptions. Nothing proved inside the block is a fact after it."""
        outer, supposed, facts = self._context, self._supposed, list(self._facts)
        self._context, self._supposed = (
            Context([*outer.conditions, *suppositions], self._inequalities()),
            (*supposed, *suppositions),
        )
        self._write("supposition", suppositions, why)
        try:
            yield
            if witness(self._context.conditions, self._source.example) is None:
                raise StepFailed(f"{self._place()}: no data were found that meet the supposition.")
        finally:
            inner, self._context, self._supposed, self._facts, self._chain = self._context, outer, supposed, facts, None
        outer.require(condition for condition in inner.conditions if condition not in suppositions)

    def recall(self, earlier: Derivation, why: str = "") -> tuple[Any, ...]:
        """Bring in an earlier theorem's statement. Its conditions and its citations come with it."""
        theorem = earlier.theorem
        self._context.require(theorem.conditions)
        for claim in theorem.statement:
            if isinstance(claim, Relation) and claim.operator != "=":
                self._context.know(claim)
        self._lemmas += theorem.lemmas
        self._models += theorem.models
        self._facts += theorem.statement
        self._write("recollection", theorem.statement, why or f"from “{theorem.title}”")
        return theorem.statement

    def cite(
        self,
        lemma: Lemma,
        conclusion: Law | Independent | str,
        *,
        errors: Errors | None = None,
        premises: Sequence[Statement] = (),
        why: str = "",
    ) -> Law | Independent | str:
        """Apply a result from the literature. The theorem then says "cited".

        A law, or independence, must be what the lemma's rule computes for normal `errors`. A sentence is not checked,
        beyond that its premises are earlier lines.
        """
        if not isinstance(conclusion, Law | Independent | str):
            raise TypeError("A citation concludes a Law, independence or a sentence. Equations have to be proved.")
        self._require_facts(premises)
        self._lemmas += [lemma] if isinstance(conclusion, str) else self._compute(lemma, conclusion, errors)
        self._facts.append(conclusion)
        self._write("citation", [conclusion], why or lemma.name)
        return conclusion

    def _compute(self, lemma: Lemma, claim: Law | Independent, errors: Errors | None) -> tuple[Lemma, ...]:
        if errors is None or not errors.normal:
            raise StepFailed(f"{self._place()}: a law needs `errors` that are normal.")
        known = [fact for fact in self._inequalities() if not errors.is_random(fact.difference)]
        found = examine(claim, errors, [*self._context.conditions, *known])
        if found.lemmas[-1:] != (lemma,):
            doubts = "".join(f" For its {each.parameter}, it would need {each.equation}." for each in found.doubts)
            raise StepFailed(f"{self._place()}: “{lemma.name}” does not give this conclusion.{doubts}")
        self._context.require(found.conditions)
        self._models.append(errors)
        return found.lemmas

    def refute(self, claim: Relation, why: str, *, example: Mapping[str, Any] | None = None) -> Refutation:
        """Show that a claim is false, by data that the kernel finds or that `example` gives."""
        found = counterexample(claim, self._context.conditions, example or self._source.example)
        if found is None:
            raise StepFailed(f"{self._place()}: no counterexample to {claim} was found.")
        self._facts.append(refutation := Refutation(claim, found))
        self._write("claim", [refutation], why)
        return refutation

    def function(
        self,
        name: str,
        summary: str,
        inputs: Mapping[str, Term],
        returns: Term | tuple[Term, ...],
        *,
        equals: Term | tuple[Term, ...] | None = None,
        varying: Sequence[Term] = (),
        using: Sequence[Relation] = (),
    ) -> None:
        """Generate a function, having proved that what it returns equals the quantities it is meant to compute.

        Args:
            name: The function's name in `numeric.generated`.
            summary: The first line of its docstring.
            inputs: Each argument's name, and the symbol or named quantity that it holds.
            returns: The results as they are to be computed. Each named quantity on the way becomes a line.
            equals: The quantities that the results stand for, if they are written differently.
            varying: Columns of data that the function refuses if they are constant.
            using: Earlier equations to rewrite with.
        """
        if self._supposed:
            raise StepFailed(f"{self._place()}: a function cannot rest on a supposition.")
        results = returns if isinstance(returns, tuple) else (returns,)
        meanings = results if equals is None else equals if isinstance(equals, tuple) else (equals,)
        for result, meaning in zip(results, meanings, strict=True):
            self._prove(eq(result, meaning), using)
        self._programs.append(Program(name, summary, dict(inputs), results, meanings, tuple(varying)))

    def conclude(self, *statement: Statement | Named) -> Theorem:
        """Make the theorem, from earlier lines. A named quantity stands for its definition."""
        source = self._source
        if self._supposed or not statement:
            raise StepFailed(f"{source.id}: conclude with at least one line, and outside any supposition.")
        claims = tuple(self._prove(eq(claim, claim.body)) if isinstance(claim, Named) else claim for claim in statement)
        self._require_facts(claims)
        conditions = tuple(self._context.conditions)
        for claim in (*claims, *(claim for step in self._steps if not step.supposed for claim in step.claims)):
            if isinstance(claim, Refutation) and not counterexample(
                claim.claim, conditions, claim.counterexample.values
            ):
                raise StepFailed(f"{source.id}: the data that refute {claim.claim} do not meet all of {conditions}.")
        data = witness(conditions, source.example)
        if data is None:
            raise StepFailed(f"{source.id}: no data were found that meet all of {conditions}. Give an `example`.")
        summary = inspect.getdoc(source.write) or ""
        steps, lemmas, programs = tuple(self._steps), tuple(dict.fromkeys(self._lemmas)), tuple(self._programs)
        return Theorem(
            _SEAL,
            source.id,
            source.title,
            summary,
            claims,
            conditions,
            self._models_behind(claims),
            steps,
            source.references,
            source.partly,
            lemmas,
            programs,
            data,
        )

    def _models_behind(self, claims: Iterable[Statement]) -> tuple[Errors, ...]:
        relations = (claim.claim if isinstance(claim, Refutation) else claim for claim in claims)
        parts = (part for each in relations if isinstance(each, Relation) for part in each.difference.walk())
        return tuple(dict.fromkeys([*self._models, *(part.model for part in parts if isinstance(part, Moment))]))

    def _prove(self, claim: Relation, using: Sequence[Relation] = ()) -> Relation:
        self._require_facts(using)
        self._context.admit(claim.difference)
        context = Context(self._context.conditions, [*self._inequalities(), *using]) if using else self._context
        if not context.proves(claim):
            found = counterexample(claim, context.conditions, self._source.example)
            from derivations.render import text

            outcome = text(Refutation(claim, found)) if found else f"{claim} is undecided: no proof, no counterexample."
            raise StepFailed(f"{self._place()}: {outcome}")
        if using:
            self._context.require(context.conditions)
            if claim.operator != "=":
                self._context.know(claim)
        self._facts.append(claim)
        return claim

    def _inequalities(self) -> list[Relation]:
        return [fact for fact in self._facts if isinstance(fact, Relation) and fact.operator != "="]

    def _require_facts(self, claims: Iterable[Statement]) -> None:
        for claim in claims:
            if claim not in self._facts and claim not in self._context.conditions:
                raise StepFailed(f"{self._place()}: {claim} is not an earlier line or an assumption.")

    def _write(self, kind: Any, claims: Iterable[Statement], why: str) -> None:
        self._steps.append(Step(kind, tuple(claims), why, bool(self._supposed)))
        self._chain = self._chain if kind == "definition" else None

    def _place(self) -> str:
        return f"{self._source.id}, step {len(self._steps) + 1}"
