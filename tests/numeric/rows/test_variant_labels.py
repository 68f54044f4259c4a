"""Labels that differ only as typing does stay apart, as in R, but never in silence."""

import warnings

import pandas as pd
import pytest

from numeric import RegressionWarning, describe, lm


def data(first, second):
    return {"y": [1, 2, 4, 3, 7, 9], "g": [first, second, "east"] * 2}


@pytest.mark.parametrize("variant", ["WEST", "west.", "we st", "ｗｅｓｔ"])
def test_a_fit_and_a_description_name_both(variant):
    with pytest.warns(RegressionWarning, match="two levels") as caught:
        assert lm("y ~ g", data("west", variant)).rank == 3
    [finding] = describe(pd.DataFrame(data("west", variant))).suspicious.message
    for message in str(caught[0].message), finding:
        assert repr(variant) in message and "'west'" in message


def test_its_advice_ends_it_and_short_codes_get_none():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert lm("y ~ tolower(g)", data("west", "WEST")).rank == 2
        assert lm("y ~ g", data("Aa", "aa")).rank == 3
