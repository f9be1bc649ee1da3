"""The command that serves the web UI."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from redhanded.cli import flags
from redhanded.cli.output import say


def serve(
    folder: Annotated[
        Path, Argument(metavar="[DIR]", help="The folder that holds the runs.")
    ] = Path("redhanded-runs"),
    targets: Annotated[
        list[str] | None,
        Option(
            "--target", metavar="TARGET", help="One that pages may audit, besides the config's."
        ),
    ] = None,
    base_url: flags.BaseUrl = None,
    config: flags.Config = None,
    plugins: flags.Plugins = None,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="[default: a free one]")
    ] = None,
) -> None:
    """Start, watch, read and compare audits in a browser."""
    from redhanded.api.serve.allowed_options import Offer
    from redhanded.web import server

    offer = Offer(targets or (), base_url, flags.config_file(config), plugins or ())
    if offer.config and not config:
        say(f"Using {offer.config}.")
    server.serve(folder, offer, port or 0, say)
