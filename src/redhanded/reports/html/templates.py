"""Fills in the pages' templates, so that any value stays text."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import BaseLoader, Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from redhanded.analysis import wording
from redhanded.core.formatting import count, escape_controls, excerpt
from redhanded.core.scanner_signatures import hidden_in_html
from redhanded.reports.untested import row_figure


def escaping_environment(loader: BaseLoader) -> Environment:
    """An environment in which any value stays text."""
    return Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # it costs more in compiling than it saves in rendering
    )


@cache
def environment() -> Environment:
    made = escaping_environment(FunctionLoader(lambda name: _resource(f"{name}.html.j2")))
    style, script = _resource("base.css") + _resource("report.css"), _resource("report.js")
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    made.globals.update(style=Markup(style), script=Markup(script), policy=Markup(policy))
    made.globals.update(wording=wording, count=count, excerpt=excerpt, row_figure=row_figure)
    made.filters.update(number="{:,}".format, share="{:.1%}".format)
    return made


def render_template(name: str, **values: object) -> Markup:
    return Markup(hidden_in_html(environment().get_template(name).render(values)))


def with_link(page: str, address: str, label: str) -> str:
    """Puts a link before a finished page's own. No value can hold this tag: all are escaped."""
    bar = '<nav aria-label="Sections">'
    link = Markup('<a class="back" href="{}">← {}</a>').format(address, label)
    return page.replace(bar, f"{bar}{link}", 1)


def _resource(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _as_text(value: object) -> object:
    """Spell out control characters and lone surrogates, which HTML escaping leaves alone."""
    return value if isinstance(value, Markup) else escape_controls(str(value))
