"""Streams' addresses, and keeping their passwords out of all that is shown."""

import contextlib
import io
import itertools
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from urllib.parse import quote

from lpr_agent.errors import LprError

SCHEMES = ("rtsp", "rtsps", "http", "https")

_SECRET = r"(pass|pwd|token|secret)\w*"
_SIGNS = (  # of an address, however it was mistyped
    "://",
    rf"^({'|'.join(SCHEMES)})([:;]|//)",
    "[:;].*@",
    r"[^/@]@[\w.-]+(:\d|/)",
    r"[?&]\w+=",
    f"{_SECRET}=",
)


def is_address(word: str) -> bool:
    return "://" in word or (bool(re.search("|".join(_SIGNS), word, re.I | re.S)) and not os.path.lexists(word))


def without_secrets(address: str) -> str:
    """A stream's scheme, host and port. Cameras take passwords before the host, in the path and in the query alike."""
    # After a typing slip any part may be the password, so only a well-formed address shows its host.
    host = r"(?:\[[0-9a-fA-F:]+\]|[\w.-]+)(?::\d{1,5})?"
    if parts := re.fullmatch(rf"([a-zA-Z]+://)(?:[^/?=]*@)?({host})(?:[/?][^@]*)?", address):
        return parts[1] + parts[2]
    return address[: scheme.end()] + "..." if (scheme := re.match("[a-zA-Z]+://", address)) else "..."


def for_ffmpeg(address: str) -> str:
    """With each ${NAME} filled in from the environment, which other users cannot see as they can a command line."""
    scheme, separator, rest = address.partition("://")
    if not separator or scheme.lower() not in SCHEMES:
        starts = ", ".join(f"{scheme}://" for scheme in SCHEMES)
        raise LprError(f"neither a file nor a stream, whose address starts with one of {starts}")

    def value(variable: re.Match[str]) -> str:
        if variable[1] not in os.environ:
            raise LprError(f"the address names the environment variable {variable[1]}, which is not set")
        return quote(os.fsencode(os.environ[variable[1]]), safe="")

    return f"{scheme.lower()}://" + re.sub(r"\$\{(\w+)\}", value, rest)


def hide_secrets(message: str, words: Sequence[str]) -> str:
    """For a message that may quote the command line's words."""
    shown = {}
    for before, word in itertools.pairwise(["", *words]):
        option, value = word.split("=", 1) if re.match(r"--[\w-]+=", word) else (before, word)
        if value and re.fullmatch(f"--[a-z-]*{_SECRET}", option):
            shown[value] = "..."
        elif is_address(value):
            shown |= dict.fromkeys((value, repr(value)[1:-1], str(PurePath(value))), without_secrets(value))
    for secret in sorted(shown, key=len, reverse=True):
        message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", shown[secret].replace("\\", r"\\"), message)
    return message


@contextlib.contextmanager
def hiding_secrets(words: Sequence[str]) -> Iterator[None]:
    """Holds back standard error, and passes it on without them."""
    held = io.StringIO()
    try:
        with contextlib.redirect_stderr(held):
            yield
    finally:
        sys.stderr.write(hide_secrets(held.getvalue(), words))
