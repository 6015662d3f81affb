"""What the dialog offers: the engine's formats, and those that need Qt."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.export.formats import FORMATS, Export, Format
from engine.export.results import Results
from engine.export.svg import Canvas


@dataclass(frozen=True)
class Offer:
    name: str
    title: str
    suffix: str
    about: str

    @classmethod
    def of(cls, form: Format) -> "Offer":
        return cls(form.name, form.title, form.suffix, form.about)

    @property
    def is_picture(self) -> bool:
        return self.name in ("png", "svg")

    @property
    def can_be_copied(self) -> bool:
        return self.name not in ("xlsx", "pdf")


OFFERS = (
    *map(Offer.of, FORMATS.values()),
    Offer("pdf", "PDF report", ".pdf", "The report on A4 pages."),
    Offer("png", "Plot as PNG", ".png", "As it is on screen, at three times the resolution."),
    Offer("svg", "Plot as SVG", ".svg", "As it is on screen, in a form that scales and can be edited."),
)


@dataclass(frozen=True)
class Prepared:
    """All that can be made away from the GUI thread."""

    export: Export | None  # None for PDF, which is printed from `report`
    text: bytes = b""  # to preview
    report: tuple[str, Sequence[Canvas]] | None = None


def prepare(offer: Offer, results: Results) -> Prepared:
    export = FORMATS[offer.name].render(results) if offer.name in FORMATS else None
    if export is None or offer.name == "html":
        from engine.export.report import printable  # its libraries are slow to import

        return Prepared(export, report=printable(results))
    return Prepared(export, (FORMATS["text"].render(results) if offer.name == "xlsx" else export).content)
