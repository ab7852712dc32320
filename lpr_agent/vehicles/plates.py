"""Compares plates' texts as a reader may have got them."""

_ALIKE = str.maketrans("OQI", "001")
MOST_SLIPS = 2  # characters that a reader may get wrong in one plate


def plate_key(plate: str | None) -> str | None:
    """The same for texts that a reader cannot tell apart."""
    return "".join(filter(str.isalnum, (plate or "").upper())).translate(_ALIKE) or None


def is_misread(plate: str | None, other: str | None) -> bool:
    """Whether the shorter is the longer or a piece of it, but for a few characters changed, lost or added."""
    short, long = _keys(plate, other)
    if not short:
        return False
    is_piece = _edits(short, long, anywhere=True) <= min(len(short) // 3, MOST_SLIPS)
    return is_piece or _edits(short, long, anywhere=False) <= MOST_SLIPS


def are_unrelated(plate: str | None, other: str | None) -> bool:
    """Whether they are too far apart to be one plate, even if both were misread."""
    short, long = _keys(plate, other)
    return _edits(short, long, anywhere=True) > 2 * MOST_SLIPS


def _keys(*plates: str | None) -> list[str]:
    return sorted((plate_key(plate) or "" for plate in plates), key=len)


def _edits(short: str, long: str, anywhere: bool) -> int:
    """The Levenshtein distance to `long` or, if `anywhere`, to the nearest piece of it."""
    row = [0 if anywhere else index for index in range(len(long) + 1)]
    for character in short:
        above, row = row, [row[0] + 1]
        for index, wanted in enumerate(long):
            row.append(min(above[index] + (character != wanted), above[index + 1] + 1, row[-1] + 1))
    return min(row) if anywhere else row[-1]
