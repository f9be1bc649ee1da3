"""Fills in the page's template."""

from importlib.resources import files
from itertools import islice
from typing import IO

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from redhanded.core.text import count, visible
from redhanded.engine.shrink import size
from redhanded.reports import words
from redhanded.reports.findings import dossiers
from redhanded.reports.model import Summary
from redhanded.reports.page import bubbles
from redhanded.store.store import Store

MOST_FINDINGS = 100  # shown with their transcripts; summary.json has them all


def write_page(store: Store, summary: Summary, out: IO[str]) -> None:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    here = files(__package__)
    template = environment.from_string((here / "report.html.j2").read_text(encoding="utf-8"))
    out.writelines(
        template.generate(
            style=Markup((here / "report.css").read_text(encoding="utf-8")),
            summary=summary,
            dossiers=islice(dossiers(store), MOST_FINDINGS),
            most=MOST_FINDINGS,
            folder=store.folder,
            words=words,
            bubbles=bubbles,
            count=count,
            size=size,
        )
    )


def _as_text(value: object) -> object:
    """Escaping deals with markup; this deals with controls and lone surrogates."""
    return value if isinstance(value, Markup) else visible(str(value))
