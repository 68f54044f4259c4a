"""What is declared is assumed, and nothing else is."""

import re
from pathlib import Path

import pytest

from derivations import check_claim, check_file, check_steps, wording

SOURCE = Path(wording.__file__).parent


def texts():
    expected = None
    for line in Path(__file__).with_name("texts.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            expected = line[1:-1]
        elif line and not line.startswith("# "):
            yield expected, line.replace(" // ", "\n")


@pytest.mark.parametrize(("expected", "text"), list(texts()))
def test_verdict(expected, text):
    verdict = check_steps(text, deadline=60)
    assert verdict.status == expected, verdict
    assert "<div" in verdict._repr_html_()


def test_an_ambiguous_line_says_which_declaration_would_settle_it():
    assert "with p parameters" in check_steps(r"We have $E(SSE) = (n - p)\sigma^2$.").reason


def test_the_figures_of_two_examples_are_not_listed_as_if_they_held_together():
    first = "Here Sxx = 20 and Sxy = 30, so b1 = 1.5."
    assert "SS_XX = 20" in check_steps(first).conditions
    both = check_steps(f"{first}\nIn another example Sxx = 10 and Sxy = 30, so b1 = 3.")
    assert both and both.conditions == ("each example has the figures given for it",)


def test_a_law_is_proved_by_the_lemmas_that_it_names():
    verdict = check_claim(r"SSE/\sigma^2 \sim \chi^2(n - 2)", assuming="p = 1")
    assert verdict and any("cites" in note for note in verdict.notes)
    assert "n − 1 where n − 2 belongs" in check_claim(r"SSE/\sigma^2 \sim \chi^2(n - 1)", assuming="p = 1").slip


def test_a_counterexample_lists_only_what_the_claim_depends_on():
    verdict = check_steps("assume zbar = 0\nassume xbar = 1\nsum(x) = 2*n")
    assert verdict.status == "refuted"
    assert (
        verdict.counterexample.keys() == {"n", "x"} and sum(verdict.counterexample["x"]) == verdict.counterexample["n"]
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("work.qmd", "---\ntitle: a = b\n---\n\n```{r}\nx = 1\n```\nSo $SST = SSR - SSE$.\n"),
        (
            "work.TEX",
            "\\documentclass{article}\n% a = b\n\\begin{document}\n\n\n\n\nSo $SST = SSR - SSE$.\n\\end{document}",
        ),
    ],
)
def test_a_file_is_read_in_its_own_format(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    verdict = check_file(str(tmp_path / name))
    assert (verdict.status, verdict.line, len(verdict.steps)) == ("refuted", 8, 1)


def test_every_code_that_the_source_names_has_its_words():
    source = "".join(path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py"))
    codes = set(re.findall(r'\b(?:Message|Unreadable)\(\s*"(\w+)"[,)]', source))
    assert len(codes) > 50 and codes <= wording.TEMPLATES.keys()
