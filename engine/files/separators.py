"""Stage 2, for text: finding what separates the cells, and splitting lines by it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..problems import SlopewiseError
from .cells import quoted
from .options import FIXED, SEPARATORS, SPACES
from .shape import cell_type

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_END = "\0"  # no text holds this, so a row that does shows whether the last quote was closed
_SAMPLE_LINES = 80
_SAMPLE_CELLS = 30


@dataclass(frozen=True)
class Splitter:
    separator: str
    starts: tuple[int, ...] = ()  # of the columns, for FIXED

    def rows(self, text: str, whole: bool = True) -> Iterator[tuple[list[str], int]]:
        """Each row, with the number of lines used so far. Text that is not `whole` may end inside quotes."""
        lines = io.StringIO(text, newline="")
        if self.separator in (SPACES, FIXED):
            yield from ((self._split_aligned(line), number) for number, line in enumerate(lines, 1))
            return
        reader = csv.reader([*lines, _END], delimiter=self.separator, skipinitialspace=True)
        try:
            for row in reader:
                if not row or not row[-1].endswith(_END):
                    yield row, reader.line_num
                elif whole and row != [_END]:
                    raise _open_quote(row[-1])
        except csv.Error as error:
            if whole:
                raise SlopewiseError(
                    "long-cell", "A cell runs on for over 130,000 characters. Look for an unclosed quotation mark."
                ) from error

    def _split_aligned(self, line: str) -> list[str]:
        if self.separator == SPACES:
            return [bare or inside.replace('""', '"') for inside, bare in _WORD.findall(line)]
        if any(line[start - 1 : start].strip() for start in self.starts[1:]):  # a title, or a row out of line
            return re.split(r"\s\s+", line.strip())
        return [line[start:end] for start, end in pairwise((*self.starts, None))]


def choose_splitter(head: str, chosen: str | None) -> Splitter:
    lines = head.splitlines()
    if chosen is None and (declared := re.match(r'"?sep=([^"\r\n])', head)):
        chosen = declared[1]
    if chosen is not None:
        if chosen != FIXED and (len(chosen) != 1 or not chosen.isascii() or chosen in '"\r\n\0'):
            raise SlopewiseError(
                "bad-separator", f"{quoted(chosen)} cannot separate cells. Give one sign, such as “;”."
            )
        return _splitter(chosen, lines)
    uncommented = [line for line in lines if line.strip() and not line.startswith("#")]
    sample = [line[:20_000] for line in uncommented or lines][:_SAMPLE_LINES]
    one_column = Splitter("\t")
    if sample and cell_type(sample[0]) == "word" and not re.search(r"[,;|\t]", sample[0]):
        types = {cell_type(line.strip()) for line in sample[1:]}
        two_columns = " " in sample[0].strip() and all(re.search(r"\d \d{3}\b", line) for line in sample[1:])
        if "word" not in types and not two_columns:
            return one_column  # its commas are decimal marks, and its spaces part dates from times
    scores = {splitter: _score(splitter, sample) for splitter in (_splitter(s, sample) for s in SEPARATORS.values())}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.5 else one_column


def _splitter(separator: str, lines: list[str]) -> Splitter:
    if separator != FIXED:
        return Splitter(separator)
    aligned = [line for line in lines if "  " in line.strip() and not line.startswith("#")]
    inked = {found.start() for line in aligned for found in re.finditer(r"\S", line)}
    return Splitter(FIXED, (0, *(after for before, after in pairwise(sorted(inked)) if after - before > 2)))


def _score(splitter: Splitter, lines: list[str]) -> float:
    """High where rows are equally long, the first one too, and the cells are numbers or dates."""
    rows = [row for row, _ in splitter.rows("\n".join(lines), whole=False)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width, count = widths.most_common(1)[0]
    types = [cell_type(cell.strip()) for row in rows if len(row) > 1 for cell in row[:_SAMPLE_CELLS]]
    values = sum(found in ("number", "date") for found in types) / max(1, len(types) - types.count("blank"))
    regular = (count + widths.total()) / (2 * len(rows)) + (0.5 if len(rows[0]) == width else 0)
    # Spaces also occur inside cells, so they need stronger evidence than a sign does.
    return regular + values - {SPACES: 0.55, FIXED: 0.56}.get(splitter.separator, 0)


def _open_quote(cell: str) -> SlopewiseError:
    start = quoted(cell.removesuffix(_END).partition("\n")[0])
    return SlopewiseError("open-quote", f"The quotation mark before {start} is never closed. Close or remove it.")
