"""A teacher goes from an empty folder to marks and feedback."""

import csv
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import docx
import pytest
from typer.testing import CliRunner

from derivations import check_file
from derivations.cli import command_line, main
from derivations.exercises.checks import chosen_exercises
from derivations.exercises.verdict import FunctionVerdict
from derivations.grading.marks import Mark
from derivations.grading.markup import formula, prose
from derivations.grading.pages import feedback_pages

NORMAL = r"The normal equation is $\sum x_i y_i = \hat\beta \sum x_i^2$." + "\n\n"
ESTIMATE = NORMAL + r"So $\hat\beta = \frac{\sum x_i y_i}{\sum x_i^2}$." + "\n\n"
VARIANCE = r"$$Var(\hat\beta) = \frac{\sigma^2}{\sum x_i^2}$$" + "\n"
RIGHT, WRONG = ESTIMATE + VARIANCE, ESTIMATE + VARIANCE.replace("sigma^2", "sigma")
TRAP = "open('ran', 'w')"
CELLS = [{"cell_type": "code", "source": TRAP}, {"cell_type": "markdown", "source": RIGHT}]
WORK = {
    "김민수.md": (RIGHT, "right", "5.0"),
    "latex.tex": (rf"\documentclass{{article}}\begin{{document}}{RIGHT}\end{{document}}", "right", "5.0"),
    "notebook.ipynb": (json.dumps({"cells": CELLS}), "right", "5.0"),
    "knitted/hw.Rmd": (f"```{{python}}\n{TRAP}\n```\n{WRONG}", "wrong", "2.0"),
    "knitted/hw.pdf": ("%PDF", "wrong", "2.0"),
    "=sum.txt": (WRONG, "wrong", "2.0"),
    "half.md": (ESTIMATE, "incomplete", "2.0"),
    "split/1.md": (ESTIMATE, "right", "5.0"),
    "split/2.md": (VARIANCE, "right", "5.0"),
    "drafts/1.md": (ESTIMATE, "review", "5.0"),
    "drafts/2.md": (RIGHT, "review", "5.0"),
    "photo.md": (ESTIMATE + "![the rest](scan.png)", "review", "2.0"),
    "scan.jpg": ("", "review", ""),
    "script.py": (TRAP, "review", ""),
    "words.md": ("It is obvious.", "review", ""),
    "broken.docx": ("not Word", "review", ""),
    "markup.md": (RIGHT + r"$$x = \text{<u>u</u>} \oint$$", "review", "5.0"),
}
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="Word files are read by Pandoc")


