"""The formats that people read: text, CSV, LaTeX and the report."""

import csv
import io
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

from engine.data.column import Column
from engine.export.figures import MOST_POINTS, fit_figure
from engine.export.formats import FORMATS
from engine.views.settings import ViewSettings
from tests.export.cases import AWKWARD, CASES, export, results_for, results_of


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(content.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("case", CASES)
def test_every_model_gets_a_whole_report(case):
    content, results = export(results_of(case), "html"), results_of(case)
    page = Page(content)
    assert not page.tags & {"script", "img", "link", "i"}
    assert not page.attributes & {"src", "href"}
    assert {term.name for term in results.terms} <= set(page.texts)
    assert all(check.verdict in "".join(page.texts) for check in results.checks)
    plots = re.findall(r"<svg.*?</svg>", content.decode(), re.DOTALL)
    assert len([ElementTree.fromstring(plot) for plot in plots]) >= 4
    assert not re.search(r"\bnan\b|\binf\b|\bNone\b", content.decode())


DEGENERATE = {
    "two points": ([1, 2], [3, 5], {}),
    "constant": ([1, 2, 3], [0.1] * 3, {}),
    "zeros": ([1, 2, 3], [0] * 3, {}),
    "one point": ([2], [3], {"intercept": False}),
    "offset": (1.7e9 + np.arange(5), [1, 3, 5, 7, 9], {}),
    "separated": ([1, 2, 3, 4], [0, 0, 1, 1], {"family": "logistic"}),
    "flattened": ([-1, -1, 1, 1], [-2, -2, 2, 2], {"penalty": "lasso", "alpha": 2.0}),
}


@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_fits_export_in_every_format(case):
    x, y, settings = DEGENERATE[case]
    results = results_for([Column.of("x", x), Column.of("y", y)], **settings)
    for form in FORMATS.keys() - {"xlsx"}:
        assert not re.search(r"\bnan\b", export(results, form).decode()), form
    assert export(results, "xlsx").startswith(b"PK")


def test_the_plotted_line_passes_through_points_that_lie_on_it():
    fit = results_for([Column.of("x", [1, 2, 3, 4]), Column.of("y", [3, 5, 7, 9])]).fit
    plot = ElementTree.fromstring(fit_figure(fit, ViewSettings()).canvas.svg)
    points = np.array([[float(dot.get("cx")), float(dot.get("cy"))] for dot in plot.findall(".//{*}circle")])
    path = plot.find("{*}path[@stroke-width]").get("d")
    line = np.array(re.findall(r"([\d.]+) ([\d.]+)", path), float)
    assert len(points) == 4
    np.testing.assert_allclose(np.interp(points[:, 0], *line.T), points[:, 1], atol=0.2)


def test_a_report_of_large_data_draws_a_sample_and_says_so():
    x = np.random.RandomState(0).normal(size=(2, 50_000))
    results = results_for([Column.of("x", x[0]), Column.of("y", x.sum(axis=0))])
    figure = fit_figure(results.fit, ViewSettings())
    assert figure.canvas.svg.count("h.1") == MOST_POINTS
    assert "2,000 of the 50,000 rows" in figure.caption
    assert len(export(results, "html")) < 1_000_000


def test_csv_has_every_digit_and_no_formula():
    rows, terms = (
        list(csv.DictReader(io.StringIO(export(results_of("awkward"), "csv").decode()))),
        results_of("awkward").terms,
    )
    assert [float(row["estimate"]) for row in rows] == [term.estimate for term in terms]
    assert [row["name"] for row in rows] == ["'=1+1" if term.name == "=1+1" else term.name for term in terms]


def test_text_accounts_for_every_row():
    text = " ".join(export(results_of("edited"), "text").decode().split())
    assert re.search(r"4\d of 59 rows fitted, 1\d held out for testing \(seed 3\), 2 excluded", text)
    assert "Metric Train Test" in text
    assert "33 of 60 rows fitted, 27 left out as blank" in " ".join(
        export(results_of("blanks"), "text").decode().split()
    )


def test_text_warns_where_the_rounded_equation_would_mislead():
    assert b"(year \xe2\x88\x92 2005)^6" in b" ".join(export(results_of("years"), "text").split())
    assert b"Raw powers" not in export(results_of("line"), "text")


def test_latex_escapes_names():
    text = export(results_of("awkward"), "latex").decode()
    assert r"\{\{7{*}7\}\} \$\_\%\&\#\textasciicircum{}\textasciitilde{}" in text
    assert not any(name in text for name in (AWKWARD[0], *AWKWARD[2:6]))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles(tmp_path):
    body = b"\n".join(export(results_of(case), "latex") for case in CASES)
    start = rb"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "all.tex").write_bytes(start + b"\n" + body + rb"\end{document}")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "all.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")
