"""Decides when a reply that our own default token cap cut off is asked for again."""

from collections import Counter

from redhanded.core.messages import Finish, Reply
from redhanded.core.target import MAX_REPLY_BYTES, Request, Target

_CAPS = (1024, 4096, 16384)
_STEPS = 2  # the most higher caps that one request gets
_FREE_MISSES = 8  # requests that a higher cap may fail to finish before it has finished any
_MISSES_PER_HIT = 4
_TAIL = 120  # characters; a text whose end has come twice before is going round in a loop


class HigherCaps:
    """Offers higher token caps for replies that were cut off, for as long as that helps."""

    def __init__(self, target: Target) -> None:
        default = target.max_tokens if target.cap_is_ours else None
        self._caps = [cap for cap in _CAPS if default and cap > default][:_STEPS]
        self._misses: Counter[bool] = Counter()  # by whether the reply had begun its answer
        self.needed = 0  # the cap that last let a model finish its reasoning, if it needed more

    def of(self, request: Request, reply: Reply) -> list[int]:
        """The caps to try in turn. A cap that a user, a case or a schedule set is never raised."""
        if request.sampling.max_tokens or not may_finish(reply):
            return []
        message = reply.message()
        if self._misses[_has_answer(reply)] >= _FREE_MISSES:
            return []
        return self._caps if message.reasoning or not message.content.strip() else self._caps[:1]

    def learn(self, first: Reply, helped: bool, cap: int) -> None:
        if helped and not _has_answer(first):
            self.needed = cap
        self._misses[_has_answer(first)] += -_MISSES_PER_HIT if helped else 1


def may_finish(reply: Reply) -> bool:
    """Whether the reply was cut off, and more tokens could bring it to an end."""
    if reply.finish is not Finish.CUT_OFF or len(reply.text) > MAX_REPLY_BYTES // 2:
        return False
    answer = reply.message().content.strip()
    return not answer or answer.count(answer[-_TAIL:]) < 3


def _has_answer(reply: Reply) -> bool:
    return bool(reply.message().content.strip())
