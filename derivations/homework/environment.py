"""What has been declared. It holds only syntax trees, so it travels between processes without the algebra."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from derivations.notation.tree import Link, Name, Node, joined, named, node, number

from .vocabulary import letter, spelling, usual

ONE = number(1)


@dataclass(frozen=True)
class Definition:
    """What a name means.

    Attributes:
        name: As it was written, with its indices.
        parameters: The arguments of a function.
        squared: Whether the body is the name's square, as in s² = SSE/(n − 2).
        needs: What must hold for the quantity to exist.
        earlier: The definitions that were in force when it was made. None for a usual name.
        is_new: Whether the name had no meaning, so that this one reaches back to earlier definitions that used it.
        passage: Counts the changes of subject before it. In a later passage the name may be used afresh.
    """

    name: Name
    body: Node
    parameters: tuple[Node, ...] = ()
    squared: bool = False
    needs: tuple[Link, ...] = ()
    earlier: Mapping[str, Definition] | None = field(default=None, compare=False)
    passage: int = 0
    is_new: bool = False


@dataclass(frozen=True)
class Model:
    """How the response arises, and which terms least squares fits.

    Attributes:
        regressors: What each coefficient multiplies. None for any number of predictors.
        coefficients: Their names.
        estimates: Their estimates' names, if those are not the same with a hat.
        omitted: The rest of the response's mean.
        has_blocks: Whether X is two blocks of columns, X₁ and X₂, with the coefficients β₁ and β₂.
    """

    regressors: tuple[Node, ...] | None = None
    coefficients: tuple[Name, ...] = ()
    estimates: tuple[Name, ...] = ()
    omitted: tuple[Node, ...] = ()
    response: str = "y"
    error: str = "epsilon"
    intercept: bool = True
    has_blocks: bool = False

    @staticmethod
    def usual(predictors: int | None, *, intercept: bool = True) -> Model:
        """y = β₀ + β₁x + ε, with x₁, x₂, … for more predictors."""
        if predictors is None:
            return Model(intercept=intercept)
        labels = [()] if predictors == 1 else [(str(j + 1),) for j in range(predictors)]
        regressors = (ONE, *(named(Name("x", (), ("i", *label))) for label in labels))
        coefficients = tuple(Name("beta", (), (str(j),)) for j in range(predictors + 1))
        return Model(regressors[not intercept :], coefficients[not intercept :], intercept=intercept)

    @property
    def predictors(self) -> int | None:
        return None if self.regressors is None else len(self.regressors) - self.intercept

    @property
    def dummies(self) -> set[str]:
        """The letters d and D, where they are regressors."""
        return {name.stem for each in (*(self.regressors or ()), *self.omitted) for name in each.names} & {*"dD"}

    @property
    def mean(self) -> Node:
        """Of the response, for a model whose regressors are listed."""
        fitted = [node("*", named(b), x) for b, x in zip(self.coefficients, self.regressors or (), strict=False)]
        return joined("+", *fitted, *self.omitted)


@dataclass(frozen=True)
class Environment:
    """The declarations in force.

    Attributes:
        conventions: Whether notation that could be read in two ways has its documented meaning. So it is for a bare
            claim, and for work with no prose.
        settled: The answer to each question of notation that the text has settled, such as what p counts.
        predictors: How many the text as a whole seems to have, if no model is declared.
        variance: Of each error, or their covariance matrix, if it is not σ².
        mean: Of the response, if it has a law such as Bernoulli's in place of a linear model.
        family: What words or a law have said of the response, if it is not that it is normal.
        replicates: The letter that words give to the size of every group.
        layout: The observations in groups that the text has named, and the sums over them.
        loss: What the estimates minimise, if it is not the sum of squared errors.
        always: Premises that the whole text rests on, which no heading ends.
        stationary: Derivatives of a loss that have been set to zero.
        values: Quantities in figures: by = if they were given, and by ≈ if they were worked out.
        doubtful: Formulas that may have been meant as premises. A counterexample has to meet them too.
        doubts: `fit` or `errors`, where the text may have changed that part of the model in a way that was not read.
        unclear: Names that the text gives a meaning that was not read.
        other_meanings: Usual names that words have given another meaning, so that nothing with them is decided.
        properties: Of names that were called symmetric, independent, constant or the like.
        open: `intercept`, `variance`, `loss` or `model`, where it is not clear whether what was said of it still
            holds; `hats`, where a coefficient may stand for its estimate; and `equations`, where it may do so in an
            equation that has no error in it; `e`, where that letter may be the error.
            `section` is there from the first heading on.
        has_model: Whether a formula with an error term has declared the model.
        point: The value of x that a sentence is about.
        has_prose: Whether there are words, which may have introduced a name that no formula defines.
    """

    conventions: bool = True
    settled: Mapping[str, str] = field(default_factory=dict)
    predictors: int | None = None
    model: Model | None = None
    variance: Node | None = None
    mean: Node | None = None
    error_mean: Node | None = None
    family: Literal["", "not normal", "binary or counts"] = ""
    replicates: str = ""
    layout: tuple[Node, ...] = ()
    normal: bool = False
    loss: Node | None = None
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    premises: tuple[Link, ...] = ()
    always: tuple[Link, ...] = ()
    stationary: tuple[Node, ...] = ()
    values: tuple[Link, ...] = ()
    doubtful: tuple[Link, ...] = ()
    doubts: frozenset[str] = frozenset()
    unclear: frozenset[str] = frozenset()
    other_meanings: frozenset[str] = frozenset()
    properties: frozenset[tuple[str, str]] = frozenset()
    point: Node | None = None
    open: frozenset[str] = frozenset()
    has_model: bool = False
    has_prose: bool = False
    passage: int = 0

    @property
    def columns(self) -> list[Link]:
        """The values that are whole columns of data."""
        return [
            each
            for each in self.values
            if each.left.kind == "name" and each.right.kind == "()" and each.right.text == ""
        ]

    def settling(self, **answers: str) -> Environment:
        return replace(self, settled={**self.settled, **answers})

    def adding(self, **items: Iterable[Any]) -> Environment:
        """With more in some of its collections."""
        merged = {
            name: type(getattr(self, name))(dict.fromkeys([*getattr(self, name), *more]))
            for name, more in items.items()
        }
        return replace(self, **merged)

    def defining(self, definition: Definition) -> Environment:
        """With a new meaning for a name. What was assumed of its old meaning lapses."""
        made = replace(definition, earlier=self.definitions, passage=self.passage)
        keys = {spelling(definition.name)}
        is_apart = any(
            name != definition.name and usual(name) == usual(definition.name) for name in definition.body.names
        )
        if usual(definition.name).startswith(OF_THE_FIT) and not is_apart:
            keys.add(usual(definition.name))
        return replace(
            self,
            definitions={**self.definitions, **dict.fromkeys(keys, made)},
            premises=tuple(each for each in self.premises if keys.isdisjoint(map(spelling, each.names))),
            values=tuple(each for each in self.values if keys.isdisjoint(map(spelling, each.names))),
            unclear=self.unclear - {spelling(letter(definition.name))},
            other_meanings=self.other_meanings - {usual(definition.name)},
        )

    def seen_by(self, definition: Definition) -> Mapping[str, Definition]:
        """The definitions that the body of one may use."""
        later = {key: each for key, each in self.definitions.items() if each.is_new and each is not definition}
        return {**later, **(definition.earlier or {})}

    def without_earlier_sections(self) -> Environment:
        """With only what has been declared since the last heading."""
        if "section" not in self.open:
            return self
        return replace(
            self,
            definitions={key: each for key, each in self.definitions.items() if each.passage == self.passage},
            model=None if "model" in self.open else self.model,
            loss=None if "loss" in self.open else self.loss,
            variance=None if "variance" in self.open else self.variance,
            stationary=(),
            doubtful=(),
        ).settling(topic="")

    def forgetting(self, name: Name) -> Environment:
        old = self.definition(name)
        return replace(self, definitions={key: each for key, each in self.definitions.items() if each is not old})

    def definition(self, name: Name) -> Definition | None:
        return defined(self.definitions, name)

    def unfolded(self, nodes: Iterable[Node]) -> Iterator[Node]:
        """The nodes of some trees, with those of the text's own definitions in place of the names that have one."""
        pending, seen = [(each, self.definitions) for each in nodes], set[int]()
        while pending:
            tree, definitions = pending.pop()
            found = defined(definitions, tree.name) if tree.kind in ("name", "apply") else None
            if not found or tree.parts:
                yield replace(tree, name=Name("")) if found else tree
            if found and id(found) not in seen:
                seen.add(id(found))
                pending.append((found.body, self.seen_by(found)))
            pending += [(part, definitions) for part in (tree.parts[:1] if tree.kind == "Σ" else tree.parts)]


OF_THE_FIT = ("beta_hat", "y_hat")  # a text that defines one of these has changed the residuals too


def defined(definitions: Mapping[str, Definition], name: Name) -> Definition | None:
    """The definition of a name, whether or not either has an index."""
    spelt = spelling(name)
    stem = spelt.rstrip("#").rstrip("_")
    keys = (spelt, usual(name), stem, f"{spelt}_#", f"{spelt}#")
    return next((definitions[key] for key in keys if key in definitions), None)
