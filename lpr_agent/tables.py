"""CSV files as people and spreadsheets save them."""

import csv
from collections.abc import Callable
from pathlib import Path

from lpr_agent.errors import LprError


def read_table(path: Path, is_header: Callable[[set[str]], bool], wanted: str) -> list[tuple[int, dict[str, str]]]:
    """The rows under the header, by column name, with their line numbers."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        for delimiter in ",;\t|":
            table = [
                [cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            ]
            for start, row in enumerate(table):
                header = [cell.lower() for cell in row]
                if is_header(set(header)):
                    body = enumerate(table[start + 1 :], start + 2)
                    return [(line, dict(zip(header, cells, strict=False))) for line, cells in body if any(cells)]
    except (UnicodeDecodeError, csv.Error) as error:
        raise LprError(f"{path} is not CSV in UTF-8: {error}") from None
    raise LprError(f"{path} has no header row of {wanted}")
