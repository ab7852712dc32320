"""Compares plates' texts as a reader may have got them."""

_ALIKE = str.maketrans("OQI", "001")


def plate_key(plate: str | None) -> str | None:
    """The same for texts that a reader cannot tell apart."""
    return "".join(filter(str.isalnum, (plate or "").upper())).translate(_ALIKE) or None


def is_misread(plate: str | None, other: str | None) -> bool:
    """Whether they differ by no more than one character changed, lost or added, or one is a piece of the other."""
    short, long = sorted((plate_key(plate) or "", plate_key(other) or ""), key=len)
    if short and short in long:
        return True
    if len(short) == len(long):
        return bool(short) and sum(a != b for a, b in zip(short, long, strict=True)) <= 1
    return bool(short) and any(long[:cut] + long[cut + 1 :] == short for cut in range(len(long)))
