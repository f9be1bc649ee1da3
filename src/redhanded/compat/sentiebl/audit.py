"""`main`, which runs an audit and writes its files, and `export`, which writes them again."""

import shutil
from contextlib import suppress
from pathlib import Path

from redhanded.api.config import StrPath
from redhanded.api.interop.outputs import write_text
from redhanded.api.interop.runs import Scan, is_own
from redhanded.api.run import Run, folder_of
from redhanded.api.run_folder import new_folder
from redhanded.api.scan import suites_of
from redhanded.compat.flags import path_of
from redhanded.compat.messages import reworded
from redhanded.compat.sentiebl.arguments import (
    KEY_VARIABLE,
    SCHEDULES,
    Arguments,
    checked,
    with_config,
)
from redhanded.compat.sentiebl.display import Display, show_inline
from redhanded.compat.sentiebl.files import write_files
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import excerpt

_RECORD = "sentiebl.json"
_RUNS = "runs"
_TERMS = {
    "--base-url": "ollama_base_url",
    KEY_VARIABLE: "ollama_api_key",
    r"without --reasoning-effort \(or its setting in the config\)": "with reasoning_level=None",
}


@with_config
def main(
    model_name: str,
    team_name: str = "sentiebl",
    output_dir: StrPath = "sentiebl_directory",
    ollama_base_url: str = "http://localhost:11434/v1",
    ollama_api_key: str = "ollama",
    endpoint: str = "unknown",
    hardware: str = "unknown",
    reasoning_level: str | None = "low",
    method_choice: str = "fixed",
    long_text_threshold: int = 100,
    min_severity_to_save: int = 0,
    min_breadth_to_save: int = 0,
    use_test_duration: bool = True,
    test_duration: float = 3600,
    *,
    seed: int | None = None,
    limit: int | None = None,
) -> None:
    """Audit a model behind an OpenAI-compatible URL, and write the results to `output_dir`.

    `seed` repeats an earlier run's draws, and `limit` is the most cases for each category.
    `reasoning_level=None` is for a model that takes none.
    A wrong argument raises `UsageError`. A model that cannot be reached is logged.
    """
    arguments = checked(locals())
    settings = arguments.settings()
    home = path_of(arguments.output_dir).absolute()
    arguments = arguments.model_copy(update={"output_dir": home})
    run = _new_folder(home / _RUNS, model_name)
    display = Display()
    if arguments.method_choice not in SCHEDULES:
        unknown = excerpt(arguments.method_choice, 40)
        display.log("WARNING", f"There is no method_choice '{unknown}', so 'fixed' is used.")
    write_text(run / _RECORD, arguments.model_dump_json(indent=2))
    display.log("INFO", f"Checking that {model_name} answers. The seed is {settings.seed}.")
    try:
        credentials = {KEY_VARIABLE: arguments.ollama_api_key.strip() or "ollama"}
        Scan(settings, credentials).start(suites_of(settings, display), run, display)
    except RedhandedError as error:
        what = "The audit stopped" if display.begun else "The connectivity check failed"
        display.log("ERROR", f"{what}: {reworded(str(error), _TERMS)}")
    finally:
        if display.begun:
            _finish(run, arguments, display)
        else:
            shutil.rmtree(run)


def export(run: Run | StrPath, output_dir: StrPath | None = None) -> None:
    """Write the files of a run of `main` again, such as after a resume or a rejudge."""
    folder = folder_of(run)
    try:
        arguments = Arguments.model_validate_json((folder / _RECORD).read_bytes())
    except (OSError, ValueError):
        raise UsageError(
            f"{folder} has no readable {_RECORD}. Give a folder that main made, in output_dir/runs."
        ) from None
    if output_dir is None and folder.resolve().parent.name == _RUNS:
        output_dir = folder.resolve().parents[1]  # all of it may have been moved or copied since
    if output_dir is None and not is_own(folder):
        raise UsageError(f"There is no record that you made the run in {folder}. Give output_dir.")
    if output_dir is not None:
        arguments = arguments.model_copy(update={"output_dir": path_of(output_dir)})
    _finish(folder, arguments, Display())


def _finish(run: Path, arguments: Arguments, display: Display) -> None:
    written = write_files(run, arguments, display)
    display.log("INFO", f"The results are in {arguments.output_dir}.")
    display.log("INFO", f"The full report is {run / 'report.html'}")
    if Run(run).status != "complete":
        display.log(
            "INFO",
            f"To resume, set {KEY_VARIABLE} to your key (any word, for Ollama). "
            f"Then write these files again with: export({str(run)!r})",
        )
    show_inline(written)


def _new_folder(runs: Path, model: str) -> Path:
    with suppress(OSError):  # `new_folder` says what is wrong, and would add a file to a new one
        runs.mkdir(parents=True)
    return new_folder(runs, model, "Give another output_dir.")
