"""Quantiles of t, χ² and F with given degrees of freedom, as intervals that are certain to hold them."""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias

from flint import arb

from .errors import OutOfReach
from .functions import Primitive

Degrees: TypeAlias = tuple[int, ...]
HALVINGS = 70
MAX_DEGREES = 100_000


def _chi_squared(degrees: Degrees, x: arb) -> arb:
    return (x / 2).gamma_lower(arb(degrees[0]) / 2, regularized=1)


def _snedecor(degrees: Degrees, x: arb) -> arb:
    top, bottom = degrees
    return (top * x / (top * x + bottom)).beta_lower(arb(top) / 2, arb(bottom) / 2, regularized=1)


def _inverse(distribution: Callable[[arb], arb], level: arb) -> arb:
    """By bisection over the positive numbers. A point that cannot be placed on either side ends it."""
    low, high = arb(0), arb(1)
    for _ in range(HALVINGS):
        if distribution(high) > level:
            break
        high *= 2
    else:
        raise OutOfReach("This quantile is too far into the tail.")
    for _ in range(HALVINGS):
        middle = ((low + high) / 2).mid()
        if (below := distribution(middle)) < level:
            low = middle
        elif below > level:
            high = middle
        else:
            break
    return low.union(high)


def _student(degrees: Degrees, level: arb) -> arb:
    size = _inverse(partial(_snedecor, (1, *degrees)), abs(2 * level - 1)).nonnegative_part().sqrt()
    return size if level > 0.5 else -size


@cache
def quantile(law: str, *degrees: int) -> Primitive:
    """The function from a probability to the value that `t`, `chi2` or `F` is below with that probability."""
    if not all(0 < each <= MAX_DEGREES for each in degrees):
        raise OutOfReach(f"A quantile needs from 1 to {MAX_DEGREES} degrees of freedom.")
    distribution = partial(_chi_squared if law == "chi2" else _snedecor, degrees)
    return Primitive(
        name=f"{law}_quantile_{'_'.join(map(str, degrees))}",
        code="",
        enclose=partial(_student, degrees) if law == "t" else partial(_inverse, distribution),
        domain=lambda level: [level > 0, level < 1],
    )
