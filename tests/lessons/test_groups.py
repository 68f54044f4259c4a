"""Analysis of variance: the book's formulas use only means, and `anova` gets the same from a design matrix."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from derivations.book import groups, unbalanced
from derivations.kernel import evaluate
from numeric import anova, lm

values = st.integers(-50, 50)
one_factor = st.lists(st.lists(values, min_size=1, max_size=5), min_size=2, max_size=4)
balanced = arrays(np.int64, st.tuples(*[st.integers(2, 3)] * 3), elements=values, fill=st.nothing())


def agrees(found, expected, y):
    """Columns of 0s and 1s are well conditioned, so a sum of squares is off by at most a small multiple of ε‖y‖²."""
    return np.allclose(found, np.array(expected, dtype=float), rtol=0, atol=1e-13 * np.sum(np.square(y)))


def two_way_data(cells):
    rows = [(f"a{i}", f"b{j}", y) for i, row in enumerate(cells) for j, cell in enumerate(row) for y in cell]
    return dict(zip("ABy", map(list, zip(*rows, strict=True)), strict=True))


@given(one_factor)
def test_one_factor_fits_the_group_means_and_splits_the_total(y):
    """The groups may have any sizes. Between and within are the SSR and SSE of a regression on the groups."""
    assume(evaluate(groups.SSE, y=y) > 0)
    data = {"group": [f"g{i}" for i, members in enumerate(y) for _ in members], "y": np.concatenate(y)}
    means = np.array(evaluate(groups.group_mean, y=y), dtype=float)
    assert lm("y ~ 0 + group", data).coef.to_numpy() == pytest.approx(means, abs=1e-12)

    between, within = evaluate(groups.SSR, y=y), evaluate(groups.SSE, y=y)
    table = anova(lm("y ~ group", data)).to_frame()
    assert between + within == evaluate(groups.SST, y=y)
    assert agrees(table["Sum Sq"], [between, within], data["y"])
    assert table["F value"].iloc[0] == pytest.approx(float(evaluate(groups.F, y=y)), rel=1e-10, abs=1e-10)


@given(balanced, st.sampled_from(["y ~ A * B", "y ~ B + A + A:B"]), st.sampled_from([1, 2, 3]))
def test_a_balanced_table_is_the_same_in_any_order_and_of_any_type(y, formula, kind):
    """Balance puts the two factors at right angles, so neither can take any of the other's variation."""
    assume(evaluate(groups.WITHIN_CELLS, y=y) > 0)
    table = anova(lm(formula, two_way_data(y)), type=kind).to_frame().rename({"B:A": "A:B"})
    parts = [evaluate(part, y=y) for part in (groups.SSA, groups.SSB, groups.SSAB, groups.WITHIN_CELLS)]
    assert agrees(table.loc[["A", "B", "A:B", "Residuals"], "Sum Sq"], parts, y)
    statistics = [float(evaluate(each.right, y=y)) for each in groups.two_way_f.theorem.statement[-5::2]]
    assert table.loc[["A", "B", "A:B"], "F value"].to_numpy() == pytest.approx(statistics, rel=1e-10, abs=1e-10)


def test_without_balance_a_factor_gains_more_or_less_according_to_its_place():
    """In the kernel's counterexample the four parts overshoot the total. A sequential table still adds up."""
    (refutation,) = unbalanced.unbalanced_partition.theorem.statement
    found = refutation.counterexample
    data = two_way_data([[list(map(float, cell)) for cell in row] for row in found.values["y"]])
    first, second = (anova(lm(formula, data)).to_frame()["Sum Sq"] for formula in ("y ~ A + B", "y ~ B + A"))
    assert first["A"] != pytest.approx(second["A"])
    assert first.sum() == pytest.approx(found.left) and second.sum() == pytest.approx(found.left)
