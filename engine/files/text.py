"""Stage 1: a file's bytes become UTF-8 text."""

import codecs
import re

import chardet

from ..problems import Problem, SlopewiseError
from . import problems

_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_HEAD_BYTES = 1 << 16
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_MARKUP = re.compile(rb'\s*(<(!doctype|\?xml|html|table)|\{\s*"|\[\s*[{\[]|%PDF)', re.IGNORECASE)


def decode(raw: bytes, chosen: str | None) -> tuple[bytes, str, list[Problem]]:
    """The text as UTF-8, the encoding that it was in, and a notice if that was a guess."""
    # Without a line end, a last accented letter passes for UTF-8 that was cut short.
    whole = raw + b"\n\n" if raw[-1:] >= b"\x80" or raw[-2:-1] >= b"\x80" else raw
    encoding = chosen or chardet.detect(whole, max_bytes=len(whole) + 1, include_encodings=_DETECTED)["encoding"]
    if encoding is None:
        raise problems.not_a_table("a binary or compressed file")
    try:
        encoding = codecs.lookup(encoding).name
        # Detection has checked UTF-8 already, and a large file is better not copied.
        text = raw if encoding == "utf-8" and not chosen else raw.decode(encoding).encode()
    except (LookupError, ValueError) as error:
        raise SlopewiseError(
            "bad-encoding",
            f"The file cannot be read as “{encoding}” text. Set the encoding that it was saved in, "
            "such as utf-8, cp1252, cp1251, gbk or shift_jis.",
        ) from error
    guessed = Problem(
        "guessed-encoding",
        "The file is not UTF-8, so it was read as Western European (cp1252). "
        "If letters look wrong, set the encoding, such as cp1250, cp1251, gbk or shift_jis.",
    )
    return tidy_lines(text), encoding, [guessed] if encoding == "cp1252" and not chosen else []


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
    return text
