"""The command that logs a run to MLflow."""

from typing import Annotated

from typer import Option

from redhanded.cli import flags


def track(
    run: flags.RunPath,
    uri: Annotated[
        str | None,
        Option(
            "--uri",
            metavar="URI",
            help="MLflow's server or store. [default: $MLFLOW_TRACKING_URI, else "
            "sqlite:///mlflow.db]",
        ),
    ] = None,
    experiment: Annotated[
        str | None,
        Option(metavar="NAME", help="[default: $MLFLOW_EXPERIMENT_NAME, else redhanded]"),
    ] = None,
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="Of the MLflow run. [default: that of the folder]"),
    ] = None,
) -> None:
    """Log a run's parameters, metrics and reports to MLflow, and print its id there."""
    from redhanded.api import track

    print(track.track(run, uri, experiment, name))
