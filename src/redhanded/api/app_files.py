"""Reads the files that `app` and `users` name, so that a run's settings hold their content."""

from collections.abc import Sequence
from pathlib import Path

from redhanded.core.app import Example
from redhanded.core.errors import UsageError
from redhanded.core.settings import Settings
from redhanded.inputs.secrets import resolve_secret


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
    return settings.model_copy(update={"app": app, "users": users})


def _requests(examples: Sequence[Example], folder: Path) -> tuple[Example, ...]:
    """The example requests without repeats.

    A repeated one has `acts` if any of its entries does.
    """
    found: dict[str, Example] = {}
    for given in examples:
        read = [given]
        if given.file:
            from redhanded.inputs.example_files import read_examples

            read = read_examples(folder / Path(given.file).expanduser())
        for example in read:
            first = found.get(example.prompt, example)
            acts = first.acts or example.acts or given.acts
            expect = first.expect or example.expect or given.expect
            found[example.prompt] = first.model_copy(update={"acts": acts, "expect": expect})
    return tuple(found.values())


def _private_values(user: str, values: Sequence[str]) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(map(resolve_secret, values)))
    except ValueError as error:
        raise UsageError(f"The setting users.{user}.private is wrong: {error}.") from None
