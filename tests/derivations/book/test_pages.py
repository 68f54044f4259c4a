"""The arithmetic in the book's worked examples comes out as it is printed."""

import math
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

PAGES = Path(__file__).parents[3] / "docs" / "book"
VALUE = re.compile(r"\{\{ (.+?) \}\}")
SPELLINGS = {  # in the order in which they are replaced
    r"e\^\{([^{}]*)\}": r"exp(\1)",
    r"\\frac\{([^{}]*)\}\{([^{}]*)\}": r"((\1)/(\2))",
    r"\\times": "*",
    r"\^": "**",
}


def sums(page):
    """Each formula that has computed values on both sides of an equals sign."""
    formulas = (part for each in re.findall(r"\$\$?([^$]+)\$", page) for part in each.split(r"\qquad"))
    sides = (re.split(r"=|\\approx", formula) for formula in formulas)
    return [numeric for each in sides if len(numeric := [side for side in each if VALUE.search(side)]) > 1]


def typed(latex):
    for old, new in SPELLINGS.items():
        latex = re.sub(old, new, latex)
    return latex.strip()


TEXTS = {path.stem: path.read_text(encoding="utf-8") for path in sorted(PAGES.glob("*.md"))}


@pytest.mark.parametrize("chapter", [chapter for chapter, page in TEXTS.items() if sums(page)])
def test_the_rounded_numbers_of_a_worked_example_give_its_rounded_answer(chapter):
    page, names = TEXTS[chapter], {}
    for code in re.findall(r"(?ms)^```python run[^\n]*\n(.*?)^```", page):
        exec(code, names)
    plt.close("all")
    for sides in sums(page):
        shown = [VALUE.sub(lambda value: eval(f"f'''{{{value[1]}}}'''", names), side).strip() for side in sides]
        answer = next(side for side in shown if re.fullmatch(r"-?[\d.]+", side))
        places = len(answer.partition(".")[2])
        assert {f"{eval(typed(side), {'exp': math.exp}):.{places}f}" for side in shown} == {answer}, shown
