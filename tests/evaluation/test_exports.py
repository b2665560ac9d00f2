import csv
import io

import polars as pl
import pytest

from ids_pipeline.evaluation import exports


def table(name):
    return pl.DataFrame({"class_name": [name], "gain": [-0.123456], "rows": [12000], "mcc": [None]})


@pytest.mark.parametrize("name", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =A1", "\t=A1"])
def test_csv_holds_no_formula_and_keeps_negative_numbers(name):
    assert list(csv.reader(io.StringIO(exports.csv(table(name)))))[1] == [f"'{name}", "-0.123456", "12000", ""]


def test_markdown_cells_hold_no_markup():
    assert exports.markdown(table("a|b\n<i>[x](y)")).splitlines() == [
        "| class name | gain | rows | mcc |",
        "| :-- | --: | --: | :-- |",
        r"| a\|b \<i\>\[x\](y) | -0.1235 | 12,000 | n/a |",
    ]


def test_latex_cells_hold_no_commands():
    row = exports.latex(table(r"[1] \input{x} 5% & a_b $")).splitlines()[4]
    assert row == r"{[}1] \textbackslash{}input\{x\} 5\% \& a\_b \$ & -0.1235 & 12,000 & n/a \\"
