"""The command, run as a user types it."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import numeric
from numeric import datasets, glm, lm

PRODUCT = """--where 'prod_no == "45231-3B660"'"""


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def table(text):
    return pd.read_csv(io.StringIO(text), index_col=0)


def test_fit_prints_the_summary_alone(regress):
    done = regress('fit aircon "y ~ x"')
    assert done.out.strip() == str(lm("y ~ x", datasets.load("aircon")).summary()).strip()
    assert not done.err


@pytest.mark.parametrize("large", [False, True])
def test_json_and_csv_keep_every_digit(regress, monkeypatch, large):
    monkeypatch.setattr("numeric.tables.file_parts.WHOLE_BYTES", 0 if large else 10**9)
    datasets.load("nodal").to_csv("nodal.txt", sep=";", index=False)
    fit = glm("r ~ .", datasets.load("nodal"), family="binomial")
    line = 'fit nodal.txt "r ~ ." --family binomial --odds-ratios --format'
    result = strict_json(regress(f"{line} json").out)
    assert [row["estimate"] for row in result["coefficients"]] == fit.coef.tolist()
    assert result["statistics"]["aic"] == fit.aic
    assert table(regress(f"{line} csv").out)["odds_ratio_upper"].tolist() == fit.odds_ratios()["upper"].tolist()


def test_json_is_valid_with_aliased_and_infinite_estimates(regress):
    done = regress('fit - "y ~ x + I(2 * x)" --family binomial --format json', stdin="x,y\n0,0\n0,1\n1,1\n1,1\n")
    assert [row["estimate"] for row in strict_json(done.out)["coefficients"]][1:] == ["Inf", None]
    assert done.err.startswith("Warning: ")


def test_csv_holds_no_spreadsheet_formula(regress):
    rows = "@g,y\n=1+1,-1\n=1+1,-2\n+cmd,3\n+cmd,5\n"
    lines = regress('predict - "y ~ ." --format csv', stdin=rows).out.splitlines()
    assert lines[0] == "row,y,'@g,fit"
    assert lines[1].startswith("1,-1,'=1+1,-1.")
    assert lines[3].startswith("3,3,'+cmd,")


def test_the_dot_leaves_out_what_the_filter_makes_constant(regress):
    done = regress(f'fit gaskets "c_thickness ~ . - prod_date - s_no" {PRODUCT} --format json')
    assert "constant in these rows: prod_no, prod_name, degree." in done.err
    assert "simulated" in done.err
    assert strict_json(done.out)["statistics"]["nobs"] == 1500


def test_a_bad_cell_matters_only_where_it_is_used(regress):
    rows = "x,y,z\n1,2,3\n2,5,4\n3,5,oops\n4,9,1\n"
    regress('fit - "y ~ x"', stdin=rows)
    regress('fit - "y ~ . - z"', stdin=rows)
    assert "line 4" in regress("describe -", stdin=rows).err
    assert "line 4 of standard input" in regress('fit - "y ~ ."', status=1, stdin=rows).err
    regress('fit - "y ~ ." --missing oops', stdin=rows)


def test_weights_and_clusters_are_read_though_the_formula_lacks_them(regress):
    fit = lm("mpg ~ wt", datasets.load("mtcars"), weights="1 / hp").robust(cluster="cyl")
    done = regress('fit mtcars "mpg ~ wt" --weights "1 / hp" --cluster cyl --intervals --level 0.9 --format csv')
    assert table(done.out)["lower"].tolist() == pytest.approx(fit.confint(0.9)["lower"].tolist())


def test_anova(regress):
    assert table(regress('anova aircon "y ~ x" --format csv').out).loc["x", "F value"] == pytest.approx(
        51.667, abs=1e-3
    )
    assert "Type II" in regress('anova warpbreaks "breaks ~ wool * tension" --type 2').out
    assert "Model 2: y ~ Po1 + Ineq" in regress('anova uscrime "y ~ Po1" "y ~ Po1 + Ineq"').out


def test_predictions_from_typed_rows_and_from_a_file(regress):
    Path("old.csv").write_text("grade,x,y\n1,1,3\n1,2,5.5\nA,1,4\nA,3,9\nB,2,1\nB,5,8\n")
    Path("new.csv").write_text("x,grade\n4,1\n2.5,1\n")
    new = {"x": [4, 2.5], "grade": ["1", "1"]}
    expected = lm("y ~ .", "old.csv").predict(new, interval="prediction")["upper"].tolist()
    for rows in "new.csv", '--at "x=4, grade=1" --at x=2.5,grade=1':
        done = regress(f'predict old.csv "y ~ ." {rows} --interval prediction --format csv')
        assert table(done.out)["upper"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "terms"),
    [
        ("", "M Ed Po1 M.F U1 U2 Ineq Prob"),
        ("--direction forward", "Po1 Ineq Ed M Prob U2"),
        ("--start Time --keep So --criterion bic", "So Po1 Ineq Ed M Prob U2"),
    ],
)
def test_step(regress, options, terms):
    result = strict_json(regress(f'step uscrime "y ~ ." {options} --format json').out)
    assert {row["term"] for row in result["coefficients"][1:]} == set(terms.split())


def test_subsets(regress):
    models = table(regress('subsets uscrime "y ~ ." --max-size 2 --format csv').out)
    assert models.loc[2, "terms"] == "Po1 + Ineq"


def test_describe_and_cor(regress):
    counts = strict_json(regress("describe gaskets prod_no prod_date --format json").out)["counts"]
    assert counts["prod_no"]["45231-3B660"] == 1500
    groups = table(regress(f'describe gaskets mpa --by "c_thickness > 30" {PRODUCT} --format csv').out)
    assert groups["rows"].tolist() == [1452, 48]
    assert regress("cor uscrime GDP Ineq Prob --with y").out.split() == [
        "y",
        "GDP",
        "0.441",
        "Prob",
        "-0.427",
        "Ineq",
        "-0.179",
    ]


@pytest.mark.parametrize(
    "line",
    [
        'box warpbreaks breaks --by "interaction(wool, tension)"',
        f"series gaskets c_thickness --x prod_date --limits 20 30 {PRODUCT}",
        "scatter aircon y --x x",
        "correlations nodal",
        'line aircon "y ~ x"',
        'odds-ratios nodal "r ~ xray" --family binomial',
    ],
)
def test_plots(regress, line):
    regress(f"plot {line} -o picture.svg")
    assert ("Simulated data" in Path("picture.svg").read_text(encoding="utf-8")) == ("gaskets" in line)


def test_the_report_says_which_rows_it_is_about(regress):
    regress('report aircon "y ~ x" --where "x > 11"')
    assert "9 of 10 rows" in Path("report.html").read_text(encoding="utf-8")


def test_the_report_takes_clustered_errors_and_then_advises_no_others(regress):
    regress('report quine "Days ~ Eth + Sex" --cluster Age')
    page = Path("report.html").read_text(encoding="utf-8")
    assert "4 clusters of Age" in page and "Robust standard errors" not in page


def test_a_file_is_replaced_only_on_request_and_only_by_a_result(regress):
    Path("out.json").write_text("mine")
    assert "--force" in regress('fit aircon "y ~ x" -o out.json', status=1).err
    regress('fit aircon "y ~ z" -o out.json --force', status=1)
    assert Path("out.json").read_text() == "mine"
    regress('fit aircon "y ~ x" -o out.json --force')
    assert strict_json(Path("out.json").read_text())["formula"] == "y ~ x"
    assert [path.name for path in Path().iterdir()] == ["out.json"]


@pytest.mark.parametrize(
    "line",
    [
        'fit in/d.csv "y ~ x" -o in/d.csv',
        'fit in "y ~ x" -o link.csv',
        'predict aircon "y ~ x" in/d.csv -o in/../in/d.csv',
        'report in/d.csv "y ~ x" -o link.html',
    ],
)
def test_no_output_replaces_an_input(regress, line):
    Path("in").mkdir()
    Path("in/d.csv").write_text(rows := "x,y\n1,2\n2,5\n3,5\n")
    Path("link.csv").symlink_to("in/d.csv"), Path("link.html").symlink_to("in/d.csv")
    assert "is being read" in regress(f"{line} --force", status=1).err
    assert Path("in/d.csv").read_text() == rows


def test_a_replaced_file_keeps_its_permissions(regress):
    Path("out.txt").touch()
    Path("out.txt").chmod(0o640)
    regress('fit aircon "y ~ x" -o out.txt --force')
    assert Path("out.txt").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(("error", "status"), [(OSError(28, "No space left"), 1), (KeyboardInterrupt(), 130)])
def test_a_write_that_fails_leaves_nothing(regress, monkeypatch, error, status):
    def fail(_):
        raise error

    monkeypatch.setattr("os.fsync", fail)
    assert (status == 130) != ("out.txt: No space left" in regress('fit aircon "y ~ x" -o out.txt', status).err)
    assert not list(Path().iterdir())


def test_ctrl_c_ends_the_command_even_inside_a_library_that_swallows_it():
    program = """if True:
        import contextlib, signal, sys, numeric.cli
        def compiling(*_):
            with contextlib.suppress(KeyboardInterrupt):
                signal.raise_signal(signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        numeric.datasets.about, sys.argv = compiling, ["regress", "datasets", "aircon"]
        numeric.cli.main()
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_file_wins_over_a_data_set_of_its_name(regress):
    Path("aircon").write_text("a,b\n1,2\n")
    assert "Rows: 1." in regress("describe aircon").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('fit airconn "y ~ x"', "Did you mean 'aircon'"),
        ('fit "y ~ x" aircon', "before the formula"),
        ('fit warpbreaks "breaks ~ tension" --where "wool == A"', "quotes of its own"),
        ('fit absent.csv "y ~ x"', "no file absent.csv"),
        ('fit uscrime "y ~ ineq"', "Did you mean Ineq"),
        ('fit aircon "y ~ x" --where "x > 99"', "No row satisfies"),
        ('fit aircon "y ~ x" --odds-ratios', "--family binomial"),
        ('fit aircon "y ~ x" --link log', "need a --family"),
        ('fit aircon "y ~ x" --sep ";"', "bundled"),
        ('fit aircon "y ~ x" -o no/such.txt', "folder that exists"),
        ('fit aircon "y ~ x" -o fit.xlsx', "not .xlsx"),
        ('fit aircon "y ~ x" -o fit.tex', "not .tex"),
        ('fit aircon "y ~ x" -o fit.csv --format json', "not .csv"),
        ('report aircon "y ~ x" -o fit.pdf', ".html or .htm file, not .pdf"),
        ('fit aircon "logit(y) ~ x"', "Write log(p / (1 - p))"),
        ('predict aircon "y ~ x" --at 50', "names and values"),
        ('predict mtcars "mpg ~ wt + hp" --at wt=3 --at hp=100', "whole row"),
        ('predict mtcars "mpg ~ wt + log(hp)" --at wt=3', 'also needs hp, as in --at "wt=3, hp=VALUE"'),
        ("cor warpbreaks --with wool", "does not hold numbers"),
        ("plot box aircon", "Name one column"),
        ("plot box aircon y --limits 1 2", "does not apply"),
        ("plot line aircon", "one formula"),
        ("plot box aircon y -o box.doc", ".png, .svg or .pdf"),
    ],
)
def test_bad_input_is_one_sentence_on_standard_error(regress, line, message):
    done = regress(line, status=1)
    assert done.err.startswith("Error: ")
    assert message in done.err
    assert not done.out


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt(), 130), (MemoryError(), 1), (KeyError("x"), 1)])
def test_nothing_ends_in_a_traceback(regress, monkeypatch, error, status):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(numeric, "lm", fail)
    assert "Traceback" not in regress('fit aircon "y ~ x"', status).err


