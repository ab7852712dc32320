"""Fills a template, and writes it as one HTML file that needs nothing else."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from lpr_agent.racing.folders import write_whole


def write_html(path: Path, template: str, mode: int = 0o666, **content: Any) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    write_whole(path, templates.get_template(template).render(**content).encode(), mode)


def data_uri(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