def derive(*words):
    return CliRunner().invoke(command_line(), list(map(str, words)))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.links = set(), "", []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name, (text, *_) in WORK.items():
        (folder / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "class" / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert derive("assignment", "set.toml").exit_code == 0
        done = derive("grade", "class", "--assignment", "set.toml", "-o", "marks.csv", "--feedback", "pages")
    assert done.exit_code == 0 and "(14 of 14)" in done.stderr, done.exception
    return folder


def test_every_submission_has_its_row_and_nothing_is_run(marked):
    assert (marked / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,points,status,part 1,part 2\n")
    rows = csv.DictReader((marked / "marks.csv").read_text("utf-8-sig").splitlines())
    expected = {name.split("/")[0].split(".")[0].replace("=", "'="): (*mark,) for name, (_, *mark) in WORK.items()}
    assert {row["student"]: (row["status"], row["points"]) for row in rows} == expected
    assert not list(marked.rglob("ran"))


def test_a_students_page_stands_alone_and_starts_with_the_first_wrong_line(marked):
    page = Page(marked / "pages" / "students" / "knitted.html")
    first = page.text.partition("The first wrong line")[2].partition("Results")[0]
    assert "Line 8" in first and "the left side is" in first and "a lost square" in first
    assert "math" in page.tags and not page.links and "김민수" not in page.text
    markup = Page(marked / "pages" / "students" / "markup.html")
    assert "<u>" in markup.text and "u" not in markup.tags


def test_the_teachers_page_has_the_slips_and_what_to_review(marked):
    page = Page(marked / "pages" / "index.html")
    slips, review = page.text.partition("The commonest slips")[2].split("To review")
    assert "2 × a lost square" in slips and "u" not in page.tags
    assert all(each in review for each in ("scan.jpg", "markup.md, line", "1.md, 2.md", "pictures", "broken.docx"))


def test_no_feedback_or_assignment_is_overwritten(marked):
    again = derive("grade", marked / "class", "--assignment", marked / "set.toml", "--feedback", marked / "pages")
    assert "not empty" in str(again.exception)
    assert "in use" in str(derive("assignment", marked / "set.toml", "--from", "albums").exception)


def test_a_mistyped_assignment_is_named(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["derive", "assignment", "wek1.toml", "-o", "sheet.html"])
    with pytest.raises(SystemExit, match=r"^Error: wek1\.toml: "):
        main()


def test_the_list_of_commands_cuts_no_summary_short():
    assert "..." not in derive("--help").stdout.partition("Commands:")[2]


def test_a_full_stop_stays_on_the_line_of_its_formula():
    assert "</math>.</span></span> Then" in prose("Add up the $y_i$. Then halve it.")


def test_the_sheet_keeps_its_answers_back(marked):
    derive("assignment", marked / "set.toml", "-o", marked / "sheet.html", "--language", "ko")
    derive("assignment", marked / "set.toml", "-o", marked / "key.html", "--key")
    sheet, key = Page(marked / "sheet.html"), Page(marked / "key.html")
    assert "Find its variance." in sheet.text and "문항 2" in sheet.text
    assert "mfrac" in key.tags and "mfrac" not in sheet.tags


@needs_pandoc
def test_word_files_are_marked_with_their_equations(marked, tmp_path):
    subprocess.run(["pandoc", "-o", tmp_path / "word.docx"], input=RIGHT.encode(), check=True)
    (tmp_path / "broken.docx").write_text("not Word")
    done = derive("grade", tmp_path, "--assignment", marked / "set.toml", "--format", "csv")
    assert "word,5.0,right" in done.stdout and "not a Word file" in done.stderr


@needs_pandoc
def test_formulas_typed_as_text_in_word(marked, tmp_path):
    document = docx.Document()
    document.add_paragraph("sum(x_i*y_i) = betahat*sum(x_i*x_i)")
    document.add_paragraph(r"So $\hat\beta = \sum x_i y_i / \sum x_i^2$.")
    paragraph = document.add_paragraph("Var(betahat) = σ")
    paragraph.add_run("2").font.superscript = True
    paragraph.add_run("/sum(x^2)")
    document.save(tmp_path / "typed.docx")
    assert check_file(tmp_path / "typed.docx", assignment=marked / "set.toml").outcome == "right"


def test_code_is_marked_beside_written_work_and_a_loop_costs_only_its_exercise(tmp_path):
    (assignment := tmp_path / "set.toml").write_text(
        "[[part]]\nshow = 'sum(e) = 0'\n[[exercise]]\nname = 'r_squared'\n"
        "[[exercise]]\nname = 'spread'\nask = '''Return \"\"\"$\\sum x_i^2$.'''\nformula = 'sum(x^2)'\npoints = 2\n"
    )
    work = tmp_path / "class" / "kim"
    assert derive("exercises", work, "--assignment", assignment).exit_code == 0
    assert "sum(e)" not in (work / "exercises.toml").read_text()
    with (work / "exercises.py").open("a") as file:
        file.write("def spread(x):\n    return x @ x\n")
    assert "1 unwritten, 1 passed" in derive("check", work).output
    with (work / "exercises.py").open("a") as file:
        file.write("def r_squared(ssr, sse):\n    while True:\n        pass\n")
    (work / "answer.md").write_text("sum(e) = 0")
    marks = derive("grade", tmp_path / "class", "--assignment", assignment, "--format", "csv", "--deadline", 3)
    assert marks.stdout.splitlines() == ["student,points,status,part 1,r_squared,spread", "kim,3.0,review,1.0,0.0,2.0"]


def test_the_page_on_built_in_exercises_has_a_title_and_says_which_law_is_broken():
    wrong = FunctionVerdict("ss_xx", "refuted", law="a shift changes nothing")
    mark = Mark("kim", "kim.py", (), (), (wrong,), (), 0, "wrong")
    page = feedback_pages(chosen_exercises(["ss_xx"]), [mark], "en")["index.html"]
    assert "<h1>Marks</h1>" in page and re.search("Breaks: +a shift changes nothing", page)


@pytest.mark.parametrize("latex", ["\\text{\x01}", r"\nonsense", r"\text{<u>&amp;</u>}", "", "{}"])
def test_a_formula_that_cannot_be_typeset_stays_text(latex):
    assert "<u>" not in formula(latex, "as written")


def test_built_in_exercises_can_be_chosen(tmp_path):
    derive("exercises", tmp_path, "--only", "ss_xy,logistic")
    assert "2 unwritten. Next: ss_xy." in derive("check", tmp_path).output
