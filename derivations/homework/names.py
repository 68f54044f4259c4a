"""What a name means: a parameter, the text's own definition, a part of the model, a usual name, or a free letter."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import kernel
from derivations.kernel import ROW, Index, Named, Symbol, Term, n, ones, sqrt
from derivations.kernel.terms import SCALAR
from derivations.messages import Message, Unreadable
from derivations.notation.tree import Name

from . import extra_squares, statistics
from .environment import OF_THE_FIT, Definition
from .letters import free, in_row, indices
from .model_names import of_groups, of_the_model
from .preludes import QUESTIONS, prelude
from .scope import Position, Scope
from .vocabulary import is_a_labelled_estimate, is_index, numbered_row, usual
from .world import label

if TYPE_CHECKING:
    from .elaboration import Elaborator


def meaning(read: Elaborator, name: Name) -> Term:
    if (argument := read.scope.arguments.get(read.key(name))) is not None:
        return argument
    arithmetic = " ".join(script for script in name.scripts if re.search(r"\w[-+]\w", script))
    is_shifted = not {*"ijt", *read.scope.bound}.isdisjoint(re.findall(r"[A-Za-z]+", arithmetic))
    if is_shifted and read.key(name) not in read.scope.definitions:  # xᵢ₋₁ changes with i, and the rows have no order
        raise Unreadable("unknown_name", name=str(name))
    of_a_regression = (_least_squares, _own, _of_one_row, of_the_model, _usual, _mean, free)
    sources = (_own, _in_groups, free) if read.world.groups else of_a_regression
    for source in sources:
        if (found := source(read, name)) is not None:
            return found
    raise Unreadable("unknown_name", name=str(name))


def instance(
    read: Elaborator, definition: Definition, positions: Sequence[Position], arguments: Mapping[str, Term] | None = None
) -> Term:
    """What a definition gives for some values of its indices and its parameters."""
    formal = [script.strip("()") for script in definition.name.scripts if is_index(script)]
    bound = dict(zip(formal, positions, strict=False))
    is_usual = definition.earlier is None
    rows = [each for each in positions if isinstance(each, Index) and each.size == n]
    row = rows[0] if rows else None if is_usual else read.scope.row
    definitions = read.environment.definitions if is_usual else read.environment.seen_by(definition)
    setting = None if is_usual else read.scope.setting or read.setting
    with read.within(
        Scope(setting, definitions, bound, row, {**({} if is_usual else read.scope.arguments), **(arguments or {})})
    ):
        body = read(definition.body)
        read.needs += map(read.relation, definition.needs)
    numbers = [str(each) for each in positions if isinstance(each, int)]
    plain = [
        "del" if is_index(each) else each for each in definition.name.scripts if not is_index(each) or each[0] == "("
    ]
    spelt = label(replace(definition.name, scripts=(*plain, *numbers)))
    return Named(spelt, sqrt(body) if definition.squared else body, at=tuple((arguments or {}).values()))


def _looked_up(read: Elaborator, name: Name, definitions: Mapping[str, Definition], keys: Sequence[str]) -> Term | None:
    """A definition under one of some spellings, with the name's indices put in, added or taken as an entry's."""
    scripts = indices(read, name)

    def at(definition: Definition, positions: Sequence[Position]) -> Term:
        if definition.earlier is not None:
            return instance(read, definition, positions)
        return read.once((definition, *positions), lambda: instance(read, definition, positions))

    for key in keys:
        if key in definitions and sum(map(is_index, definitions[key].name.scripts)) == len(scripts):
            return at(definitions[key], [read.position(each) for each in scripts])
    for key in keys:
        stem = key.rstrip("#").rstrip("_")
        if not scripts and (indexed := definitions.get(f"{key}_#") or definitions.get(f"{key}#")):
            is_of_rows = "i" in indexed.name.scripts or indexed.earlier is not None
            if "i" not in indexed.name.scripts and any("i" in each.scripts for each in indexed.body.names):
                raise Unreadable("unknown_name", name=str(name))  # its own i would be taken for the row
            return in_row(read, name, at(indexed, [ROW])) if is_of_rows and key not in ("D", "s") else None
        if scripts and stem in definitions and (definitions[stem].earlier is not None or stem in ("M", "J")):
            positions = [read.position(each) for each in scripts]
            with read.within(replace(read.scope, row=None)):
                whole = at(definitions[stem], [])
            if whole.shape != SCALAR:
                return read.entry(whole, positions)
            return in_row(read, name, whole) if whole.free else None
        numbered = re.sub(r"\d$", "#", key)
        if numbered != key and numbered in definitions and "j" in definitions[numbered].name.scripts[-1:]:
            return at(definitions[numbered], [*map(read.position, scripts), int(key[-1])])
    return None


def _least_squares(read: Elaborator, name: Name) -> Term | None:
    """Whatever fit the text is about, β̂_OLS is least squares, and so is a plain β̂ beside an estimate with a label."""
    environment, marks = read.environment, "".join(name.scripts).lower()
    is_changed = environment.loss or "fit" in environment.doubts or "beta_hat" in environment.definitions
    if not (is_changed and read.scope.setting and read.scope.matrices and usual(name) == "beta_hat"):
        return None
    own = [each.name for each in environment.definitions.values() if not environment.loss]
    is_beside = any(map(is_a_labelled_estimate, (*own, *(each for tree in read.setting.trees for each in tree.names))))
    is_beside = is_beside or (("beta_hat", "usual") in environment.properties and not environment.loss)
    is_defined = (own_meaning := environment.definitions.get("beta_hat")) and not own_meaning.parameters
    if marks not in ("ols", "ls", "lse") and (marks or not is_beside or is_defined):
        return None
    return _looked_up(read, name, prelude("least squares"), ["beta_hat"])


def _own(read: Elaborator, name: Name) -> Term | None:
    """Inside a usual name, only the text's own estimates and fitted values count."""
    key, standard = read.key(name), usual(name, read.scope.bound)
    is_of_the_fit = standard.startswith(OF_THE_FIT)
    if is_of_the_fit and read.estimates == "free" and standard.startswith("beta_hat"):
        return None
    if read.scope.setting is None and not is_of_the_fit:
        return None
    earlier = read.scope.definitions.get(key)
    if earlier and earlier.parameters and is_of_the_fit:  # β̂ is not β̂(k)
        return None
    is_stale = earlier and earlier.passage < read.environment.passage and len(key) == 1 and read.scope.matrices
    if is_stale and read.choices.shape(f"earlier {key}", ("defined", "free")) == "free":
        return None
    folded = [key[0].swapcase() + key[1:]] if name.accents and name.stem in "xXyY" and name.accents != ("bar",) else []
    return _looked_up(read, name, read.scope.definitions, [key, *folded, *([standard] if is_of_the_fit else [])])


