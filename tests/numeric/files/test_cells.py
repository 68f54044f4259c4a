"""A cell gives the value that its writer meant, or a message that names it and the option that settles it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from numeric import RegressionError, RegressionWarning
from tests.numeric.files.texts import CLEAN, FRAME, column, read

pytestmark = pytest.mark.usefixtures("engine")


def test_floats_are_correctly_rounded():
    @given(
        st.lists(st.floats(allow_nan=False), min_size=1, max_size=4),
        st.sampled_from([".17g", ".25e"]),
        st.sampled_from(".,"),
    )
    def check(values, form, mark):
        assert (
            column(*(format(value, form).replace(".", mark) for value in values), decimal=mark).astype(float).tolist()
            == values
        )

    check()


@pytest.mark.parametrize(
    ("cells", "sep", "values"),
    [
        (["1.234", "5.678"], ",", [1.234, 5.678]),
        (["1.234", "5.678"], "\t", [1.234, 5.678]),
        (["1,234", "5,6"], ";", [1.234, 5.6]),
        (["1,234", "0,678"], "\t", [1.234, 0.678]),
        (["1,234", "5,678,901"], ",", [1234, 5678901]),
        (["1,200", "35"], ",", [1200, 35]),
        (["1.200", "35"], ";", [1200, 35]),
        (["1,23,456", "1'000.5"], ",", [123456, 1000.5]),
        (["9007199254740993", "1"], ",", [9007199254740993, 1]),
        (["10mg", "20mg", "10mg", "20mg"], ",", ["10mg", "20mg", "10mg", "20mg"]),
        (["1.2.10", "1.3.11"], ",", ["1.2.10", "1.3.11"]),
        (["45231-3B660", "90784-76001", "90784-76001"], ",", ["45231-3B660", "90784-76001", "90784-76001"]),
        (["1 Low", "2 Middle", "3 High"], ",", ["1 Low", "2 Middle", "3 High"]),
        (["12B", "13B"], ",", ["12B", "13B"]),
        (["None", "Some", "-"], ",", ["None", "Some", "-"]),
        (["TRUE", "false"], ",", [True, False]),
        (["F", "F"], ",", ["F", "F"]),
    ],
)
def test_values(cells, sep, values):
    assert column(*cells, sep=sep).tolist() == values


@pytest.mark.parametrize("unit", ["%", " kg", "원", " apples"])
def test_a_unit_is_dropped_with_a_warning(unit):
    with pytest.warns(RegressionWarning, match=f"without their '{unit.strip()}'"):
        assert column(f"12.5{unit}", f"-3{unit}").tolist() == [12.5, -3]


@pytest.mark.parametrize("spelling", ["", "NA", "n/a", "#N/A", "NaN", "null", "None", ".", "-", "?"])
def test_missing_numbers(spelling):
    np.testing.assert_array_equal(column("1.5", spelling, "2"), [1.5, np.nan, 2])


def test_more_missing_values():
    np.testing.assert_array_equal(column("1", "-999", "2", missing=-999), [1, np.nan, 2])
    np.testing.assert_array_equal(column("1.5", "-999.00", "2", missing=-999), [1.5, np.nan, 2])
    for code in "-99.9", "-99,9":
        np.testing.assert_array_equal(column("1,5", "-99,90", "2", missing=code), [1.5, np.nan, 2])
    assert column("true", "NA", "false").isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024-01-31", "2024-01-31"),
        ("2024/1/31 0:05", "2024-01-31 00:05"),
        ("2024. 1. 31. 오후 12:30", "2024-01-31 12:30"),
        ("2024년 1월 31일", "2024-01-31"),
        ("31/01/2024", "2024-01-31"),
        ("1/31/24 11:59:58.5 PM", "2024-01-31 23:59:58.5"),
        ("01.02.2024", "2024-02-01"),
        ("31-Jan-99", "1999-01-31"),
        ("January 31, 2024", "2024-01-31"),
        ("2024-01-31T09:00:00+09:00", "2024-01-31 00:00Z"),
        ("31/01/2024 09:00 -0330", "2024-01-31 12:30Z"),
    ],
)
def test_dates(cell, moment):
    assert column(cell, "NA").tolist() == [pd.Timestamp(moment), pd.NaT]


@pytest.mark.parametrize(
    ("cells", "sep", "options", "first"),
    [
        (["1,234", "5,678"], ",", {"decimal": "."}, 1234),
        (["1,234", "5"], ";", {"decimal": ","}, 1.234),
        (["1.234", "5.678"], ";", {"decimal": ","}, 1234),
        (["01/02/2024", "03/02/2024"], ",", {"date_order": "dmy"}, pd.Timestamp("2024-02-01")),
        (["14-03-21", "14-03-22"], ",", {"date_order": "ymd"}, pd.Timestamp("2014-03-21")),
    ],
)
def test_an_ambiguous_value_needs_the_option_that_the_message_names(cells, sep, options, first):
    ((name, value),) = options.items()
    with pytest.raises(RegressionError, match=f"line 2 .*'{cells[0]}' in column 'x'.*{name}='{value}'"):
        column(*cells, sep=sep)
    assert column(*cells, sep=sep, **options)[0] == first


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "absent"],
        ["1.5", "2.5", "<0.5"],
        ["1.5", "2.5", "3,5"],
        ["1.5", "2.5", "#DIV/0!"],
        ["$1", "$2", "€3"],
        ["$1", "$2", "-$-3"],
        ["1", "2", "3%"],
        ["1", "2", "0xFF"],
        ["$1", "$2", "-"],
        ["10", "(20)", "-"],
        ["2024-02-01 10:00Z", "2024-02-02 10:00Z", "2024-02-03 10:00"],
        ["2024-02-01", "2024-02-28", "2024-02-30"],
        ["2024-02-01", "2024-02-28", "soon"],
        ["2024-02-01", "2024-02-28", "05/01/24"],
    ],
)
def test_a_stray_cell_is_named(cells):
    with pytest.raises(RegressionError) as error:
        column(*cells)
    assert f"line 4 of the open file, '{cells[2]}' in column 'x'" in str(error.value)
    assert column(*cells, text="x").tolist() == cells


def test_a_date_in_another_form_is_named_even_if_it_comes_first():
    with pytest.raises(RegressionError, match=r"line 2 .*'13/01/2024'"):
        column("13/01/2024", "2024-01-02", "2024-01-03")


def test_na_among_regions_is_asked_about():
    with pytest.raises(RegressionError, match=r"line 3 .* may be a region"):
        column("EU", "NA", "APAC")
    assert column("EU", "NA", "", text="x").isna().tolist() == [False, False, True]
    assert column("EU", "NA", missing="NA").isna().tolist() == column("OK", "NA").isna().tolist() == [False, True]


def test_a_stray_cell_in_a_column_that_is_not_wanted_does_no_harm():
    assert_frame_equal(read(CLEAN.replace("35", "few"), columns=["price", "name"]), FRAME[["price", "name"]])
