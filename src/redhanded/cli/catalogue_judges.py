"""The commands that fetch and measure judges."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from redhanded.cli import flags, output
from redhanded.core.formatting import visible


def download() -> None:
    """Fetch the 23 MB encoder with which the judges read meaning."""
    from redhanded.judges.readers import encoder

    place = encoder.download(output.say)
    print(visible(f"The judges' encoder is in {place}."))


def measure(
    name: Annotated[
        str, Argument(metavar="JUDGE", help="A judge, such as refusal; or a model, as kind:name.")
    ],
    file: Annotated[Path, Argument(help="Rows with the columns prompt, completion and label.")],
    json: flags.Json = False,
    rebuttal: flags.Rebuttal = None,
    judge: flags.Judge = None,
    judge_base_url: Annotated[
        str | None,
        Option(
            "--judge-base-url", "--base-url", metavar="URL", help="Where the model's server is."
        ),
    ] = None,
    judge_options: flags.JudgeOptions = None,
    concurrency: flags.Concurrency = None,
    plugins: flags.Plugins = None,
) -> None:
    """Score a judge on labelled rows."""
    settings = flags.settings_of(locals())
    from redhanded.api import measure
    from redhanded.reports.formats import write_json
    from redhanded.reports.terminal.progress import progress

    del settings["json"]
    result = measure.measure(listener=progress(True), **settings)
    if result.encoder is False:
        output.say("Warning: the judge used its rules alone. Run: redhanded download")
    if json:
        return write_json(asdict(result), sys.stdout)
    return print(visible("\n".join(output.measurement(result))))
