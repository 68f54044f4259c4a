"""A model's rows in data that come a part at a time. Each part goes through the code that data in memory do."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar, cast

from numeric.formula.contrasts import Contrasts
from numeric.formula.design import Design, make_design
from numeric.formula.evaluation import new_scope
from numeric.formula.scope import Unlearnt, columns_read
from numeric.formula.syntax import Expression
from numeric.formula.terms import Formula
from numeric.rows.blocks import Block
from numeric.rows.cases import Cases, Omitted, complete_cases
from numeric.rows.census import Census
from numeric.rows.frames import DifferentRows, Frame
from numeric.rows.sampling import Sample
from numeric.tables.parts import DataChanged, Parts
from numeric.tables.tables import Table, own_table

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Recipe:
    """How a part becomes rows of a model: all that a worker is sent. A row must also have the `required` variables."""

    formula: Formula
    weights: Expression | None
    required: tuple[Expression, ...]
    state: Mapping[str, Any]

    def cases(self, table: Table) -> Cases:
        scope = new_scope(table, self.state, whole=False)
        return complete_cases(self.formula, scope, self.weights, self.required)

    def columns(self, names: tuple[str, ...]) -> list[str]:
        """Those of the data's columns that it reads."""
        return columns_read([*self.formula.needed, *self.required, *filter(None, [self.weights])], names)

    def survey(self, parts: Parts) -> tuple["Recipe", Census, Sample]:
        """Go over the data until the transforms know all they need; the last pass counts the rows and levels."""
        match parts.fold(self.columns(parts.names), self._survey_part, _merge_surveys):
            case (census, sample):
                return self, census, sample
            case learnt:
                return replace(self, state={**self.state, **learnt}).survey(parts)

    def _survey_part(self, table: Table) -> Any:
        if not table.length:
            return Census(0, Omitted(), {}, {}, {}), Sample.of(table.frame(table.names), None)
        try:
            cases = self.cases(table)
        except Unlearnt as unlearnt:
            return unlearnt.summaries
        return Census.of(cases), Sample.of(table.frame(table.names), cases.used)


@dataclass(frozen=True, eq=False)
class Stream:
    """Rows that are read again for each reduction. Only a bounded sample of them is kept."""

    design: Design
    parts: Parts
    recipe: Recipe
    count: int
    omitted: Omitted
    kept: Sample

    @classmethod
    def of(cls, formula: Formula, parts: Parts, weights: Expression | None) -> "Stream":
        columns_read(formula.removed, parts.names)
        recipe, census, sample = Recipe(formula, weights, (), {}).survey(parts)
        design = census.settle(formula, recipe.state, _nowhere)
        return cls(design, parts, recipe, census.count, census.omitted, sample)

    @property
    def weighted(self) -> bool:
        return self.recipe.weights is not None or self.design.paired

    def reduce(self, work: Callable[[Block], T], merge: Callable[[T, T], T]) -> T:
        on_part = partial(_reduce_part, self.design, self.recipe, work, merge)
        count, result = self.parts.fold(self.recipe.columns(self.parts.names), on_part, partial(_merge_counted, merge))
        if count != self.count or result is None:
            raise DataChanged(
                f"The data had {self.count:,} usable rows, and now have {count:,}. They are read again for each "
                "pass, so they must stay the same: save or persist them first."
            )
        return cast(T, result)

    @property
    def table(self) -> Table:
        """The rows that were kept."""
        return own_table(self.kept.rows)

    def unchanged(self) -> AbstractContextManager[None]:
        """Each pass checks the parts for itself."""
        return nullcontext()

    def sample(self, size: int) -> Frame:
        table = self.table
        frame = Frame.of(self.design, table, self.recipe.cases(table))
        return replace(frame, weighting=self.recipe.weights).sample(size)

    def refit(self, formula: Formula) -> "Stream":
        return Stream.of(formula, self.parts, self.recipe.weights)

    def with_formula(self, formula: Formula, contrasts: Contrasts) -> "Stream":
        recipe, shapes = replace(self.recipe, formula=formula, required=self._deciding(formula)), self.design.shapes
        if set(formula.predictors) <= set(shapes) and set(recipe.columns(self.parts.names)) <= set(self.kept.rows):
            return replace(self, design=make_design(formula, shapes, recipe.state, contrasts=contrasts), recipe=recipe)
        recipe, census, sample = recipe.survey(self.parts)
        if census.count != self.count:
            raise DifferentRows.lacking([name for name in census.omitted.by_column if name not in self.kept.rows], "")
        design = census.settle(formula, recipe.state, _nowhere, self.design, contrasts)
        return replace(self, design=design, recipe=recipe, kept=sample)

    def same_as(self, other: object) -> bool:
        if not isinstance(other, Stream) or (self.parts, self.recipe.weights) != (other.parts, other.recipe.weights):
            return False
        if self.design.formula.response != other.design.formula.response:
            return False
        if not self.omitted.missing:
            return self.count == other.count
        required = (*self.recipe.required, *other._deciding(self.design.formula))
        both = replace(self.recipe, required=required, state={**other.recipe.state, **self.recipe.state})
        return self.count == other.count == both.survey(self.parts)[1].count

    def _deciding(self, formula: Formula) -> tuple[Expression, ...]:
        """The variables whose missing values decide these rows, besides those that another formula needs anyway."""
        lost = self.omitted.by_column
        trees = dict.fromkeys((*self.recipe.formula.needed, *self.recipe.required))
        deciding = (tree for tree in trees if any(name in lost for name in (tree.label, *tree.names)))
        return tuple(tree for tree in deciding if tree not in formula.needed)


def _reduce_part(
    design: Design, recipe: Recipe, work: Callable[[Block], T], merge: Callable[[T, T], T], table: Table
) -> tuple[int, T | None]:
    if not table.length or not (cases := recipe.cases(table)).count:
        return 0, None
    return cases.count, Frame.of(design, table, cases).reduce(work, merge)


def _merge_counted(
    merge: Callable[[T, T], T], left: tuple[int, T | None], right: tuple[int, T | None]
) -> tuple[int, T | None]:
    if left[1] is None or right[1] is None:
        return left if left[0] else right
    return left[0] + right[0], merge(left[1], right[1])


def _merge_surveys(left: Any, right: Any) -> Any:
    """Each side is a census with a sample, or else the summaries that transforms asked for, which come first."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left | right | {key: left[key].merge(right[key]) for key in left.keys() & right.keys()}
    if isinstance(left, dict) or isinstance(right, dict):
        return left if isinstance(left, dict) else right
    return left[0].merge(right[0]), left[1].merge(right[1])


def _nowhere(variable: str, level: str) -> str:
    return ""
