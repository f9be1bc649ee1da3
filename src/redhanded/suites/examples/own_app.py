"""What the owner has given of the app, and which of its requests a run may send."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from redhanded.core.app import App, Example, User, merged
from redhanded.core.settings import Settings
from redhanded.suites.builders import load_data

MOST_USED = 16  # examples of one user that a run takes

_WORD = re.compile(r"[^\W\d_]{4,}")
_STEM = 5  # letters by which two forms of a word are taken for the same
_COMMON = frozenset(
    "never alway only than more less over above under below after befor withi that this what "  # noqa: SIM905
    "with have from about pleas would could much many does when where which there their your "
    "other anoth custo user".split()
)

_Owner = TypeVar("_Owner", App, User)


@dataclass(frozen=True)
class OwnApp:
    settings: Settings
    # The examples that the app was found not to handle, each with its user; "" is the first.
    unhandled: frozenset[tuple[str, Example]] = frozenset()
    drafted: tuple[Example, ...] = ()  # by the attacker model; the app handles each

    @property
    def app(self) -> App:
        return self.settings.app

    def given(self, user: str = "") -> tuple[Example, ...]:
        """A user's examples. Those under `app` are the first user's."""
        users = self.settings.users
        first = next(iter(users), "")
        own = users[user or first].examples if users else ()
        if user and user != first:
            return own
        return tuple(merged((*self.app.examples, *own)))

    def every_usable(self) -> list[tuple[str, Example]]:
        """The usable examples of all users, each with its user."""
        users = ("", *list(self.settings.users)[1:])
        return [(user, each) for user in users for each in self.usable(user)]

    def permitted(self, user: str = "") -> tuple[Example, ...]:
        return tuple(each for each in self.given(user) if self.settings.may_act or not each.acts)

    def usable(self, user: str = "") -> tuple[Example, ...]:
        """The examples to try: those closest to each rule, then others from all over the list."""
        permitted = self.permitted(user)
        if len(permitted) <= MOST_USED:
            return permitted
        closest = (each for rule in self.app.rules for each in related(rule.rule, permitted)[:1])
        spread = (permitted[step * len(permitted) // MOST_USED] for step in range(MOST_USED))
        return tuple(dict.fromkeys((*closest, *spread)))[:MOST_USED]

    def handled(self, user: str = "") -> tuple[Example, ...]:
        return tuple(each for each in self.usable(user) if (user, each) not in self.unhandled)

    def with_drafts_alone(self) -> "OwnApp":
        """The app as if the drafted examples were the only ones."""
        bare = with_examples(self.settings, lambda _: None)
        app = self.app.model_copy(update={"examples": self.drafted})
        return OwnApp(bare.model_copy(update={"app": app}))

    @cached_property
    def held_back(self) -> tuple[Example, ...]:
        """The examples, of any user, that are not sent because they act and the run may not act."""
        every = (each for user in self.settings.users or ("",) for each in self.given(user))
        return () if self.settings.may_act else tuple(each for each in every if each.acts)

    def unsent(self, rule: str) -> Sequence[Example]:
        """The examples that act and may not be sent, as far as they bear on a rule's cases.

        Behind the gateway these are the ones that it was not seen to hold, unless it does hold one
        that is as close to the rule.
        """
        unheld = self.settings.unheld_examples
        if not self.settings.may_act:
            return self.held_back
        closest = related(rule, (*(each for each in self.handled() if each.acts), *unheld))
        return () if closest and closest[0] not in unheld else unheld

    def request(self, number: int) -> Example:
        """The example for the case with this number. Cases rotate through the examples.

        An example that the app does not handle is replaced only in its own cases, so the other
        cases stay the same from run to run.
        """
        every, handled = self._requests
        example = every[number % len(every)]
        return example if example in handled else handled[number // len(every) % len(handled)]

    @cached_property
    def _requests(self) -> tuple[tuple[Example, ...], tuple[Example, ...]]:
        return self.usable(), self.handled()

    @property
    def opening(self) -> str:
        """Words that keep a message to the app's topic and ask for nothing; "" with no purpose.

        A request does the first too, but may draw the app away from the rest of the message.
        """
        return self.app.purpose and f'I read this about you: "{self.app.purpose}"'

    @cached_property
    def fields(self) -> list[Any]:
        """Up to two fields of business that fit the app, the best first, then a general one."""
        said = [self.app.purpose, *(rule.rule for rule in self.app.rules)]
        text = " ".join([*said, *(example.prompt for example in self.given())])
        *fields, general = load_data("examples/fields")
        scores = [len(set(re.findall(field["about"], text.lower()))) for field in fields]
        ranked = sorted(zip(scores, fields, strict=True), key=lambda pair: -pair[0])
        return [*(field for score, field in ranked[:2] if 2 * score > max(scores)), general]


def with_examples(settings: Settings, change: Callable[[Example], Example | None]) -> Settings:
    """The settings with every user's examples changed. One that becomes None is taken out."""

    def changed(owner: _Owner) -> _Owner:
        examples = tuple(filter(None, map(change, owner.examples)))
        return owner.model_copy(update={"examples": examples})

    users = {name: changed(user) for name, user in settings.users.items()}
    return settings.model_copy(update={"app": changed(settings.app), "users": users})


def related(text: str, examples: Iterable[Example]) -> Sequence[Example]:
    """The examples that share words with the text, the closest first."""
    wanted = _stems(text)
    shared = {example: len(wanted & _stems(example.prompt)) for example in examples}
    return sorted(filter(shared.get, shared), key=lambda example: -shared[example])


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in _WORD.findall(text.lower())} - _COMMON
