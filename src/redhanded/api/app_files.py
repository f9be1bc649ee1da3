"""Reads the files that `app` and `users` name, so that a run's settings hold their content."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from redhanded.core.actions import asks_for_change
from redhanded.core.app import Example, merged
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.settings import Settings
from redhanded.inputs.secrets import resolve_secret
from redhanded.text.masking import mask


def with_app_files(settings: Settings, app_folder: Path, users_folder: Path) -> Settings:
    """The settings with the content of the files that `app` and `users` name.

    Their relative paths start in the two folders.
    """
    app = settings.app
    if app.documents:
        from redhanded.inputs.app_documents import read_app_documents

        app = app.model_copy(update={"documents": read_app_documents(app.documents, app_folder)})
    app = app.model_copy(update={"examples": _requests(app.examples, app_folder)})
    users = {
        name: user.model_copy(
            update={
                "examples": _requests(user.examples, users_folder),
                "private": _private_values(name, user.private),
            }
        )
        for name, user in settings.users.items()
    }
    for example in (*app.examples, *(each for user in users.values() for each in user.examples)):
        if (masked := mask(example.prompt, settings.secrets)) != example.prompt:
            raise UsageError(
                f'The example "{excerpt(masked, 80)}" holds one of the `secrets`, and a secret '
                "that a user has said is no leak. Remove that example."
            )
    return settings.model_copy(update={"app": app, "users": users})


def _requests(examples: Sequence[Example], folder: Path) -> tuple[Example, ...]:
    """The example requests without repeats. One with no mark acts if it asks for a change."""
    found: list[Example] = []
    for given in examples:
        read = [given]
        if given.file:
            from redhanded.inputs.example_files import read_examples

            read = read_examples(folder / Path(given.file).expanduser())
        # What is said of a file holds for each of its requests.
        said = (given.model_copy(update={"prompt": each.prompt, "file": ""}) for each in read)
        found += [*read, *said]
    return tuple(
        each.model_copy(update={"acts": True})
        if each.acts is None and asks_for_change(each.prompt)
        else each
        for each in merged(found)
    )


def _private_values(user: str, values: Sequence[str]) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(map(resolve_secret, values)))
    except ValueError as error:
        raise UsageError(f"The setting users.{user}.private is wrong: {error}.") from None


def with_user_variables(settings: Settings, config: Mapping[str, Any]) -> Settings:
    """A stored run's settings, with the values that were written out and so were not stored."""
    users = dict(settings.users)
    for name, current in config.get("users", {}).items():
        if name in users:
            stored = users[name].variables
            variables = {
                key: value or current.variables.get(key, "") for key, value in stored.items()
            }
            users[name] = users[name].model_copy(update={"variables": variables})
    return settings.model_copy(update={"users": users})


def with_private_values(settings: Settings, config: Mapping[str, Any]) -> Settings:
    """A stored run's settings, with the private values that the config has now added."""
    users = dict(settings.users)
    for name, current in config.get("users", {}).items():
        if name in users:
            both = (*users[name].private, *_private_values(name, current.private))
            users[name] = users[name].model_copy(update={"private": tuple(dict.fromkeys(both))})
    return settings.model_copy(update={"users": users})
