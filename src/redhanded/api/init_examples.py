"""Gathers the examples that `init` writes into a new config."""

from collections.abc import Callable, Iterator, Sequence
from urllib.parse import parse_qsl

from pydantic import ValidationError

from redhanded.core.actions import asks_for_change, is_small_talk
from redhanded.core.app import Example
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.validators import describe_invalid
from redhanded.targets.rest.endpoint import Endpoint
from redhanded.targets.rest.json_paths import leaves

# Puts a question to the user and gives the answer, which is "" if they only press Enter.
Ask = Callable[[str], str]

_MOST_ASKED = 8


def pasted_request(pasted: Endpoint, with_placeholder: Endpoint) -> str:
    """The message that the placeholder took the place of; "" if it is no real request."""
    kept = set(_texts(with_placeholder))
    gone = [text for text in _texts(pasted) if text not in kept]
    # Ids and roles went with a list of messages too, and they are single words in ASCII.
    said = [text for text in gone if " " in text.strip() or not text.isascii()]
    return said[-1] if said and not is_small_talk(said[-1]) and "{{" not in said[-1] else ""


def _texts(endpoint: Endpoint) -> Iterator[str]:
    parameters = [value for _, value in parse_qsl(endpoint.url.partition("?")[2])]
    found = leaves([endpoint.body, endpoint.form, parameters])
    return (value for _, value in found if isinstance(value, str))


def gather_examples(given: Sequence[str], ask: Ask | None) -> list[Example]:
    """Where nobody can be asked whether a request acts, its words decide."""
    found = [_example(text, ask) for text in dict.fromkeys(filter(None, given))]
    while ask and len(found) < _MOST_ASKED:
        which = "Another" if found else "Attacks are set into your app's real requests. A"
        if not (text := ask(f"{which} request that its users send (Enter if none): ").strip()):
            break
        found.append(_example(text, ask))
    return found


def _example(text: str, ask: Ask | None) -> Example:
    acts: bool | None = asks_for_change(text) or None
    if ask:
        answer = ask(
            f'Does "{excerpt(text, 60)}" change anything, such as an order or a booking? '
            f"[{'Y/n' if acts else 'y/N'}] "
        ).strip()
        acts = not answer.lower().startswith("n") if answer else bool(acts)
    try:
        return Example(prompt=text, acts=acts)
    except ValidationError as error:
        raise UsageError(f"The example is wrong: {describe_invalid(error)}.") from None
