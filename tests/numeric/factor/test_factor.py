"""The extended products and the factor, against exact arithmetic."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.factor import extended
from numeric.factor.extended import MOST_PIECES, cut, product, rounding_error
from numeric.factor.origin import Origin
from numeric.factor.products import CrossProducts
from numeric.factor.triangle import Triangle
from tests.exact import exact_fit, rational

generators = st.integers(0, 2**32).map(np.random.default_rng)


def triangle_of(x, y, pieces=MOST_PIECES, splits=(), tilt=None):
    matrix = np.vstack([np.ones(len(y)), np.transpose(x), y])
    origin = Origin.near(matrix, intercept=True)
    parts = []
    for block in np.split(matrix, splits, axis=1):
        low = origin.lost(block)
        origin.move(block)
        parts.append(CrossProducts.of(block, pieces, low, tilt))
    return Triangle.of(sum(parts[1:], parts[0]), origin)


@given(generators, st.integers(2, MOST_PIECES), st.integers(1, 300), st.booleans())
def test_a_product_has_the_precision_that_its_pieces_promise(rng, pieces, length, same_sign):
    left, right = rng.uniform(same_sign * 1.9 - 1, 1, (2, 3, length)) * 10.0 ** rng.integers(-30, 30, (2, 3, 1))
    high, low = product(cut(left, pieces), cut(right, pieces), pieces)
    error = rational(high) + rational(low) - rational(left) * rational(right).transpose()
    lengths = np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=1))
    assert (np.abs([float(entry) for entry in error.entries()]) <= rounding_error(pieces) * lengths.ravel()).all()


@given(generators)
def test_moving_a_block_loses_exactly_what_the_origin_says(rng):
    block = np.vstack([np.ones(9), rng.normal(3, 2, (2, 9)) ** 5, rng.uniform(5, 6, 9)])
    origin, moved = Origin.near(block, intercept=True), block.copy()
    origin.move(moved)
    shifts = np.repeat(origin.shift[:, None], 9, axis=1)
    assert rational(moved) + rational(origin.lost(block)) == rational(block) - rational(shifts)


@given(generators, st.integers(0, 8), st.integers(0, 5), st.lists(st.integers(0, 20), max_size=4).map(sorted))
def test_any_split_of_nearly_collinear_rows_gives_the_exact_fit(rng, closeness, offset, splits):
    x = rng.normal(size=(20, 1)) + 10.0**-closeness * rng.normal(size=(20, 3)) + 10.0**offset
    y = x @ rng.normal(size=3) + rng.normal(size=20)
    triangle, exact = triangle_of(x, y, splits=splits), exact_fit(x, y)
    np.testing.assert_allclose(-triangle.unshifted[:-1, -1], exact.coef, rtol=1e-12)
    assert triangle.residual_ss == pytest.approx(exact.rss, rel=1e-13)


@given(generators, st.integers(0, 6), st.permutations(range(4)))
def test_of_dependent_columns_the_last_is_aliased(rng, closeness, order):
    a, other, free = rng.normal(size=(3, 15))
    b = a + 10.0**-closeness * other
    x = np.column_stack([a, b, 0.3 * a - 7.1 * b + 2, free])[:, order]
    y = rng.normal(size=15)
    triangle = triangle_of(x, y)
    last = max(order.index(k) for k in range(3))
    assert list(triangle.kept[1:]) == [k != last for k in range(4)]
    assert not triangle.unshifted[1 + order.index(3), 1 + last]
    np.testing.assert_allclose(triangle.residual_ss, exact_fit(np.delete(x, last, axis=1), y).rss, rtol=1e-13)


@given(generators, st.integers(4, 12))
def test_the_rank_never_passes_the_number_of_rows(rng, closeness):
    x = rng.normal(size=(12, 24))
    x[:, 3] = x[:, 1] + 10.0**-closeness * x[:, 3]
    triangle = triangle_of(x, rng.normal(size=12))
    assert triangle.rank <= 12


@given(generators, st.floats(0, 4))
def test_plain_products_are_accepted_only_when_they_are_accurate(rng, closeness):
    x = rng.normal(size=(200, 1)) + 10.0**-closeness * rng.normal(size=(200, 3))
    y = x.sum(axis=1) + rng.normal(size=200)
    triangle, exact = triangle_of(x, y, pieces=1), exact_fit(x, y)
    errors = np.sqrt(triangle.residual_ss / 196 * (triangle.root[1:] ** 2).sum(axis=1))
    error = np.abs(errors / exact.se[1:] - 1).max()
    assert (triangle.pieces_needed(error / 2, response=True) > 1) or error < 1e-15


@given(generators, st.sets(st.integers(1, 3)))
def test_tilting_keeps_the_digits_of_a_close_fit_and_changes_no_submodel(rng, kept):
    x = rng.normal(5, 1, size=(50, 3))
    y = x @ [1, 2, 3] + rng.normal(size=50) / 20
    tilted = triangle_of(x, y, pieces=1, tilt=triangle_of(x[:20], y[:20]).solution * [0, 1, 1, 1])
    columns = np.array([0, *kept])
    triangle, exact = tilted.select(columns), triangle_of(x, y).select(columns)
    assert triangle.residual_ss == pytest.approx(exact.residual_ss, rel=1e-12)
    np.testing.assert_allclose(triangle.unshifted[:-1, -1], exact.unshifted[:-1, -1], rtol=1e-12, atol=1e-13)
    np.testing.assert_allclose(triangle.upper, exact.upper, atol=1e-12)


def test_the_triangle_reproduces_the_cross_products():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(12, 3))
    triangle = triangle_of(np.column_stack([x[:, :2], x[:, 0] - x[:, 1], x[:, 2]]), rng.normal(size=12))
    rebuilt = triangle.upper.T @ triangle.upper
    rebuilt[-1, -1] += triangle.residual_ss
    np.testing.assert_allclose(rebuilt, triangle.products.rounded(), atol=1e-13)


@pytest.mark.parametrize("shape", [(30, 20), (12, 20)])
def test_products_taken_in_tiles_give_the_same_triangle(shape, monkeypatch):
    rng = np.random.default_rng(0)
    x, y = rng.normal(1e6, size=shape), rng.normal(size=shape[0])
    whole = triangle_of(x, y)
    monkeypatch.setattr(extended, "LEAST_TILE", 4)
    tiled = triangle_of(x, y)
    assert list(tiled.kept) == list(whole.kept)
    np.testing.assert_allclose(tiled.unshifted[:, -1], whole.unshifted[:, -1], rtol=1e-13)


@pytest.mark.parametrize("pieces", [1, 2, 4])
def test_many_levels_give_the_group_means_in_few_copies_of_the_products(pieces):
    rng = np.random.default_rng(0)
    groups = rng.permutation(1200) % 560
    x, y = groups[:, None] == np.arange(1, 560), rng.normal(size=1200)
    matrix = np.vstack([np.ones(1200), x.T, y])
    tracemalloc.start()
    triangle = Triangle.of(CrossProducts.of(matrix, pieces), Origin.none(561))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    means = np.bincount(groups, y) / np.bincount(groups)
    close = 1e-10 if pieces == 1 else 1e-14
    np.testing.assert_allclose(triangle.coefficients, [means[0], *(means[1:] - means[0])], rtol=0, atol=close)
    assert triangle.residual_ss == pytest.approx(((y - means[groups]) ** 2).sum(), rel=close)
    assert pieces == 4 or peak < 6.5 * 560**2 * 8


def test_a_wide_triangle_takes_the_memory_of_few_copies_of_itself():
    x = np.random.default_rng(0).normal(size=(20, 400))
    tracemalloc.start()
    triangle_of(x[:, 1:], x[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * 400**2 * 8


@pytest.mark.parametrize("columns", [2, 10, 11])
def test_long_blocks_have_exact_products_of_whole_numbers(columns):
    block = np.random.default_rng(columns).integers(-99, 99, (columns, 12_000))
    assert (CrossProducts.of(block.astype(float), 1).rounded() == block @ block.T).all()
