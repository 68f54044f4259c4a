"""The problems, the examples and the proofs' steps, as the browser's bridge judges them on CPython."""

import base64
import json
import re
from pathlib import Path

import pytest
from mkdocs.structure.files import Files

from derivations.site import bridge, practice, runtime

DOCS = Path(__file__).parents[2] / "docs"
SETS = sorted(file.stem for file in practice.FOLDER.glob("*.toml") if file.stem != "examples")


def ask(do="check", **request):
    request = {"do": do, "language": "en", "late": [], "seconds": 10} | request
    return json.loads(bridge.answer(json.dumps(request), lambda _: None))


@pytest.mark.parametrize("name", SETS)
def test_a_problem_is_solved_by_its_answer_and_not_by_its_start(name):
    (page,) = DOCS.glob(f"[bc]*/{name}.md")
    assert f"::: practice {name}\n" in page.read_text(encoding="utf-8")
    assert len(practice.problems(name)) in (2, 3)
    for problem in practice.problems(name):
        kept = problem.start if problem.kind == "finish" else problem.start[:-1]
        solved = ask(text="\n".join([*kept, *problem.answer]), assignment=problem.assignment)
        assert solved.get("outcome") == "right", (problem.ask, solved)
        unsolved = ask(text="\n".join(problem.start), assignment=problem.assignment)
        assert unsolved["outcome"] == {"slip": "wrong", "finish": "incomplete", "next": "review"}[problem.kind], problem


def test_every_chapter_and_lesson_ends_with_problems():
    assert sorted(page.stem for page in DOCS.glob("[bc]*/*.md") if page.stem != "index") == SETS


def test_the_examples_get_the_verdicts_that_their_names_promise():
    examples = practice.examples()
    verdicts = [ask(text=each["text"])["status"] for each in examples if "assignment" not in each]
    assert verdicts == ["proved", "refuted", "refuted", "proved", "proved"]


def test_a_lone_line_is_a_claim_or_else_a_sentence():
    assert ask(text="\nbeta1 = Sxy/Sxx\n")["lines"][0]["line"] == 2
    assert ask(text="Therefore we see that $SST = SSR + SSE$.")["status"] == "proved"
    assert "two ways" in ask(text="RR = ad/bc")["error"]
    assert re.search("[가-힣]", ask(text="RR = ad/bc", language="ko")["error"])


def test_a_late_relation_is_passed_over_and_too_many_end_the_check():
    text = "\n".join(f"SST + {k} = SSR + SSE + {k}" for k in range(5))
    assert [line["status"][0] for line in ask(text=text, late=[1])["lines"]] == list("puppp")
    lines = ask(text=text, late=[0, 2, 3])["lines"]
    assert [line["status"][0] for line in lines] == list("upuuu")
    assert "stopped after 10 s" in lines[3]["details"][0]
    assert "not tried" in lines[4]["details"][0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_a_file_is_decoded_as_on_the_command_line(encoding):
    text = "따라서 $SST = SSR + SSE$이다."
    opened = ask("open", name="답.md", base64=base64.b64encode(text.encode(encoding)).decode())
    assert opened == {"text": text, "format": "markdown"}


def test_a_file_that_is_not_text_is_refused_by_its_own_name():
    assert ask("open", name="a.png", base64=base64.b64encode(b"\x89PNG\0\0\0").decode())["error"].startswith("a.png is")


def test_code_that_does_not_load_or_lacks_the_function_is_told_so():
    assert "ZeroDivisionError" in ask("code", name="ss_xx", code="1/0")["error"]
    assert ask("code", name="ss_xx", code="")["summary"] == "ss_xx: unwritten"


def test_without_npm_the_build_goes_on_and_says_so_in_one_line(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not list(runtime.on_files(Files([]), None))
    (line,) = capsys.readouterr().err.splitlines()
    assert "npm" in line
