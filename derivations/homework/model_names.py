"""The names of a model's own parts: its data, coefficients, errors and counts."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import kernel
from derivations.kernel import Index, Named, Symbol, Term, column, n, ones, symbol
from derivations.messages import Message, Unreadable
from derivations.notation import tree
from derivations.notation.tree import Name

from . import statistics
from .environment import Model
from .groups import Groups
from .letters import SIDES, free, in_row, indices, side
from .regression import Partitioned
from .vocabulary import is_index, is_of_a_submodel, letter, usual
from .world import NEW_ERROR, SIGMA, VARIANCE, label

if TYPE_CHECKING:
    from .elaboration import Elaborator


def of_the_model(read: Elaborator, name: Name) -> Term | None:
    setting, world = read.scope.setting, read.world
    if setting and read.setting.plain_variables:
        return statistics.variable(read, name)
    key, scripts = usual(name, read.scope.bound), indices(read, name)
    declared = read.environment.model
    if setting and (found := world.coefficient_at(name)):
        return world.estimate(found[0]) if found[1] else world.coefficient(found[0])
    if re.fullmatch(r"beta(_hat)?(_[\d#])?|b|alpha", key):
        return _coefficient(read, name, key)
    is_plain = not name.accents and len(name.scripts) == len(scripts) <= 1 and key != "y_(#)"
    errors = {
        "epsilon",
        *([declared.error] if declared and setting else []),
        *("u" if read.setting.u_is_the_error else ""),
    }
    if is_plain and (name.stem in errors or key == "epsilon"):
        read.uses.add("errors")
        return in_row(read, name, Named("epsilon", world.response - world.mean()))
    response = world.response.name
    if is_plain and (name.stem.lower() == "y" or name.stem in (response, response.upper())):
        return in_row(read, name, world.response)
    if setting and declared and name.stem in declared.dummies and not name.accents:
        return in_row(read, name, column(label(letter(name))))
    if key in ("x_(#)", "y_(#)") and read.scope.matrices:
        return _without_a_row(read, name)
    if key in ("y_hat", "y_hat_#"):
        return in_row(read, name, read.once(("fitted",), world.fitted))
    if key in ("x_0", "y_0", "y_hat_0", "epsilon_0"):
        return _new_row(read, name, key)
    if re.fullmatch(r"X|x(_[\d#]{1,2})?", key):
        return _predictor(read, name, key)
    return _constant(read, name, key)


def _coefficient(read: Elaborator, name: Name, key: str) -> Term | None:
    world, keys = read.world, read.setting.keys
    value = world.estimate if key.startswith("beta_hat") or key == "b" else world.coefficient
    if key == "b":
        is_estimate = not keys.isdisjoint({"X", "H", "beta", "e"}) and keys.isdisjoint({*"ABC", "beta_hat"})
        is_estimate = is_estimate or (keys == {"b"} and bool(read.environment.values))
        return value(None) if read.scope.matrices and is_estimate else None
    if key == "alpha":
        is_intercept = not keys.isdisjoint({"beta", "beta_hat", "beta_hat_0"}) and "beta_0" not in keys
        return value(0) if is_intercept and not read.scope.matrices else None
    if key in ("beta", "beta_hat"):
        return value(None if read.scope.matrices else 1)
    return value(read.position(name.scripts[0]) if name.scripts else 0 if key[-1] == "0" else 1)


def _predictor(read: Elaborator, name: Name, key: str) -> Term | None:
    world, setting = read.world, read.scope.setting
    if key == "X" and read.scope.matrices:
        return world.regression.X
    if name.stem == "X" and key in ("x_1", "x_2") and read.setting.blocks:
        is_declared = read.environment.conventions or (read.environment.model or Model()).has_blocks
        read.cautions += [] if is_declared else [Message("unclear_name", name=str(name))]
        return world.regression.regressor(int(key[2:]))
    if name.stem == "X" and key[2:].isdigit() and setting and setting.matrices:
        return free(read, name)
    positions = [read.position(each) for each in name.scripts]
    rows = [each for each in positions if isinstance(each, Index) and each.size == n]
    others = [each for each in positions if each not in rows]
    row_name = replace(name, scripts=tuple(s for s, each in zip(name.scripts, positions, strict=True) if each in rows))
    if len(others) > 1 or len(rows) > 1:
        return None
    if rows and not others and (name.bold or (setting and setting.row_vectors)):
        row = Named("x", world.regression.X.T * kernel.unit(rows[0]))
        shape = read.choices.shape("x_i", ("column", "row")) if setting else "column"
        return row.T if shape == "row" else row
    if key == "x" and setting and setting.matrices and not read.scope.row:
        varied = any(each.kind == "diff" and tree.named(name) in each.parts[1:] for each in setting.nodes)
        if varied or read.choices.shape("length of x", ("rows", "coefficients")) == "coefficients":
            return free(read, replace(name, bold=True))
    if world.model.regressors is None:
        return in_row(read, row_name, world.regression.regressor(others[0] if others else 1))
    only = [each.name for each in world.model.regressors or () if each.names]
    if not others and len(only) == 1 and only[0].stem == "x" and only[0].scripts[1:]:  # the one predictor is numbered
        others = [int(only[0].scripts[1])] if only[0].scripts[1].isdigit() else others
    is_only = others == [1] and tree.named(Name("x", (), ("i",))) in (world.model.regressors or ())
    if (
        others
        and not name.scripts[1:]
        and (others[0] if isinstance(others[0], int) else 0) > (world.model.predictors or 0)
    ):
        read.free.add(name)
    return in_row(read, row_name, column("x" if not others or is_only else f"x{others[0]}"))


def _without_a_row(read: Elaborator, name: Name) -> Term:
    """X or y with zeros in one row, which in their products is as if it were left out."""
    row, world = kernel.unit(read.index(name.scripts[0].strip("()"))), read.world
    whole = world.regression.X if name.stem in "xX" else world.vector(world.response)
    return Named(f"{name.stem}_del", whole - row * row.T * whole)


def _new_row(read: Elaborator, name: Name, key: str) -> Term:
    """A new value of the predictors, with its fitted value, its response and its error."""
    world = read.world
    is_vector = read.setting.row_vectors or (world.model.regressors is None and key != "x_0")
    x0: Term = Symbol("x0", sides=world.regression.beta.shape) if is_vector else symbol("x0")
    if key != "x_0" and read.environment.definition(Name("x", (), ("0",))):
        x0 = read.declared(tree.named(Name("x", (), ("0",), bold=is_vector)))
    if key == "x_0":
        return x0.T if is_vector and read.choices.shape("x_i", ("column", "row")) == "row" else x0
    if key == "y_hat_0":
        return Named("y0_hat", x0.T * world.estimate(None) if is_vector else world.at_point(world.fitted(), x0))
    read.uses.add("errors")
    if read.environment.error_mean:
        raise Unreadable("unknown_name", name=str(name))
    if key == "epsilon_0":
        return NEW_ERROR
    return Named("y0", (x0.T * world.coefficient(None) if is_vector else world.at_point(world.mean(), x0)) + NEW_ERROR)


def _constant(read: Elaborator, name: Name, key: str) -> Term | None:
    setting, world = read.setting, read.world
    is_number = setting.probability and read.scope.setting is not None
    if key == "n" and setting.table:
        return Named("n", sum(map(symbol, "bcd"), symbol("a")))
    if key in ("n", "N") or (key in ("m", "T") and setting.counts_rows(name)):
        return n
    if name.stem == "K" and read.scope.setting is None:
        return world.regression.size
    if (key == "p" and not is_number) or (key == "k" and setting.k_counts):
        counted = read.choices.meaning(key, ("predictors", "coefficients"))
        value = world.regression.predictors if counted == "predictors" else world.regression.size
        has_no_fit = setting.keys <= {"n", "sigma", key} or any(map(is_of_a_submodel, setting.names))
        read.needs += [n >= world.regression.size] if has_no_fit else []
        read.notes += [Message(f"counts_{counted}", letter=key)] if key == "k" or counted != "predictors" else []
        return value if isinstance(value, Symbol) and key == "p" else Named(key, value)
    if key in ("p_1", "p_2", "k_1", "k_2") and setting.blocks and isinstance(world.regression, Partitioned):
        return world.regression.widths[key[-1] == "2"]
    if key == "sigma":
        read.needs.append(VARIANCE > 0)
        return SIGMA
    if key == "pi" and not is_number:
        return kernel.pi
    if key == "I":
        return kernel.identity(side(read, _side_of_identity(read, name)))
    if key == "delta_##":
        first, second = map(read.position, name.scripts)
        return kernel.kronecker(first, second) if isinstance(first, Index) and isinstance(second, Index) else None
    return ones if key == "ONES" else None


def _side_of_identity(read: Elaborator, name: Name) -> str:
    """The one that its subscript names, or else the first that fits."""
    traced = [{str(each) for each in call.names} for call in read.setting.nodes if call.calls("tr")]
    if not name.scripts and read.scope.setting and any(names - {"sigma"} == {"I"} for names in traced):
        return read.choices.meaning("identity", ("n", "k"), always=True)
    if not name.scripts:
        return read.shape_of("I", SIDES) if read.scope.setting else "n"
    letter, has_one = name.scripts[0][0].lower(), name.scripts[0].endswith("+1")
    if letter == "n":
        return "n"
    if letter in "pk" and (read.choices.meaning(letter, ("predictors", "coefficients")) == "predictors") != has_one:
        raise Unreadable("unknown_name", name=str(name))
    return "k"


def of_groups(read: Elaborator, groups: Groups, name: Name) -> Term | None:
    """The counts, the responses and the errors of a layout in groups, with their means and totals."""
    key = usual(name, read.scope.bound)
    if re.fullmatch(r"[nN]_[#1-9]", key):
        return groups.size(groups.at(read.position(name.scripts[0]), 0))
    if re.fullmatch(r"(mu|alpha|tau)_[1-9]", key):
        return column(name.stem, groups.at(read.position(name.scripts[0]), 0))
    if name.stem == "K" and read.scope.setting is None:
        return groups.indices[0].size
    if key == "sigma":
        return _constant(read, name, key)
    is_error = name.stem in ("epsilon", (read.environment.model or Model()).error)
    if not (name.stem in "yY" or is_error) or "hat" in name.accents:
        return groups.count(name)
    places = groups.places(name) if read.scope.setting else name.scripts
    if len(places) != len(groups.indices) or not all(each in ".123456789" or is_index(each) for each in places):
        return None
    given = [None if each == "." else groups.at(read.position(each), at) for at, each in enumerate(places)]
    found = groups.observed(given, averaged="bar" in name.accents)
    if not is_error:
        return found
    errors = read.world.with_response(found, "epsilon", groups.response - read.world.mean())
    return replace(errors, name="epsilon_bar") if isinstance(found, Named) and isinstance(errors, Named) else errors
