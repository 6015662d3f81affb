"""Stage 1: what other programs draw or wrap around a table's text."""

import re

_RULE = re.compile(r"^(?=.*(?:[-=─━═]{3}|:-))[-=+|: \t\u2500-\u257f]+\r?$", re.MULTILINE)
_UPRIGHTS = re.compile("[│┃║┆]")
_QUOTED_LINE = re.compile(r'^"((?:[^"\n]|"")*+)"(?=\r?$)', re.MULTILINE)
_TOP_LINES = 10


def unwrap(text: bytes, head: bytes) -> bytes:
    """Every line stays a line, so that row numbers remain the file's."""
    lines = [line for line in head[:4000].decode(errors="replace").splitlines()[:_TOP_LINES] if line]
    if _is_quoted_whole(lines):
        return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text.decode()).encode()
    if b'"' not in head and any(map(_RULE.match, lines)):  # a rule inside quotes is someone's text
        return _UPRIGHTS.sub("|", _RULE.sub("", text.decode())).encode()
    return text


def _is_quoted_whole(lines: list[str]) -> bool:
    """A spreadsheet that opened a file into one column saves each row as one quoted cell."""
    if len(lines) < 2 or not all(map(_QUOTED_LINE.match, lines)) or re.search(r'^"[-\d.,]+"|, ', lines[0]):
        return False
    return any(0 < lines[0].count(sign) <= min(line.count(sign) for line in lines) for sign in ",;\t")
