"""Lines for the user on standard error."""

import sys


def printable(text: str) -> str:
    """A file's name may hold line breaks, terminal codes or bytes that are no text."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def warn(message: str) -> None:
    print(f"lpr-agent: {printable(message)}", file=sys.stderr, flush=True)
