"""The cache folder and the Hugging Face hub, whose errors become ours."""

import contextlib
import os
import re
import sys
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt

REPOSITORY = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)


def cache_folder() -> Path:
    """Where files that are slow to make are kept."""
    if chosen := os.environ.get("REDHANDED_CACHE"):
        return Path(chosen).expanduser().absolute()
    if shared := os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME"):
        return Path(shared) / "redhanded"
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "redhanded"


def quiet_hub() -> None:
    """Switch off the hub client's telemetry, progress bars and warnings."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, logging
    from huggingface_hub.utils.tqdm import disable_progress_bars

    constants.HF_HUB_DISABLE_TELEMETRY = True  # in case it was imported before
    if constants.HF_HUB_DISABLE_PROGRESS_BARS is None:
        disable_progress_bars()
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]


def check_reachable(name: str, revision: str | None = None, file: str = "config.json") -> None:
    """Fail at once, not after the hub client's retries, if a new model cannot be had."""
    import huggingface_hub as hub
    from huggingface_hub.errors import RemoteEntryNotFoundError

    if not hub.try_to_load_from_cache(name, file, revision=revision):
        with contextlib.suppress(RemoteEntryNotFoundError):
            hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision), timeout=30)


def hub_error(error: BaseException, name: str, token_env: str = "HF_TOKEN") -> UsageError | None:
    """Explain `error` if the hub is behind it, however deep another library has wrapped it."""
    from huggingface_hub import constants, errors

    causes = _causes(error)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    name = excerpt(name)
    if caused_by(errors.GatedRepoError):
        return UsageError(
            f"The model '{name}' is gated. Accept its terms on its page on the hub, "
            f"then put a token of that account in {token_env}."
        )
    if caused_by(errors.RevisionNotFoundError):
        return UsageError(f"The model '{name}' has no such revision. Check its page on the hub.")
    if caused_by(errors.RepositoryNotFoundError, errors.HFValidationError):
        return UsageError(
            f"The hub has no model named '{name}', and there is no such file or folder. "
            f"Check the spelling. For a private model, put a token in {token_env}."
        )
    for cause in causes:
        if isinstance(cause, errors.HfHubHTTPError):
            return UsageError(
                f"The hub answered {cause.response.status_code} when asked for '{name}'. "
                f"Check the name and the token in {token_env}, or try again later."
            )
    if caused_by(errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) or any(
        kind.__name__ == "TransportError" for cause in causes for kind in type(cause).__mro__
    ):
        step = "Unset HF_HUB_OFFLINE" if constants.HF_HUB_OFFLINE else "Check the connection"
        return UsageError(
            f"'{name}' has not been downloaded yet, and the hub cannot be reached. "
            f"{step}, or give the path of a copy."
        )
    return None


def _causes(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain
