"""A syntax tree as a kernel term, under the declarations in force and one set of choices."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from derivations import kernel, render
from derivations.kernel import ROW, Context, Index, Named, Relation, Symbol, Term, eq, n
from derivations.kernel.entries import positions
from derivations.kernel.functions import sqrt
from derivations.kernel.matrices import Zeros
from derivations.kernel.terms import ONE, SCALAR, ZERO, Add, Apply, Negative, Product, unnamed
from derivations.messages import Message, Unreadable
from derivations.notation.terms import Arithmetic, arguments
from derivations.notation.tree import BLANK, Link, Name, Node, named, number

from . import critical, functions, letters, names, statistics, sums
from .readings import Choices
from .scope import Position, Scope
from .settings import Setting, is_exponential
from .vocabulary import is_a_word, is_index, spelling
from .world import World, rewritten


class Elaborator(Arithmetic):
    """Reads the formulas of one statement.

    Attributes:
        needs: What must hold for the usual names that were met to exist.
        free: The letters that were met and have no meaning.
        uses: `fit` and `errors`, if the estimates or the errors' law were needed.
        cautions: Reasons why a counterexample would not show the formula to be wrong.
        needs_meanings: Whether a moment or a derivative is being read, which a name of unknown meaning would spoil.
        moments: For each mean or covariance that was met, whether anything in it is random.
        estimates: `free` where they are varied, `estimated` where the coefficients stand for them, or `apart`.
    """

    def __init__(self, setting: Setting, choices: Choices, estimates: str = "apart") -> None:
        self.setting, self.environment, self.choices = setting, setting.environment, choices
        self.estimates = estimates
        self.scope = Scope(setting, self.environment.definitions)
        self.needs: list[Relation] = []
        self.free: set[Name] = set()
        self.uses: set[str] = set()
        self.cautions: list[Message] = []
        self.notes: list[Message] = []
        self.asked = Counter[str]()
        self.needs_meanings = False
        self.moments: list[bool] = []
        self.world = World(self)

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    def understood(self, tree: Node) -> Term:
        """A formula whose every name has a meaning, or is a plain letter, so that we know what it depends on."""
        outer, self.needs_meanings = self.needs_meanings, True
        try:
            return self(tree)
        finally:
            self.needs_meanings = outer

    def declared(self, tree: Node) -> Term:
        """A formula that stands apart from the one being read, such as a part of the model."""
        groups = self.world.groups
        rows = (
            dict(zip("ijk", groups.as_written, strict=False)) if groups else dict.fromkeys(sums.free_indices(tree), ROW)
        )
        with self.within(Scope(Setting([tree], self.environment), self.environment.definitions, rows)):
            return self(tree)

    def usual(self, key: str, *scripts: str) -> Term:
        """A usual name, whatever the text has made of it."""
        with self.within(Scope(None, self.environment.definitions)):
            return self(named(Name(key, (), scripts)))

    def relation(self, link: Link) -> Relation:
        operator = "=" if link.relation in (":=", "=:", "≈") else link.relation
        if link.problem or operator not in ("=", "!=", "<", "<=", ">", ">="):
            raise Unreadable(link.problem or Message("relation", sign=link.relation))
        sides = [self.side(link.left), self.side(link.right)]
        size = next((rows for rows, columns in (each.shape for each in sides) if rows and rows == columns), None)
        if size and operator in ("<=", ">="):
            self.notes.append(Message("semidefinite"))
            along = Symbol("direction", sides=(size, None), latex="v", text="v")
            sides = [each if each == ZERO else along.T * each * along for each in sides]
        return Relation(sides[0], operator, sides[1])  # type: ignore[arg-type]

    def premise(self, link: Link) -> Relation:
        with self.within(Scope(Setting([link.left, link.right], self.environment), self.environment.definitions)):
            return self.relation(link)

    def side(self, tree: Node) -> Term:
        if tree == number(1) and self.scope.matrices and self.shape_of("1", ("number", "ones")) == "ones":
            return kernel.ones
        return self(tree)

    def shape_of(self, what: str, options: tuple[str, ...]) -> str:
        """The shape of something that may have another each time that it is written, such as I."""
        self.asked[what] += 1
        return self.choices.shape(f"{what} {self.asked[what]}", options)

    def product(self, factors: tuple[Node, ...]) -> Term:
        terms = [self(each) for each in factors]
        for at, each in enumerate(factors):
            if each == number(1) and self._is_a_column_of_ones(terms[:at][-1:], terms[at + 1 : at + 2]):
                terms[at] = kernel.ones
        if factors[-2].calls("sum") and factors[-1].kind == "()" and terms[-1].free and not self.scope.row:
            raise Unreadable("reach_of_sum")
        is_applied = factors[0].kind == "name" and factors[1].kind == "()" and _may_be_an_argument(factors[1])
        if is_applied and self.environment.has_prose and self.scope.setting:  # μ(1) may be a function's value
            self.cautions.append(Message("unclear_name", name=str(factors[0].name)))
        return Product(tuple(terms))

    def _is_a_column_of_ones(self, before: list[Term], after: list[Term]) -> bool:
        """Whether the 1 between some factors is that of H1, 11′ or x̄1."""
        if after == [kernel.ones.T] or any(each.shape[1] == n for each in before):
            return True
        return self.scope.matrices and any(map(_is_a_mean, before)) and self.shape_of("1", ("ones", "number")) == "ones"

    def power(self, base: Node, exponent: Node) -> Term:
        if is_exponential(Node("^", (base, exponent))) and "e" not in self.scope.definitions:
            return kernel.exp(self(exponent))
        may_be_of_squares = base.calls("sum") and base.parts[0].kind == "+" and exponent == number(2)
        if may_be_of_squares and self.choices.meaning("squared_sum", ("whole", "terms")) == "terms":
            return self(base.with_part(0, Node("^", (base.parts[0], exponent))))
        is_variance = base == named("S") and exponent == number(2) and "S" not in self.scope.definitions
        if exponent == number(2) and _is_bold(base) and (vector := self(base)).shape[0] and not vector.shape[1]:
            return kernel.squared_length(vector)
        return super().power(named("s") if is_variance and not self.scope.matrices else base, exponent)

    def added(self, terms: tuple[Term, ...]) -> Term:
        """A mean beside a column is taken from each of its rows. Among sentences, the 1 of 1 − H is the identity."""
        side = next((rows for rows, columns in (term.shape for term in terms) if rows and rows == columns), None)
        if side and self.environment.has_prose:
            terms = tuple(kernel.identity(side) if term == ONE else term for term in terms)
        if any(term.shape == (n, None) for term in terms):
            terms = tuple(term * kernel.ones if _is_a_mean(term) else term for term in terms)
        return super().added(terms)

    def __call__(self, node: Node) -> Term:
        if node.kind == "*" and node.text != "beside" and len(node.parts) == 2 and all(map(_is_bold, node.parts)):
            first, second = map(self, node.parts)
            is_a_dot_product = first.shape == second.shape and not first.shape[1]
            return (first.T if is_a_dot_product and first.shape[0] else first) * second
        return super().__call__(node)

    def other(self, node: Node) -> Term:
        match node.kind:
            case "name":
                return names.meaning(self, node.name)
            case "apply":
                return functions.applied(self, node)
            case "call" if node.text in ("sum", "prod", "mean"):
                (body,) = arguments(node, 1)
                found = sums.over_an_index(
                    self, Node("Π" if node.text == "prod" else "Σ", (body, BLANK, BLANK)), whole=True
                )
                return found / n if node.text == "mean" else found
            case "call":
                return functions.called(self, node)
            case "Σ" | "Π" | "list":
                return sums.over_an_index(self, node)
            case "'":
                return self.transposed(node.parts[0])
            case "entry":
                with self.within(replace(self.scope, row=None)):
                    whole = self(node.parts[0])
                return self.entry(whole, [self.position(each) for each in node.name.scripts], node.name.scripts)
            case "matrix" | "()":
                return self._along_the_data(self.matrix(node))
            case "random":
                return statistics.declared_variable(self, node)
            case "quantile":
                return critical.value(self, node)
            case "diff":
                return self.derivative(node)
            case "at" if all(
                self.world.is_estimate(each.parts[-1] if each.kind == "=" else each) for each in node.parts[1:]
            ):
                return self.world.at_estimates(self(node.parts[0]))
            case "at" if len(node.parts) == 2 and node.parts[1].parts[:1] == (named("x"),):
                return self.world.at_point(Context().normal_form(self(node.parts[0])), self(node.parts[1].parts[1]))
            case "at" if all(each.kind == "=" for each in node.parts[1:]):
                values = {self(each.parts[0]): self(each.parts[1]) for each in node.parts[1:]}
                if all(isinstance(each, Symbol) and not each.indices for each in values):
                    return self(node.parts[0]).subs(values)
        raise Unreadable("dots" if node.kind == "dots" else "misplaced")

    def transposed(self, tree: Node) -> Term:
        if tree in (number(1), number(11)):
            return kernel.ones.T if tree == number(1) else kernel.ones * kernel.ones.T
        if tree == named("p") and self.setting.counts_predictors and "p" not in self.scope.definitions:
            return Named("p′", self.world.regression.size)
        term = self(tree)
        if term.shape == SCALAR and tree.name.scripts:  # the prime is a label, as in β₀′
            raise Unreadable("unknown_name", name=f"{tree.name}′")
        return term.T

    def position(self, script: str) -> Position:
        """The row or the predictor that a subscript stands for."""
        letter = script.strip("()")
        if letter in self.scope.bound:
            return self.scope.bound[letter]
        if letter.isdigit():
            return int(letter)
        if not is_index(letter):
            raise Unreadable("unexpected", sign=f"_{script}")
        if self.setting.predictor_letters - self.scope.bound.keys() == {letter}:
            self.notes.append(Message("first_predictor", index=letter))
            return 1
        return self.index(letter)

    def index(self, letter: str) -> Index:
        if self.world.groups:
            own = self.world.groups.letters["ij".index(letter)] if self.scope.setting is None else letter
            return self.world.groups.index(own)
        first = self.world.predictor_index() if self.scope.setting and letter in self.setting.predictor_letters else ROW
        return first if letter == first.name else Index(letter, first.size, original=first)

    def entry(self, whole: Term, subscripts: list[Position], scripts: tuple[str, ...] = ()) -> Term:
        """An entry of a vector or a matrix. Rows are numbered from 1, and coefficients as the model numbers them."""
        sides = [side for side in whole.shape if side]
        if len(sides) != len(subscripts):
            raise kernel.IllFormed(f"{whole} does not have {len(subscripts)} subscripts.")
        first = self.world.regression.first
        places = [
            each - (1 if side == n or any(map(str.isdigit, scripts)) else first) if isinstance(each, int) else each
            for each, side in zip(subscripts, sides, strict=True)
        ]
        return kernel.entry(whole if whole.shape[0] else whole.T, *places)

    def matrix(self, node: Node) -> Term:
        if node.kind == "()":  # a list in a row is as often meant for a column
            row = self._row(node)
            return row.T if self.shape_of("list", ("row", "column")) == "column" else row
        if len(node.parts) == 1 and node.parts[0].kind == "list":  # rows 1 to n
            (rows,) = node.parts
            return _beside([self(rows.with_part(0, cell)).T for cell in rows.parts[0].parts])
        rows_ = [self._row(row) for row in node.parts]
        if width := next((each.shape for each in rows_ if each.shape[0]), None):  # a 0 below a block is a block
            rows_ = [self._zeros(width[1]) if each == ZERO else each for each in rows_]
        return kernel.above(*rows_) if rows_[1:] else rows_[0]

    def _zeros(self, width: Term | None) -> Term:
        return Zeros((letters.side(self, self.shape_of("0", ("k", "n", "q"))), width))

    def _along_the_data(self, written: Term) -> Term:
        """A side of a matrix that is written out may be that of the data given, if it is as long."""
        lengths, found = {len(each.right.parts) for each in self.environment.columns}, written
        for side, is_height in zip(written.shape, (True, False), strict=True):
            places = positions(side)
            if len(places) in lengths and self.shape_of("side", ("listed", "n")) == "n":
                rows = Add(tuple(kernel.unit(n, at) * kernel.unit(place).T for at, place in enumerate(places)))
                found = rows * found if is_height else found * rows.T
                self.needs.append(eq(n, len(places)))
        return written if found is written else Named("written", found, render.latex(written), render.text(written))

    def _row(self, row: Node) -> Term:
        if row.kind != "()" or (len(row.parts) > 1 and any(cell.kind in ("list", "=", "given") for cell in row.parts)):
            raise Unreadable("dots" if any(cell.kind == "list" for cell in row.walk()) else "misplaced")
        return _beside([self(cell) for cell in row.parts])

    def derivative(self, node: Node) -> Term:
        body, *variables = node.parts
        known = set(self.free)
        is_unknown = all(name in variables[0].names or not (name.accents or is_a_word(name)) for name in body.names)
        term = (
            self(body)
            if is_unknown and not any(map(self.environment.definition, body.names))
            else self.understood(body)
        )
        if body.bare.kind == "name" and body.bare.name in self.free - known and body.bare not in variables:
            raise Unreadable("unknown_name", name=str(body.bare.name))
        if named("beta") in variables and not any(
            isinstance(each, Symbol) and "beta" in each.name for each in term.walk()
        ):
            self.cautions.append(Message("variable", variable="β"))  # a bare ∇ may be by something else
        for variable in variables:
            term = self._by(term, self(variable.parts[0] if variable.kind == "'" else variable))
        is_gradient = len(variables) == 1 and term.shape != SCALAR
        return term.T if is_gradient and self.choices.shape("layout", ("column", "row")) == "row" else term

    def _by(self, term: Term, variable: Term) -> Term:
        target = unnamed(variable)
        if isinstance(target, Apply) and target.function is sqrt and isinstance(target.terms[0], Symbol):
            return term.diff(target.terms[0]) * 2 * variable  # by σ, which is the root of σ²
        if isinstance(target, Symbol) and target.kind == "count":
            raise Unreadable("by_a_count", variable=str(variable))
        if isinstance(target, Symbol) or self.world.is_coefficient(variable):
            return term.diff(target)
        # A quantity that the text has named is varied as if it were free, as in the chain rule.
        stand_in = Symbol("varied quantity", tuple(variable.free), variable.shape)
        freed = rewritten(term, lambda part: stand_in if part == variable else None)
        if freed == term:
            raise Unreadable("variable", variable=str(variable))
        return freed.diff(stand_in).subs({stand_in: variable})

    def once(self, key: tuple[object, ...], make: Callable[[], Term]) -> Term:
        """A usual name is read once in each statement."""
        key = (*key, self.estimates)
        if key not in self.world.known:
            self.world.known[key] = make()
        return self.world.known[key]

    def key(self, name: Name) -> str:
        return spelling(name, self.scope.bound)


def _is_bold(tree: Node) -> bool:
    return any(name.bold for name in tree.names)


def _may_be_an_argument(bracket: Node) -> bool:
    return len(bracket.parts) > 1 or bracket.bare.kind in ("number", "name")


def _is_a_mean(term: Term) -> bool:
    inner = term.body if isinstance(term, Negative) else term
    return isinstance(inner, Named) and inner.name.endswith("_bar") and inner.shape == SCALAR


def _beside(cells: list[Term]) -> Term:
    return kernel.beside(*cells) if cells[1:] else cells[0]
