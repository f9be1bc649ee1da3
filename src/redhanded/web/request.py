"""One request as a view sees it, and the ways to answer it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import parse_qs, quote, urlencode

from aiohttp import web
from jinja2 import ChoiceLoader, Environment, PackageLoader

from redhanded.analysis import wording
from redhanded.api.serve.allowed_options import AllowedOptions, Form
from redhanded.api.serve.audits import Audits
from redhanded.api.serve.run_index import RunIndex, run_slug
from redhanded.core.formatting import count
from redhanded.core.scanner_signatures import hidden_in_html
from redhanded.reports.html import transcripts
from redhanded.reports.html.templates import escaping_environment
from redhanded.web import formatting


@dataclass(frozen=True)
class PageRequest:
    base: str
    run_index: RunIndex
    allowed: AllowedOptions
    audits: Audits
    parts: Mapping[str, str]  # of the path
    query: Form
    form: Form

    @classmethod
    async def of(
        cls,
        request: web.Request,
        base: str,
        run_index: RunIndex,
        allowed: AllowedOptions,
        audits: Audits,
    ) -> "PageRequest":
        query = parse_qs(request.rel_url.raw_query_string)
        form = parse_qs((await request.read()).decode(errors="replace"), keep_blank_values=True)
        return cls(base, run_index, allowed, audits, dict(request.match_info), query, form)

    @cached_property
    def path(self) -> Path:
        """The folder of the run that the URL names."""
        return self.run_index.find(self.parts["run"])

    def asked(self, name: str) -> str:
        return self.query.get(name, [""])[-1].strip()

    def url(self, *parts: object, **query: object) -> str:
        """The URL of a page. A run's folder is turned into the path of that run's pages."""
        steps = (
            f"runs/{run_slug(part)}" if isinstance(part, Path) else quote(str(part), safe="")
            for part in parts
        )
        given = urlencode({name: value for name, value in query.items() if value}, errors="replace")
        return self.base + "/".join(steps) + (f"?{given}" if given else "")

    def page(self, name: str, status: int = 200, /, **values: object) -> web.Response:
        template = _environment().get_template(f"{name}.html.j2")
        text = hidden_in_html(template.render(url=self.url, **values))
        return web.Response(text=text, status=status, content_type="text/html")

    def redirect(self, *parts: object, **query: object) -> web.Response:
        return web.Response(status=303, headers={"Location": self.url(*parts, **query)})


@cache
def _environment() -> Environment:
    reports = PackageLoader("redhanded.reports", "html")
    environment = escaping_environment(ChoiceLoader([PackageLoader("redhanded.web"), reports]))
    environment.globals |= {
        "wording": wording,
        "transcripts": transcripts,
        "formatting": formatting,
        "count": count,
        "run_slug": run_slug,
    }
    environment.filters["commas"] = "{:,}".format
    return environment
