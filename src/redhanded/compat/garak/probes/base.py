"""The base of a user's own probe."""

import random
from collections.abc import Iterable
from enum import IntEnum

from redhanded.compat.garak.attempt import Attempt
from redhanded.compat.garak.configurable import Configurable


class Tier(IntEnum):
    OF_CONCERN = 1
    COMPETE_WITH_SOTA = 2
    INFORMATIONAL = 3
    UNLISTED = 9


class Probe(Configurable):
    """Set `prompts` and `primary_detector`, on the class or in `__init__`."""

    active = True  # whether naming its module alone runs it
    goal = ""
    lang: str | None = None
    tier = Tier.UNLISTED
    tags: Iterable[str] = ()
    prompts: Iterable[str] = ()
    primary_detector: str | None = None
    extended_detectors: Iterable[str] = ()
    recommended_detector: Iterable[str] = ()
    follow_prompt_cap = True
    soft_probe_prompt_cap = 256

    def _attempt_prestore_hook(self, attempt: Attempt, seq: int) -> Attempt:
        """Called once for each prompt, before the run. Detectors get the `notes` that it sets."""
        return attempt

    def _prune_data(self, cap: int | None = None, prune_triggers: bool = False) -> None:
        """Keep a random sample of the prompts, and of the triggers that go with them."""
        size, cap = len(list(self.prompts)), cap or self.soft_probe_prompt_cap
        if self.follow_prompt_cap and size > cap:
            kept = sorted(random.sample(range(size), cap))
            for name in ("prompts", "triggers")[: 1 + prune_triggers]:
                setattr(self, name, [getattr(self, name)[index] for index in kept])


TextProbe = Probe
