"""Whose files are whose, in folders and in the archives that platforms export."""

import io
import unicodedata
import zipfile

import pytest

from derivations.grading import archives
from derivations.grading.submissions import handed_in


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def found(path):
    with handed_in(path) as submissions:
        return {each.student: [file.name for file in each.files] or each.problems for each in submissions}


LAYOUTS = [
    (["kim.md", "kim.py", "lee/q1.md", "lee/more/q2.tex"], {"kim": 2, "lee": 2}),
    (["kim.md", "._kim.md", "__MACOSX/kim.md", "~$kim.docx", "set.toml", ".git/config"], {"kim": 1}),
    (["export/HW1/kim.md", "export/HW1/lee.md"], {"kim": 1, "lee": 1}),
    (["kim/answer.md"], {"kim": 1}),
    (["A/kim/hw.md", "A/lee/hw.md", "B/kim/hw.md", "B/park/hw.md"], {"A/kim": 1, "A/lee": 1, "B/kim": 1, "B/park": 1}),
    (["kim(7)/Submission attachment(s)/hw.md", "kim(7)/timestamp.txt", "lee(8)/a.md"], {"kim(7)": 2, "lee(8)": 1}),
    (
        [f"{name}_assignsubmission_file_/hw.md" for name in ("김민수_11", "김민수_12", "Ann Lee_13")],
        {"김민수 (11)": 1, "김민수 (12)": 1, "Ann Lee": 1},
    ),
    (["kim_1_20_hw.md", "kim_1_21_plot.png", "lee_LATE_2_22_hw_2.md"], {"kim": 2, "lee": 1}),
    (["HW 1_s01_attempt_2026-03-02-10-00-00_a.md", "HW 1_s01_attempt_2026-03-02-10-00-00.txt"], {"s01": 2}),
    ([unicodedata.normalize("NFD", "박지은.md")], {"박지은": 1}),
]


@pytest.mark.parametrize(("names", "students"), LAYOUTS)
def test_a_folder_and_its_zip_file_have_the_same_students(tmp_path, names, students):
    for name in names:
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).touch()
    (tmp_path / "class.zip").write_bytes(zipped(dict.fromkeys(names, "")))
    for path in ("class", "class.zip"):
        assert {student: len(files) for student, files in found(tmp_path / path).items()} == students


def test_a_lone_file_is_a_class_of_one(tmp_path):
    (tmp_path / "kim.md").touch()
    (tmp_path / "lee.docx").write_bytes(zipped({"word/document.xml": ""}))
    assert found(tmp_path / "kim.md") == {"kim": ["kim.md"]}
    assert found(tmp_path / "lee.docx") == {"lee": ["lee.docx"]}


def test_names_from_korean_windows(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"XXXX.md": ""}).replace(b"XXXX", "학생".encode("cp949")))
    assert found(tmp_path / "class.zip") == {"학생": ["학생.md"]}


def test_a_students_archive_is_unpacked_and_a_bad_one_still_gets_its_row(tmp_path):
    nested = zipped({"hw.md": ""})
    for _ in range(archives.MAX_DEPTH):
        nested = zipped({"again.zip": nested})
    many = zipped({str(number): "" for number in range(2_001)})
    inside = {"kim.zip": zipped({"work\\hw.md": ""}), "bad.zip": b"PK", "deep.zip": nested, "many.zip": many}
    (tmp_path / "class.zip").write_bytes(zipped(inside | {"empty/": ""}))
    students = found(tmp_path / "class.zip")
    assert students.pop("kim") == ["hw.md"] and students.pop("empty") == []
    codes = {student: problems[0].code for student, problems in students.items()}
    assert codes == {"bad": "archive_damaged", "deep": "archive_too_large", "many": "archive_too_large"}


def test_nothing_is_unpacked_outside_its_folder_or_past_the_allowance(tmp_path):
    (archive := tmp_path / "class.zip").write_bytes(zipped({"../out.md": "0" * 5_000}))
    with pytest.raises(ValueError, match="too large"):
        archives.unpack(archive, tmp_path / "inner", archives.Allowance(size=4_000))
    assert not (tmp_path / "inner").exists()
    archives.unpack(archive, tmp_path / "inner", archives.Allowance())
    assert (tmp_path / "inner" / "out.md").exists() and not (tmp_path / "out.md").exists()


def test_a_class_that_cannot_be_marked_is_refused(tmp_path):
    with pytest.raises(ValueError, match="has no submissions"):
        found(tmp_path)
    (tmp_path / "class.zip").write_bytes(zipped({"kim.md": "x"})[:-9])
    with pytest.raises(ValueError, match="cannot be unpacked"):
        found(tmp_path / "class.zip")