def _of_one_row(read: Elaborator, name: Name) -> Term | None:
    """y₃, e₃ and h₃₃ are those of the third row, and so is x₃ beside them."""
    written = {"".join(each.scripts) for each in read.setting.names if each.stem in "xXyY"}
    has_both_ends = {"1", "n"} <= written and "2" not in written and not read.environment.columns
    is_last = has_both_ends and name.scripts == ("n",)  # the rows have no order, so the second stands for it
    with_x = has_both_ends or bool(read.scope.setting and read.scope.setting.numbers_rows)
    row = numbered_row(replace(name, scripts=("2",)) if is_last else name, with_x=with_x)
    if row is None or read.environment.definition(name) or (name.stem == "u" and not read.setting.u_is_the_error):
        return None
    is_plain = has_both_ends or read.environment.conventions or read.environment.columns
    if not (is_plain or name.stem == "epsilon"):  # it may be a first sample, or a first model's
        read.cautions.append(Message("unclear_name", name=str(name)))
    index = "(i)" if name.scripts[0].startswith("(") else "i"
    with read.within(replace(read.scope, bound={**read.scope.bound, "i": Index.at(n, row - 1)})):
        found = meaning(read, replace(name, scripts=(index,)))
    return Named(label(replace(name, scripts=(index.replace("i", "n" if is_last else str(row)),))), found)


def _in_groups(read: Elaborator, name: Name) -> Term | None:
    assert read.world.groups
    has_replicates = not read.setting.keys.isdisjoint({"SSPE", "SSLF", "MSPE", "MSLF"})
    definitions = prelude("groups") | (prelude("replicates") if has_replicates else {})
    key = usual(name, read.scope.bound)
    return of_groups(read, read.world.groups, name) or _looked_up(read, name, definitions, [key])


def _usual(read: Elaborator, name: Name) -> Term | None:
    key, is_written = usual(name, read.scope.bound), read.scope.setting is not None
    if (
        is_written
        and key in ("D", "F", "R", "r")
        and read.scope.setting
        and key not in read.scope.setting.keys
        and read.scope.setting.matrix_letters
    ):
        return None
    is_of_a_diagnostic = not read.setting.keys.isdisjoint({"h_#", "h_##", "D_#"}) or {"r_#", "t_#"} <= read.setting.keys
    is_confirmed = (key, "usual") in read.environment.properties
    if key in ("r_#", "t_#") and not (is_of_a_diagnostic or is_confirmed):  # it may be any column, or a residual
        return None
    if key == "r_#" and read.environment.has_prose and not is_confirmed:
        read.cautions.append(Message("unclear_name", name=str(name)))
    if is_written and (read.setting.plain_variables or (key in ("t", "r") and read.setting.probability)):
        return None
    for question in QUESTIONS if is_written else ():
        is_open = key in prelude(question) and (
            question != "SSR" or (question in read.environment.settled and read.key(name) == key)
        )
        if is_open and read.choices.meaning(question, ("usual", "other")) == "other":
            return _looked_up(read, name, prelude(question), [key])
    if is_written and key in ("D", "J") and read.scope.matrices and read.shape_of(key, ("usual", "other")) == "other":
        return ones if key == "J" else None
    is_a_vector = is_written and key == "y_hat_(#)" and read.scope.matrices and "y_hat" in read.setting.keys
    if is_a_vector and not read.scope.row:
        return _looked_up(read, name, prelude("without a row"), [key])
    if key in prelude("blocks") and read.setting.blocks:
        return _looked_up(read, name, prelude("blocks"), [key])
    if key in ("H", "h_#", "h_##", "h", "M"):
        read.uses.add("fit")
    found = _looked_up(read, name, prelude("regression"), [key])
    return found or statistics.labelled(read, name) or extra_squares.partial(read, name)


def _mean(read: Elaborator, name: Name) -> Term | None:
    """Any column can take a bar."""
    if name.accents[-1:] != ("bar",):
        return None
    scripts = tuple(each for each in name.scripts if each not in (".", "n", "i"))
    is_apart = f"{name.stem.lower()}_#" in read.scope.definitions  # as it is after xᵢ = Xᵢ − X̄
    stem = name.stem.lower() if name.stem in "XY" and not is_apart else name.stem
    with read.within(replace(read.scope, bound={**read.scope.bound, "i": ROW}, row=ROW)):
        value = meaning(read, Name(stem, name.accents[:-1], ("i", *scripts)))
    if ROW not in value.free or value.shape != SCALAR:
        return None
    return Named(f"{value.name}_bar" if isinstance(value, Symbol | Named) else label(name), kernel.mean(value))
