"""The data, the fit and the errors that a statement is about."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from derivations import render
from derivations.kernel import (
    ROW,
    Context,
    Errors,
    Index,
    Named,
    Relation,
    Symbol,
    Term,
    column,
    entry,
    inverse,
    named,
    sqrt,
    stack,
    symbol,
    unit,
)
from derivations.kernel.substitution import renamed
from derivations.kernel.terms import ONE, SCALAR, ZERO, Add, Derivative
from derivations.messages import Message, Unreadable
from derivations.notation import tree
from derivations.notation.tree import Name, Node

from .environment import Model
from .groups import Groups
from .regression import General, Listed, Partitioned
from .settings import Setting
from .vocabulary import spelling, usual

if TYPE_CHECKING:
    from .elaboration import Elaborator

VARIANCE = symbol("sigma2", latex=r"\sigma^{2}", text="σ²")
SIGMA = named("sigma", sqrt(VARIANCE))
NEW_ERROR = symbol("epsilon0")


def rewritten(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """With some parts replaced, outermost first. Each name keeps its look."""

    @cache
    def visit(part: Term) -> Term:
        if (new := change(part)) is not None:
            return new
        parts = tuple(map(visit, part.parts))
        return part if parts == part.parts else part.rebuilt(parts)

    return visit(term)


def moved(term: Term, old: tuple[Index, ...], new: tuple[Index, ...]) -> Term:
    """A value in other rows."""
    return term if old == new else renamed(term, dict(zip(old, new, strict=True)))


def label(name: Name) -> str:
    """A name as the kernel spells it, so that it prints as it was written."""
    scripts = "".join(name.scripts)
    joint = "" if scripts.isdigit() and name.stem[-1].isalpha() else "_"
    return "_".join([name.stem + (joint + scripts if scripts else ""), *name.accents])


def hatted(name: Name) -> Name:
    return replace(name, accents=(*name.accents, "hat"))


class Deviation(NamedTuple):
    """What a declared random variable differs from its mean by. `drawn` is the mean plus that."""

    symbol: Symbol
    drawn: Term
    variance: Term
    is_normal: bool
    is_independent: bool


class World:
    """The model of one statement, in the kernel's terms. Each part is built when it is first needed."""

    def __init__(self, read: Elaborator) -> None:
        self._read, self._environment = read, read.environment
        self.known: dict[tuple[object, ...], Term] = {}
        self.deviations: dict[str, Deviation] = {}
        self.groups = Groups(read.setting) if read.setting.groups else None
        self._is_built = self._in_the_loss = False

    @cached_property
    def model(self) -> Model:
        return self._read.setting.model(self._read.choices.meaning)

    @cached_property
    def response(self) -> Symbol:
        declared = self._environment.model
        return self.groups.response if self.groups else column(declared.response if declared else "y")

    @cached_property
    def regression(self) -> Listed | General:
        model, first = self.model, int(not self.model.intercept)
        if self._is_built:  # one of its own regressors needs it
            raise Unreadable("model_not_linear")
        self._is_built = True
        found: Listed | General
        is_large = (model.predictors or 0) > (1 if self._environment.values else 2)  # for quotients of sums to be quick
        if self._read.setting.blocks:
            found = Partitioned(self.response)
        elif model.regressors is None or (is_large and self._read.setting.has_only_summaries):
            found = General(self.response, first, model.predictors)
        else:
            regressors = [self._read.declared(each) for each in model.regressors]
            if not regressors or any(each.shape != SCALAR for each in regressors):
                raise Unreadable("no_such_coefficient", position=first)
            found = Listed(self.response, regressors, [label(each) for each in model.coefficients], first)
        loss = self._environment.loss
        is_open = loss and "loss" in self._environment.open and not self._has_letters_of(loss)
        if loss and not (is_open and self._read.choices.meaning("loss", ("kept", "usual")) == "usual"):
            found.loss = partial(self._with_free_estimates, loss)
        return found

    def _has_letters_of(self, loss: Node) -> bool:
        """Whether the statement has the weights or the penalty of a loss or a variance."""
        own, here = (
            {name.stem for name in each.names} for each in (Setting([loss], self._environment), self._read.setting)
        )
        return bool(own & here - {*"xXyYnbe", "beta", "epsilon", "sigma", "I"})

    @property
    def is_general(self) -> bool:
        return self._is_built and self.model.regressors is None

    def _with_free_estimates(self, formula: Node) -> Term:
        if self._in_the_loss:
            raise Unreadable("no_closed_form")
        outer, self._read.estimates, self._in_the_loss = self._read.estimates, "free", True
        try:
            return self._read.declared(formula)
        finally:
            self._read.estimates, self._in_the_loss = outer, False

    def predictor_index(self) -> Index:
        return Index("j", self.regression.size)

    def coefficient_at(self, name: Name) -> tuple[int, bool] | None:
        """The position of a coefficient that the declared model names, and whether the name is its estimate's."""
        declared, spelt = self._environment.model, spelling(name)
        if not declared:
            return None
        hats = list(map(hatted, declared.coefficients))
        candidates = [
            (spelt, map(spelling, declared.coefficients), False),
            (spelt, map(spelling, declared.estimates), True),
            (spelt, map(spelling, hats), True),
            (usual(name), map(usual, hats), True),
        ]
        for key, spellings, is_estimate in candidates:
            if key in (keys := list(spellings)) and self.model.coefficients == declared.coefficients:
                return keys.index(key) + (not declared.intercept), is_estimate
        return None

    def notes(self) -> list[Message]:
        """Which model the statement is about, where no declaration says."""
        if self.groups and self.groups.balanced:
            return [Message("balanced")]
        if not self._is_built or (self._environment.model and not self.is_general) or not self.model.intercept:
            return []
        count = self.model.predictors
        return [
            Message("any_predictors" if count is None else "one_predictor" if count == 1 else "predictors", count=count)
        ]

    def is_estimate(self, formula: Node) -> bool:
        declared = self._environment.model
        own = declared and formula.name in (*declared.estimates, *map(hatted, declared.coefficients))
        is_own_coefficient = declared and formula.name in declared.coefficients
        return bool(own) or (usual(formula.name).startswith("beta_hat") and not is_own_coefficient)

    def is_coefficient(self, term: Term) -> bool:
        return self.is_general and self.regression.beta in term.walk() and self.regression.X not in term.walk()

    def coefficient(self, position: Index | int | None) -> Term:
        """One coefficient, or with no position the vector of them."""
        if self._read.estimates == "estimated":
            return self.estimate(position)
        regression = self.regression
        if self._read.estimates != "null":
            return regression.beta if position is None else regression.coefficient(position)
        if position is None:  # under the null hypothesis, only the intercept is left
            return regression.beta * 0 if regression.first else self.coefficient(0) * self._first_unit
        return regression.coefficient(0) if position == 0 else ZERO

    @property
    def _first_unit(self) -> Term:
        size = self.regression.X.shape[1]
        return unit(size, 0) if size else ONE

    def estimate(self, position: Index | int | None) -> Term:
        regression, read = self.regression, self._read
        if read.estimates == "free":
            return regression.beta if position is None else regression.coefficient(position)
        if position is not None and (own := self._own_estimates()) is not None:
            return read.entry(own, [position])
        read.uses.add("fit")
        read.needs += regression.fit_needs
        return regression.estimates if position is None else regression.estimate(position)

    def _own_estimates(self) -> Term | None:
        """The vector β̂, if the text has defined it."""
        if "beta_hat" not in self._environment.definitions or self._environment.definitions["beta_hat"].parameters:
            return None
        own = self._read.declared(tree.named(Name("beta", ("hat",), bold=True)))
        return own if own.shape != SCALAR else None

    def at_estimates(self, term: Term) -> Term:
        outer, self._read.estimates = self._read.estimates, "apart"
        regression = self.regression
        values: dict[Term, Term]
        if isinstance(regression, General):
            values = {regression.beta: self.estimate(None)}
        else:
            values = {regression.coefficient(j): self.estimate(j) for j in regression.positions}
        self._read.estimates = outer
        return term.subs(values)

    def linear(self, coefficient: Callable[[int | None], Term]) -> Term:
        """In one row, the regressors times some coefficients."""
        regression = self.regression
        if isinstance(regression, General):
            return entry(regression.X * coefficient(None), ROW)
        pairs = [(coefficient(j), regression.regressor(j)) for j in regression.positions]
        return Add(tuple(b if x == ONE else b * x for b, x in pairs))

    def fitted(self) -> Term:
        def estimate(position: int | None) -> Term:
            model, read = self.model, self._read
            place = None if position is None else position - (not model.intercept)
            own = Name("beta", ("hat",), bold=True) if place is None else hatted(model.coefficients[place])
            own = model.estimates[place] if model.estimates and place is not None else own
            is_defined = read.estimates != "free" and read.environment.definitions.keys() & {spelling(own), usual(own)}
            return read.declared(tree.named(own)) if is_defined else self.estimate(position)

        return named("y_hat", self.linear(estimate))

    def mean(self) -> Term:
        """Of the response in one row, apart from the mean of its error."""
        declared, read = self._environment.model, self._read
        if self.groups:
            by_group = declared and not declared.coefficients and declared.omitted
            is_null = read.estimates == "null"
            return read.declared(declared.mean) if declared and by_group and not is_null else self._group_means(is_null)
        if self._environment.mean:
            return read.declared(self._environment.mean)
        omitted = [read.declared(each) for each in self.model.omitted]
        omitted = [entry(each, ROW) if each.shape != SCALAR else each for each in omitted]
        return Add((self.linear(self.coefficient), *omitted)) if omitted else self.linear(self.coefficient)

    def _group_means(self, are_equal: bool) -> Term:
        assert self.groups
        return symbol("mu") if are_equal else column("mu", self.groups.indices[0])

    @property
    def noise(self) -> Symbol:
        return replace(self.response, name="epsilon")

    def random(self, term: Term) -> Term:
        """With the response and each declared variable as its mean plus an error, so that it can be averaged."""

        def drawn(part: Term) -> Term | None:
            own = self.deviations.get(part.name) if isinstance(part, Symbol) else None
            return own and rewritten(moved(own.drawn, own.symbol.indices, part.subscripts), drawn)

        def worked_out(part: Term) -> Term | None:
            """The response is held fixed in a derivative, and only then drawn."""
            if not isinstance(part, Derivative):
                return None
            return Named("derivative", Context().normal_form(part), render.latex(part), render.text(part))

        term = rewritten(rewritten(term, worked_out), drawn)
        response, shift = self.response, self._environment.error_mean
        if not any(isinstance(part, Symbol) and part.name == response.name for part in term.walk()):
            return term
        self._read.uses.add("errors")
        mean = self.mean() if shift is None else self.mean() + self._in_a_row(self._read.declared(shift))

        return self.with_response(term, response.name, mean + self.noise)

    def with_response(self, term: Term, name: str, value: Term) -> Term:
        """With a named value in place of the response, in whichever row that stands."""

        def change(part: Term) -> Term | None:
            if not isinstance(part, Symbol) or part.name != self.response.name:
                return None
            return Named(name, moved(value, self.response.indices, part.indices))

        return rewritten(term, change)

    def _in_a_row(self, term: Term) -> Term:
        return term if term.shape == SCALAR else entry(term, ROW)

    def errors(self, *terms: Term, normal: bool = False, variance: Term | None = None) -> Errors:
        """The errors and other random variables that some terms hold, with their declared variances."""
        names = {part.name for term in terms for part in term.walk() if isinstance(part, Symbol)}
        own = [each for each in self.deviations.values() if each.symbol.name in names]
        of_the_model = self._model_errors(terms, normal, variance) if not own or self.noise.name in names else None
        if sum(not each.is_independent for each in own) > (0 if of_the_model else 1):
            shown = [*(each.symbol.name.removesuffix("_dev") for each in own), *("y" if of_the_model else "")]
            raise Unreadable("dependence", names=", ".join(shown))
        variances = {each.symbol: each.variance for each in own} | dict(of_the_model.variances if of_the_model else {})
        return Errors(variances, all(each.is_normal for each in own) and (not of_the_model or of_the_model.normal))

    def _model_errors(self, terms: Sequence[Term], normal: bool, variance: Term | None) -> Errors:
        declared = self._environment.variance
        if (
            "variance" in self._environment.open
            and not (declared and self._has_letters_of(declared))
            and self._read.choices.meaning("variance", ("kept", "usual")) == "usual"
        ):
            declared = None
        variance = variance or (self._read.declared(declared) if declared else VARIANCE)
        if VARIANCE in variance.walk():
            self._read.needs.append(VARIANCE > 0)
        is_new = any(NEW_ERROR in term.walk() for term in terms)
        if is_new and (variance.free or variance.shape != SCALAR):
            raise Unreadable("unknown_name", name="y_0")
        if normal and self._environment.mean:
            raise Unreadable("not_normal")
        variances = {self.noise: variance, **({NEW_ERROR: variance} if is_new else {})}
        return Errors(variances, normal=normal or self._environment.normal)

    def at_point(self, term: Term, value: Term, predictor: Term | None = None) -> Term:
        """With a predictor of the row in hand set to a value. Its values inside sums stay as they are."""
        regression = self.regression
        predictors = {part for each in getattr(regression, "regressors", ()) for part in each.walk() if part.free}
        symbols = [each for each in predictors if isinstance(each, Symbol)]
        symbols = [each for each in symbols if each == predictor] if symbols[1:] else symbols
        if len(symbols) != 1:
            raise Unreadable("point")

        def change(part: Term) -> Term | None:
            return value if part == symbols[0] else None if ROW in part.free else part

        return rewritten(term, change)

    def vector(self, in_a_row: Term) -> Term:
        name = in_a_row.name if isinstance(in_a_row, Symbol | Named) else "v"
        return Named(name, stack(in_a_row))

    def design_needs(self, terms: set[Term]) -> list[Relation]:
        """What is assumed of X, if some terms hold it."""
        if not self._is_built or self.regression.X not in terms:
            return []
        X = self.regression.X
        is_inverted = inverse(X.T * X) in terms and not self._environment.loss
        return [*(self.regression.fit_needs if is_inverted else ()), *self.regression.design_needs]
