"""Letters that nothing defines: any number, column, vector or matrix."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import kernel
from derivations.kernel import ROW, Index, Named, Relation, Symbol, Term, column, count, n, sqrt, symbol
from derivations.kernel.terms import ZERO
from derivations.messages import Message, Unreadable
from derivations.notation.spellings import function_named
from derivations.notation.tree import Name, named

from .vocabulary import is_a_word, is_index, is_of_a_submodel, spelling, usual
from .world import label, moved

if TYPE_CHECKING:
    from .elaboration import Elaborator

COLUMNS = frozenset("uvwz")
SIDES = ("n", "k", "q")  # of a matrix: the rows, the coefficients, or another count
_SYMMETRIC = frozenset({"V", "Omega", "Sigma", "Lambda"})


def indices(read: Elaborator, name: Name) -> list[str]:
    return [script for script in name.scripts if is_index(script, read.scope.bound)]


def in_row(read: Elaborator, name: Name, value: Term) -> Term:
    """A value that changes from row to row: in the row that the name or its sum says, or else as a vector."""
    scripts = indices(read, name)
    if len(scripts) > 1:
        raise Unreadable("unknown_name", name=str(name))
    if not scripts and read.scope.matrices and (not read.scope.row or name.bold):
        return read.world.vector(value)
    row = read.position(scripts[0]) if scripts else read.scope.row or ROW
    if not isinstance(row, Index) or row.size != n:
        raise Unreadable("unknown_name", name=str(name))
    return moved(value, (ROW,), (row,))


def side(read: Elaborator, which: str) -> Term:
    size = n if which == "n" else read.world.regression.X.shape[1] if which == "k" else count("q")
    if size is None:
        raise kernel.IllFormed("The model has only one coefficient.")
    return size


def free(read: Elaborator, name: Name) -> Term | None:
    """A letter with as few dimensions as its place allows."""
    scripts = indices(read, name)
    plain = replace(name, scripts=tuple(each for each in name.scripts if each not in scripts))
    is_plain = not (name.accents or is_a_word(name) or name.stem in "yY") or is_of_a_submodel(name)
    if name.stem in (*"Eij", *read.scope.bound) or not (is_plain or _may_be_unknown(read, name)):
        return None
    read.cautions += [] if is_plain else [Message("no_meaning", name=str(name))]
    spelt, positions = label(plain), [read.position(each) for each in scripts]
    if read.setting.table and spelt in ("a", "b", "c", "d"):
        read.needs.append(symbol(spelt) > 0)
        return symbol(spelt)
    has_restrictions = read.setting.matrix_letters or not read.setting.keys.isdisjoint("AC")
    if spelt == "q" and has_restrictions and not (positions or "q" in read.setting.transposed):
        return count("q")  # the rows of a hypothesis's matrix
    read.free.add(plain)
    if is_of_a_submodel(name):
        read.needs.append(symbol(spelt) > 0)
        return symbol(spelt)
    if len(positions) == 2 and not read.world.groups:
        return read.entry(_matrix(read, replace(plain, stem=plain.stem.upper())), positions)
    is_a_row = usual(name) in read.setting.transposed and not read.world.groups
    if is_a_row and len(positions) == 1 and isinstance(positions[0], Index) and positions[0].size == n:
        width = side(read, read.choices.shape(spelt, ("k", "q")))
        return Named(spelt, kernel.matrix(f"{spelt}_rows", n, width).T * kernel.unit(positions[0]))
    if positions:
        rows = tuple(each for each in positions if isinstance(each, Index))
        if any(not each.size.free <= set(rows) for each in rows):  # a member of no group
            return None
        return _positive_root(name, Symbol(spelt, rows) if rows else symbol(f"{spelt}{positions[0]}"))
    if read.scope.matrices and name.stem[0].isupper() and name.stem != "N":
        said = {each for key, each in read.environment.properties if key == "W"}
        is_diagonal = spelt == "W" and ("diagonal" in said or "symmetric" not in said)
        return Named("W", kernel.diagonal(column("w"))) if is_diagonal else _matrix(read, plain)
    is_column = f"{spelling(plain)}_#" in read.setting.keys or name.stem in "yY" or _is_a_usual_column(read, spelt)
    if not read.scope.matrices or (is_column and read.scope.row):
        is_column = is_column and bool(read.scope.row or not read.setting.probability)
        return in_row(read, name, column(spelt)) if is_column else _positive_root(name, symbol(spelt))
    is_vector = (
        is_column
        or name.bold
        or (name.stem in ("x", "beta") and not name.scripts)
        or usual(name) in read.setting.transposed
    )
    which = read.choices.shape(spelt, SIDES if is_vector else ("number", *SIDES))
    if which == "number":
        return _positive_root(name, symbol(spelt))
    return in_row(read, name, column(spelt)) if is_column and which == "n" else kernel.vector(spelt, side(read, which))


def _is_a_usual_column(read: Elaborator, spelt: str) -> bool:
    """Beside xᵢ, a w that is varied is a number, as in J(w, b) = Σ(yᵢ − wxᵢ − b)²."""
    varied = [part for each in read.setting.nodes if each.kind == "diff" for part in each.parts[1:]]
    varied += [part for each in read.environment.definitions.values() for part in each.parameters]
    is_a_number = named(spelt) in varied and "x_#" in read.setting.keys and not read.scope.matrices
    return spelt in COLUMNS and not is_a_number


def _may_be_unknown(read: Elaborator, name: Name) -> bool:
    """Words may have introduced β̃ or TP. What holds whatever it is holds for it, if its place shows its shape."""
    is_summed = read.scope.row is not None and not indices(read, name) and (is_a_word(name) or name.stem in "xXzuvw")
    has_no_shape = is_a_word(name) and (read.scope.matrices or function_named(name.stem))
    return read.environment.has_prose and not (read.needs_meanings or is_summed or has_no_shape)


def _positive_root(name: Name, variable: Symbol) -> Term:
    """A σ with a label is the root of a variance, as σ is."""
    return (
        Named(variable.name, sqrt(replace(variable, name=f"{variable.name}^2"))) if name.stem == "sigma" else variable
    )


def _matrix(read: Elaborator, name: Name) -> Term:
    spelt = label(name)
    properties = {each for key, each in read.environment.properties if key == spelling(name)}
    symmetric = name.stem in _SYMMETRIC or "symmetric" in properties
    shapes: tuple[str, ...] = (
        ("nn", "kk", "qq") if symmetric else ("nn", "kk", "qk", "kn", "nq", "qn", "nk", "kq", "qq")
    )
    if "q" in read.setting.keys and not symmetric:
        shapes = ("qk", *(each for each in shapes if each != "qk"))
    rows, columns = (side(read, which) for which in read.choices.shape(spelt, shapes))
    found = kernel.matrix(spelt, rows, columns, symmetric=symmetric)
    read.needs += [Relation(found, "semidefinite", ZERO)] if "definite" in properties and symmetric else []
    return found
