"""The formula and the workbook, recalculated by LibreOffice."""

import io
import shutil
import subprocess
from datetime import datetime

import numpy as np
import openpyxl
import pytest

from engine.data.column import Column
from engine.problems import SlopewiseError
from tests.export.cases import AWKWARD, CASES, assert_predicts, export, plain_rows, results_for, results_of, trial

# Each workbook costs LibreOffice a moment, so these stand for the rest. -2 is the row of unseen levels.
TYPED = [("years", 9), ("reference", 7), ("reference", -2), ("ordinal", 4), ("logs", 5), ("dates", 5), ("blanks", 3)]
TYPED += [("fills", 4), ("fills", 6), ("logistic", 2), ("awkward", 10), ("awkward", 1), ("truth", 1)]


def put(cell, column, value):
    """As a spreadsheet would hold it."""
    if value is not None and column.kind == "date":
        value = datetime.fromisoformat(value)
    if column.name == "member" and cell.row % 3:
        value = {"True": True, "False": False}.get(value, value)
    if column.name == "group" and cell.row % 2:
        value += " "
    cell.value = float(value) if value is not None and "size" in column.name else value
    if isinstance(cell.value, str):
        cell.data_type = "s"


def workbook(case, **options):
    return openpyxl.load_workbook(io.BytesIO(export(results_of(case), "xlsx")), **options)


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """openpyxl saves no results of formulas, so all that are read back come from LibreOffice."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder, book = tmp_path_factory.mktemp("sheets"), openpyxl.Workbook()
    for case, document in CASES.items():
        sheet, data, names = book.create_sheet(case), trial(case)[0], document.spec.predictor_names
        formula = export(results_of(case), "excel-formula").decode().strip()
        for number, row in enumerate(plain_rows(data, names), 2):
            for name in names:
                put(sheet.cell(number, data.names.index(name) + 1), data[name], row[name])
            sheet[f"AZ{number}"] = openpyxl.formula.translate.Translator(formula, "AZ2").translate_formula(
                f"AZ{number}"
            )
    book.save(folder / "formulas.xlsx")
    for case, number in TYPED:
        book, data = workbook(case), trial(case)[0]
        for at, (name, value) in enumerate(plain_rows(data, CASES[case].spec.predictor_names)[number].items(), 6):
            put(book["Predict"][f"B{at}"], data[name], value)
        book.save(folder / f"{case}{number}.xlsx")
    book = workbook("fills")
    book["Predict"]["B6"] = "1,5 or so"
    book.save(folder / "text.xlsx")
    workbook("dates").save(folder / "untouched.xlsx")
    command = [
        "soffice",
        f"-env:UserInstallation={(folder / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        "xlsx",
    ]
    subprocess.run([*command, "--outdir", folder / "out", *folder.glob("*.xlsx")], check=True, capture_output=True)
    return {path.stem: openpyxl.load_workbook(path, data_only=True) for path in (folder / "out").iterdir()}


def number(cell):
    return np.nan if cell.data_type == "e" else float(cell.value)


def test_the_formula_reproduces_the_predictions(recalculated, subtests):
    for case in CASES:
        with subtests.test(case):
            assert_predicts([number(cell) for cell in recalculated["formulas"][case]["AZ"][1:]], trial(case)[1])


def test_the_workbook_predicts_from_what_is_typed(recalculated, subtests):
    for case, row in TYPED:
        with subtests.test(case, row=row):
            assert_predicts(number(recalculated[f"{case}{row}"]["Predict"]["B1"]), trial(case)[1][row])
    stored = workbook("dates", data_only=True)["Predict"]["B1"].value
    assert_predicts(stored, number(recalculated["untouched"]["Predict"]["B1"]))


def test_text_is_not_filled_as_if_it_were_blank(recalculated):
    assert recalculated["text"]["Predict"]["B1"].value == "#N/A"


def test_the_workbook_keeps_every_digit_and_runs_no_name():
    book, terms = workbook("awkward"), results_of("awkward").terms
    rows = list(book["Coefficients"].iter_rows(min_row=2, values_only=True))
    assert [row[:3] for row in rows] == [(term.name, term.estimate, term.std_error) for term in terms]
    formulas = [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    assert {cell.parent.title for cell in formulas} == {"Predict"}
    assert not any(name in cell.value for cell in formulas for name in AWKWARD)


def test_a_formula_past_excels_limits_is_refused_but_the_workbook_is_not():
    random = np.random.RandomState(0)
    wide = [Column.of(f"x{at}", random.normal(size=9)) for at in range(400)]
    deep = [Column.of_labels("g", [f"a\n{at % 70}" for at in range(140)]), Column.of("y", range(140))]
    for columns in (wide, deep):
        results = results_for(columns, penalty="ridge", alpha=1.0)
        with pytest.raises(SlopewiseError, match="Export xlsx"):
            export(results, "excel-formula")
        sheet = openpyxl.load_workbook(io.BytesIO(export(results, "xlsx")))["Predict"]
        assert max(len(str(cell.value)) for row in sheet.iter_rows() for cell in row) < 200
