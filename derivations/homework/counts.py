"""Whether a text's p or k counts the predictors or the coefficients, as its formulas show."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.notation.tree import OVER_AN_INDEX, Link, Name, named, node, number

from .vocabulary import usual


def counted(letter: str, links: Sequence[Link]) -> tuple[set[str], list[str]]:
    """What p or k counts, `predictors` or `coefficients`: by sums' limits and sizes, and by degrees of freedom."""
    count, rows, one = named(letter), named("n"), number(1)
    less, minus_one = node("-", count), node("-", one)
    degrees = dict.fromkeys(
        [(rows, less, minus_one), (rows, minus_one, less), (count, one), (one, count)], "predictors"
    )
    degrees |= dict.fromkeys([(rows, less), (count, minus_one)] if letter == "k" else [], "coefficients")
    squares = [node("^", named(each), number(2)) for each in ("s", Name("sigma", ("hat",)))]
    is_of_cook = any(usual(link.left.name) == "D_#" for link in links)
    cooks = [replace(node("*", count, each), text="beside") for each in (*squares, named("MSE")) if is_of_cook]
    by_sums, by_degrees = set(), []
    for link in links:
        for each in link.walk():
            if each.kind in OVER_AN_INDEX and any(usual(name) in ("beta_#", "beta_hat_#") for name in each.names):
                by_sums |= {"predictors"} if each.parts[2] == count and _from_zero(link) else set()
                by_sums |= {"coefficients"} if each.parts[2] == node("+", count, minus_one) else set()
            elif each.name.stem == "I" and each.name.scripts in ((letter,), (f"{letter}+1",)):
                by_sums.add("coefficients" if each.name.scripts == (letter,) else "predictors")
            elif each.kind == "+" and each.parts in degrees:
                by_degrees.append(degrees[each.parts])
            elif each.kind == "/" and each.parts[1].bare in cooks:
                by_degrees.append("coefficients")
            elif letter == "k" and each.kind == "/" and each.parts[1].bare == count:
                by_degrees.append("predictors")
    return by_sums, by_degrees


def _from_zero(link: Link) -> bool:
    starts = [each.parts[1] for each in link.walk() if each.kind in OVER_AN_INDEX]
    return number(0) in starts or any(usual(name) in ("beta_0", "beta_hat_0") for name in link.names)