def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "numeric", "datasets"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_criterion_may_be_in_capitals(regress):
    for command in ("step", "subsets"):
        line = f'{command} mtcars "mpg ~ wt + hp + drat" --criterion'
        assert regress(f"{line} BIC").out == regress(f"{line} bic").out


def test_the_list_of_commands_cuts_no_summary_short(regress):
    assert "..." not in regress("--help").out.partition("Commands:")[2]


@pytest.mark.parametrize("command", ["anova", "compare", "cor", "datasets", "means", "plot", "predict"])
def test_a_usage_line_marks_each_argument_once(regress, command):
    usage = regress(f"{command} --help").out.partition("\n")[0]
    assert "[[" not in usage and usage.count("...") <= 1


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "numeric", "fit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Examples:" in done.stdout
    assert not {"numpy", "pandas", "rich"} & set(done.stderr.split())


def test_a_header_in_other_letters_gives_the_same_fit(regress):
    cars = datasets.load("mtcars")[["mpg", "wt", "hp", "am"]].rename(columns={"hp": "t"})
    cars.to_csv("plain.csv", index=False)
    cars.rename(columns=str.upper).to_csv("upper.csv", index=False)
    line = 'fit {}.csv "mpg ~ poly(wt, 2, raw = TRUE)" --weights t --where "am == 1"'
    assert regress(line.format("upper")).out == regress(line.format("plain")).out
    fit = lm("mpg ~ log(wt)", ["plain.csv", "upper.csv"])
    assert list(fit.predict("upper.csv")) == pytest.approx(list(lm("mpg ~ log(wt)", cars).fitted))
    assert list(lm("MPG ~ poly(WT, 1, raw = T) + .", "plain.csv").coef.index)[2:] == ["WT", "t", "am"]


def test_names_that_differ_only_in_case_are_never_guessed(regress):
    Path("both.csv").write_text("y,Ab,AB\n1,2,3\n2,1,5\n4,4,4\n")
    assert "Did you mean" in regress('fit both.csv "y ~ ab"', status=1).err


def test_fit_by_group(regress):
    expected = lm("breaks ~ tension", datasets.load("warpbreaks"), by="wool").tidy().reset_index()
    line = 'fit warpbreaks "breaks ~ ." --by wool'
    assert table(regress(f"{line} --format csv").out).std_error.tolist() == pytest.approx(expected.std_error.tolist())
    assert [row["wool"] for row in strict_json(regress(f"{line} --format json").out)["statistics"]] == ["A", "B"]
    assert "--where" in regress(f"{line} --intervals", status=1).err
