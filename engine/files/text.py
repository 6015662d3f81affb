"""Stage 1: a file's bytes become UTF-8 text."""

import codecs
import re
from pathlib import Path

from .. import limits
from ..problems import Problem, SlopewiseError
from . import problems
from .wrappings import unwrap

_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_HEAD_BYTES = 1 << 16
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_MARKUP = re.compile(rb'\s*(<(!doctype|\?xml|html|table)|\{\s*"|\[\s*[{\[]|%PDF)', re.IGNORECASE)


class Source:
    """UTF-8 text, with the path of a file that holds the same, if there is one."""

    def __init__(self, text: bytes, path: Path | None = None) -> None:
        self._text: bytes | None = text
        self.path = path

    @property
    def text(self) -> bytes:
        if self._text is None:
            assert self.path
            self._text = tidy_lines(read_bytes(self.path))
        return self._text

    def release(self) -> None:
        """Free the text while pandas holds the file and its table. It is read again if needed."""
        if self.path:
            self._text = None


def read_bytes(path: Path) -> bytes:
    try:
        problems.check_bytes(path.stat().st_size, limits.MAX_FILE_BYTES, "The file")
        return path.read_bytes()
    except OSError as error:
        raise problems.cannot_read(path, error) from error


def decode(raw: bytes, path: Path, chosen: str | None) -> tuple[Source, str, list[Problem]]:
    """The text as UTF-8, the encoding that it was in, and a notice if that was a guess."""
    plain = not chosen and raw.isascii()  # then there is nothing to decode
    encoding = "utf-8" if plain else chosen or _detect(raw)
    try:
        encoding = codecs.lookup(encoding).name
        text = raw if plain else _as_utf8(raw, encoding)
    except (LookupError, ValueError) as error:
        raise SlopewiseError(
            "bad-encoding",
            f"Not all of the file is “{encoding}” text. Set the encoding that it was saved in, "
            "such as utf-8, cp1252, cp1251, gbk or shift_jis.",
        ) from error
    guessed = Problem(
        "guessed-encoding",
        "The file is not UTF-8, so it was read as Western European (cp1252). "
        "If letters look wrong, set the encoding, such as cp1250, cp1251, gbk or shift_jis.",
    )
    text = tidy_lines(text)
    unchanged = encoding.startswith("utf-8") and len(text) == len(raw) - 3 * raw.startswith(codecs.BOM_UTF8)
    source = Source(text, path if unchanged and path.is_file() else None)
    return source, encoding, [guessed] if encoding == "cp1252" and not chosen else []


def _detect(raw: bytes) -> str:
    import chardet  # slow to import

    encoding = chardet.detect(raw, max_bytes=len(raw), include_encodings=_DETECTED)["encoding"]
    if encoding is None:
        raise problems.not_a_table("a binary or compressed file")
    return encoding


def _as_utf8(raw: bytes, encoding: str) -> bytes:
    text = raw.decode(encoding)
    return raw if encoding.startswith("utf-8") else text.encode()


def tidy_lines(text: bytes) -> bytes:
    """Refuse what is not tabular text, and take out marks and padding that carry no data."""
    text = text.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").removesuffix(b"\x1a")
    head = text[:_HEAD_BYTES]
    if len(_CONTROL.findall(head)) > max(2, len(head) // 50):
        raise problems.not_a_table("a binary or compressed file")
    if _MARKUP.match(head):
        raise problems.not_a_table("a document (HTML, XML, JSON or PDF)")
    if re.search(rb"\r[^\n]", head):
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return unwrap(text, text[:_HEAD_BYTES])
