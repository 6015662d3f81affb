import numpy as np
import pytest

from engine.data.column_edits import add_column, change_kind, delete_column, rename_column
from engine.data.document import Document
from engine.data.edits import delete_rows
from engine.data.ordering import RowFilter, shown_rows
from engine.data.pasting import put_texts
from engine.data.spec import ModelSpec
from engine.data.summary import ColumnSummary, blank_rows, summarise_column
from engine.files.reader import read_pasted
from engine.problems import SlopewiseError

DOCUMENT = Document(read_pasted("g,x,y\nb,3,1\na,,2\n7,1,3\nb,3,4\n").data, ModelSpec.of("y", "g", "x"))


def texts(document, name):
    return [document.data[name].text(value) for value in document.data[name].values.to_array()]


def test_the_model_follows_its_columns():
    assert rename_column(rename_column(DOCUMENT, "x", " dose "), "y", "z").spec == ModelSpec.of("z", "g", "dose")
    assert delete_column(DOCUMENT, "g").spec == ModelSpec.of("y", "x")
    assert delete_column(DOCUMENT, "y").spec.target is None
    added = add_column(DOCUMENT, "w", position=0)
    assert (added.data.names[0], texts(added, "w"), added.spec) == ("w", [""] * 4, DOCUMENT.spec)


@pytest.mark.parametrize("name", ["x", " "])
def test_names_are_unique_and_not_blank(name):
    with pytest.raises(SlopewiseError):
        add_column(DOCUMENT, name)
    with pytest.raises(SlopewiseError):
        rename_column(DOCUMENT, "y", name)


def test_a_change_of_kind_says_what_is_lost():
    change = change_kind(DOCUMENT, "g", "number")
    assert texts(change.document, "g") == ["", "", "7", ""]
    assert "3 cells" in change.problems[0].message
    there = change_kind(DOCUMENT, "x", "category")
    back = change_kind(there.document, "x", "number")
    assert (there.document.data["x"].levels, there.problems + back.problems) == (("1", "3"), ())
    assert texts(back.document, "x") == texts(DOCUMENT, "x")


def test_pasting_follows_the_given_rows_and_appends():
    pasted = put_texts(DOCUMENT, [3, 0], ["g", "x"], [["new", "1,5"], ["", ""], ["a", "1,200"]])
    assert texts(pasted, "g") == ["", "a", "7", "new", "a"]
    assert texts(pasted, "x") == ["", "", "1", "1.5", "1.2"]


@pytest.mark.parametrize(("cells", "message"), [(["a", "oops"], "“x”: “oops”"), (["a", "1", "2"], "room for 2")])
def test_a_bad_paste_is_refused(cells, message):
    with pytest.raises(SlopewiseError, match=message):
        put_texts(DOCUMENT, [0], ["g", "x"], [cells])


@pytest.mark.parametrize(
    ("column", "descending", "test", "rows"),
    [
        ("x", False, None, [2, 0, 3, 1]),
        ("x", True, None, [0, 3, 2, 1]),
        ("g", False, None, [2, 1, 0, 3]),
        ("y", True, RowFilter("g", "=", "b"), [3, 0]),
        (None, False, RowFilter("g", "=", "absent"), []),
        (None, False, RowFilter("g", "contains", "A"), [1]),
        (None, False, RowFilter("x", "≠", "3"), [2]),
        (None, False, RowFilter("x", "≥", "1,5"), [0, 3]),
        (None, False, RowFilter("x", "is blank"), [1]),
        (None, False, RowFilter(None, "is blank"), [1]),
    ],
)
def test_sorting_and_filtering(column, descending, test, rows):
    assert shown_rows(DOCUMENT.data, column, descending, test).tolist() == rows


def test_deleted_rows_are_not_shown_or_summarised():
    data = delete_rows(DOCUMENT.data, np.array([1]))
    assert (shown_rows(data).tolist(), blank_rows(data, ["x"]).tolist()) == ([0, 2, 3], [])
    assert summarise_column(data, "g").levels == ("7", "b")
    assert summarise_column(data, "x") == ColumnSummary(
        "x", "number", 3, 0, pytest.approx(7 / 3), pytest.approx((4 / 3) ** 0.5), 1, 3
    )
