"""A model in the kernel's terms: its design matrix, its coefficients and their estimates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from derivations.kernel import (
    ROW,
    Context,
    Index,
    Named,
    Relation,
    Symbol,
    Term,
    above,
    as_term,
    beside,
    count,
    entry,
    eq,
    identity,
    inverse,
    invertible,
    matrix,
    mean,
    n,
    named,
    ones,
    stack,
    symbol,
    total,
    unit,
    vector,
)
from derivations.kernel.matrices import Partition, Zeros
from derivations.kernel.terms import ONE, ZERO, Add
from derivations.messages import Unreadable

PREDICTORS = count("p")
MAX_COEFFICIENTS = 5  # of a model whose regressors are listed


def _determinant(rows: Sequence[Sequence[Term]]) -> Term:
    if len(rows) == 1:
        return rows[0][0]
    minors = [
        row[0] * _determinant([other[1:] for other in (*rows[:at], *rows[at + 1 :])]) for at, row in enumerate(rows)
    ]
    return Add(tuple(-minor if at % 2 else minor for at, minor in enumerate(minors)))


def _cramer(system: Sequence[Sequence[Term]], sides: Sequence[Term]) -> tuple[list[Term], Term]:
    """The solution of a linear system, and the determinant that it divides by."""
    below = _determinant(system)
    replaced = [
        [[*row[:j], side, *row[j + 1 :]] for row, side in zip(system, sides, strict=True)] for j in range(len(sides))
    ]
    return [_determinant(each) / below for each in replaced], below


def _free_of(terms: Sequence[Term], parameters: Sequence[Term]) -> list[Term]:
    """Second derivatives multiplied out, if the loss is quadratic."""
    found = [Context().normal_form(term) for term in terms]
    if any(parameter in term.walk() for term in found for parameter in parameters):
        raise Unreadable("no_closed_form")
    return found


class Listed:
    """A model with a list of regressors. Its estimates are quotients of sums."""

    def __init__(self, response: Term, regressors: Sequence[Term], names: Sequence[str], first: int) -> None:
        """`first` is the number of the first coefficient: 0 with an intercept, and otherwise 1."""
        if len(regressors) > MAX_COEFFICIENTS:
            raise Unreadable("too_many_coefficients", limit=MAX_COEFFICIENTS)
        self.response, self.regressors, self.first = response, list(regressors), first
        self.coefficients = [symbol(name) for name in names]
        self.size: Term = as_term(len(regressors))
        self.predictors: Term = as_term(len(regressors) - (not first))
        self.loss: Callable[[], Term] | None = None

    @cached_property
    def X(self) -> Term:
        columns = [ones if each == ONE else stack(each) for each in self.regressors]
        return named("X", beside(*columns) if columns[1:] else columns[0])

    @cached_property
    def beta(self) -> Term:
        return _vector("beta", self.coefficients)

    @property
    def design_needs(self) -> list[Relation]:
        return []

    @cached_property
    def _solution(self) -> tuple[list[Term], list[Relation]]:
        y, columns = self.response, self.regressors
        if self.loss:
            loss, origin = self.loss(), dict.fromkeys(self.coefficients, ZERO)
            slopes = [loss.diff(b) for b in self.coefficients]
            system = [_free_of([slope.diff(b) for b in self.coefficients], self.coefficients) for slope in slopes]
            return _cramer(system, [-slope.subs(origin) for slope in slopes])[0], []
        if self.first or len(columns) == 1:
            found, below = _cramer(
                [[total(a**2 if a == b else a * b) for b in columns] for a in columns], [total(a * y) for a in columns]
            )
            return found, [below > 0]
        centred, y_bar = [each - mean(each) for each in columns[1:]], mean(y)
        system = [[total(a**2 if a == b else a * b) for b in centred] for a in centred]
        if len(centred) == 1 and isinstance(columns[1], Symbol):
            system = [[named("SS_XX" if columns[1].name == "x" else f"SS_{columns[1].name}", system[0][0])]]
        slopes, below = _cramer(system, [total(a * (y - y_bar)) for a in centred])
        intercept = Add((y_bar, *(-(b * mean(each)) for b, each in zip(slopes, columns[1:], strict=True))))
        return [intercept, *slopes], [(below if len(centred) == 1 else named("det", below, text="det S")) > 0]

    @property
    def fit_needs(self) -> list[Relation]:
        return self._solution[1]

    def coefficient(self, position: Index | int) -> Term:
        return self.coefficients[self._place(position)]

    def estimate(self, position: Index | int) -> Term:
        place = self._place(position)
        return named(f"{self.coefficients[place].name}_hat", self._solution[0][place])

    def regressor(self, position: Index | int) -> Term:
        return self.regressors[self._place(position)]

    @cached_property
    def estimates(self) -> Term:
        return _vector("beta_hat", [self.estimate(j) for j in self.positions])

    @property
    def positions(self) -> range:
        return range(self.first, self.first + len(self.regressors))

    def _place(self, position: Index | int) -> int:
        if not isinstance(position, int) or position not in self.positions:
            raise Unreadable("no_such_coefficient", position=getattr(position, "name", position))
        return position - self.first


def _vector(name: str, entries: Sequence[Term]) -> Term:
    return Named(name, above(*entries)) if entries[1:] else entries[0]


class General:
    """A model with any number of predictors. Its estimates are entries of (X′X)⁻¹X′y."""

    def __init__(self, response: Term, first: int, predictors: int | None = None) -> None:
        self.response, self.first = response, first
        self.predictors: Term = PREDICTORS if predictors is None else as_term(predictors)
        self.size: Term = PREDICTORS if first else PREDICTORS + 1
        self.size = self.size if predictors is None else as_term(predictors + 1 - first)

        def design(random: object, height: int, width: int) -> list[list[int]]:
            return [[1 if j < 1 - first else random.randint(-1, 3) for j in range(width)] for _ in range(height)]  # type: ignore[attr-defined]

        self.X: Term = matrix("X", n, self.size, sample=design)
        self.beta = vector("beta", self.size)
        self.loss: Callable[[], Term] | None = None
        self.design_needs = [] if first else [eq(self.X * unit(self.size, 0), ones)]

    @property
    def fit_needs(self) -> list[Relation]:
        return [] if self.loss else [invertible(self.X.T * self.X)]

    @cached_property
    def estimates(self) -> Term:
        if not self.loss:
            return named("beta_hat", inverse(self.X.T * self.X) * self.X.T * stack(self.response))
        slope = self.loss().diff(self.beta)
        (curvature,) = _free_of([slope.diff(self.beta)], [self.beta])
        return named("beta_hat", -(inverse(curvature) * slope.subs({self.beta: 0 * self.beta})))

    def place(self, position: Index | int) -> Index | int:
        if isinstance(position, int) and position < self.first:
            raise Unreadable("no_such_coefficient", position=position)
        return position - self.first if isinstance(position, int) else position

    def _label(self, position: Index | int) -> str:
        return str(position) if isinstance(position, int) else ""

    def coefficient(self, position: Index | int) -> Term:
        return named(f"beta{self._label(position)}", entry(self.beta, self.place(position)))

    def estimate(self, position: Index | int) -> Term:
        return named(f"beta{self._label(position)}_hat", entry(self.estimates, self.place(position)))

    def regressor(self, position: Index | int) -> Term:
        return named(f"x{self._label(position)}", entry(self.X, ROW, self.place(position)))


class Partitioned(General):
    """A model whose X is [X₁ X₂], each with any number of columns. The intercept is in X₁."""

    def __init__(self, response: Term) -> None:
        super().__init__(response, 0)
        self.widths = count("p1"), count("p2")
        self.size = Partition(self.widths)
        self.predictors = self.size - 1
        self.X = replace(self.X, sides=(n, self.size))  # type: ignore[call-arg]
        self.beta = vector("beta", self.size)
        self.design_needs = [eq(self.regressor(1) * unit(self.widths[0], 0), ones)]

    def _selection(self, position: Index | int) -> Term:
        """The columns of the identity that pick a block out."""
        if position not in (1, 2):
            raise Unreadable("no_such_coefficient", position=getattr(position, "name", position))
        own = self.widths[position == 2]
        return above(*(identity(own) if each == own else Zeros((each, own)) for each in self.widths))

    def coefficient(self, position: Index | int) -> Term:
        return named(f"beta{position}", self._selection(position).T * self.beta)

    def estimate(self, position: Index | int) -> Term:
        return named(f"beta{position}_hat", self._selection(position).T * self.estimates)

    def regressor(self, position: Index | int) -> Term:
        return named(f"X{position}", self.X * self._selection(position))
