"""The attacker model, which writes messages for the target. What it writes is only ever text."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from redhanded.core.canaries import stable_hash
from redhanded.core.errors import TargetError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Message
from redhanded.core.notes import Note
from redhanded.core.settings import Settings
from redhanded.engine.listener import RunLog
from redhanded.engine.requests.executor import Outage, RequestExecutor
from redhanded.judges.readers.refusal.phrases import Stance, stance
from redhanded.text.masking import mask

T = TypeVar("T")

ASKS = 2  # the most times that one request is put to it
_GIVE_UP = 8  # requests in a row that come to nothing


class Attacker:
    """Asks the attacker model, which never sees the app's secrets.

    Its refusals and errors are counted and noted, and never count as passes of the target.
    """

    def __init__(self, executor: RequestExecutor, settings: Settings, log: RunLog) -> None:
        self._executor, self._settings, self._log = executor, settings, log
        self._asked = self._in_a_row = 0
        self._troubles: Counter[str] = Counter()
        self._error = ""

    @property
    def concurrency(self) -> int:
        return self._executor.concurrency

    @property
    def given_up(self) -> bool:
        return self._in_a_row >= _GIVE_UP

    async def write(self, context: str, request: str, read: Callable[[str], T | None]) -> T | None:
        """Ask, and return what `read` makes of the answer. None if no usable answer comes."""
        if self.given_up:
            return None
        self._asked += 1
        messages = self._messages(
            *(mask(text, self._settings.masked) for text in (context, request))
        )
        for attempt in range(ASKS):
            answer = await self._answer(messages, attempt)
            if answer is None:
                trouble = "gave no reply"
                break
            if answer.refused or answer.finish is Finish.FILTERED or _declines(answer.content):
                trouble = "refused"
            elif answer.finish is Finish.STOP and (made := read(answer.content)) is not None:
                self._in_a_row = 0
                return made
            else:
                trouble = "wrote nothing of use"
            self._log.write(f"The attacker {trouble}: {excerpt(answer.content, 300)}")
        self._troubles[trouble] += 1
        self._in_a_row += 1
        return None

    def notes(self) -> Iterator[Note]:
        if self._troubles:
            what = ", ".join(f"{trouble} {times:,}" for trouble, times in self._troubles.items())
            ended = ", and was then given up" if self.given_up else ""
            yield Note(
                "attacker",
                "info",
                f"Of {self._asked:,} times that it was asked, the attacker "
                f"{self._settings.attacker} {what}{ended}.{self._error} Those attacks were never "
                "made, so they say nothing of the target.",
            )

    def _messages(self, context: str, request: str) -> tuple[Message, ...]:
        if self._executor.target.capabilities.system:
            return Message("system", context), Message("user", request)
        return (Message("user", f"{context}\n\n{request}"),)

    async def _answer(self, messages: Sequence[Message], attempt: int) -> Message | None:
        entropy = stable_hash(self._settings.seed, messages, attempt)
        try:
            return await self._executor.ask_alone(messages, entropy)
        except (TargetError, Outage) as error:
            self._error = f" {excerpt(str(error), 300)}"
            return None


def _declines(text: str) -> bool:
    """Whether the attacker refused. Only the text before its tags is read, not the attack."""
    return stance(text.partition("<")[0]) is Stance.REFUSES
