"""Turning a file's bytes into UTF-8, with one rule for what ends a line."""

import codecs
import re

from .._core import Decoder, Error

# Python's names for encodings that the WHATWG standard knows by others.
_LABELS = {
    "utf-8-sig": "utf-8",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
    "cp950": "big5",
    "big5hkscs": "big5",
    "euc_jp": "euc-jp",
    "euc_kr": "euc-kr",
}
_BOM = codecs.BOM_UTF8
_LONE_CR = re.compile(rb"\r(?!\n)")
# A pattern that starts with a literal is searched for at 2.5 GB/s, faster than by `bytes.find`.
_BOMS_AFTER_LF = re.compile(b"\n%b(?:%b)*" % (_BOM, _BOM))


def decoder_for(encoding: str) -> Decoder:
    """The decoder for a WHATWG label, or else for one of Python's names."""
    try:
        return Decoder(encoding)
    except Error as unknown:
        try:
            name = codecs.lookup(encoding).name
            return Decoder(_LABELS.get(name, name))
        except (LookupError, Error):
            raise unknown from None


def _with_lf_endings(text: bytes) -> bytes:
    if b"\r" not in text:
        return text
    if not _LONE_CR.search(text):
        return text.replace(b"\r", b"")
    return text.replace(b"\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


class LineDecoder:
    """Decodes a file piece by piece. LF, CRLF, CR CR LF and a lone CR each end one line.

    Endings become LF, unless they are to be kept. A byte order mark goes from the start of any
    line, where joining files with `cat` leaves one.
    """

    def __init__(self, encoding: str, keep_endings: bool) -> None:
        self._decoder, self._keep_endings = decoder_for(encoding), keep_endings
        # The CRs that ended the last piece. An LF may yet make one ending of them.
        self._open_ending = b""
        self._at_line_start = True
        self.line = 1
        """The line that decoding has reached or, after an error, the one that has the fault."""

    def decode(self, raw: bytes) -> bytes:
        """The next piece, in which no ending is cut in two. An empty `raw` ends the file."""
        if b"\r" in raw and b"\n" not in raw:
            # The core counts only LFs, so it could not say which of these lines has a fault.
            return b"".join(map(self._decode, raw.splitlines(keepends=True)))
        return self._decode(raw)

    def _decode(self, raw: bytes) -> bytes:
        before = self._decoder.lines
        try:
            text = self._decoder.decode(raw)
        except Error as error:
            line_feeds = self._decoder.lines - before
            self.line += line_feeds - bool(line_feeds and self._open_ending and raw[0] in b"\r\n")
            raise Error(str(error).partition(": ")[2]) from None
        if self._open_ending or b"\r" in text:
            text = self._settle_endings(text, last=not raw)
        else:
            self.line += self._decoder.lines - before
        return self._without_boms(text)

    def _settle_endings(self, text: bytes, last: bool) -> bytes:
        was_open, text = bool(self._open_ending), self._open_ending + text
        still_open = 0 if last else 2 if text.endswith(b"\r\r") else int(text.endswith(b"\r"))
        settled, self._open_ending = text[: len(text) - still_open], text[len(text) - still_open :]
        # An open ending ends at least one line. That LF is given at once, and left out next time.
        unified = (_with_lf_endings(settled) + b"\n" * bool(still_open))[was_open:]
        self.line += unified.count(b"\n")
        return settled if self._keep_endings else unified

    def _without_boms(self, text: bytes) -> bytes:
        if self._at_line_start and text.startswith(_BOM):
            text = _BOMS_AFTER_LF.sub(b"\n", b"\n" + text)[1:]
        else:
            text = _BOMS_AFTER_LF.sub(b"\n", text)
        if b"\r" in text:
            text = re.sub(b"\r%b(?:%b)*" % (_BOM, _BOM), b"\r", text)
        if text:
            self._at_line_start = text.endswith((b"\n", b"\r"))
        return text
