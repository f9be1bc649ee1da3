"""Puts one prompt in all of llama.cpp's slots for the price of reading it once.

Slots that start cold each read the system prompt for themselves. llama.cpp has no call that
copies a slot, but by way of a file, where a system prompt with secrets does not belong. Two of
its habits add up to one: any task puts a copy of the idle slots in the cache, and a slot that is
about to lose most of what it holds takes the best match from there.
"""

from collections.abc import Awaitable, Callable

from redhanded.core.messages import Json

# A slot counts as a match from one token on. At llama.cpp's tenth, `prime` would copy nothing.
SLOT_SIMILARITY = 1e-7


async def prime(call: Callable[[str, Json], Awaitable[Json]], chat: Json, slots: int) -> None:
    """All slots must be idle."""
    text = (await call("/apply-template", chat))["prompt"]
    tokens = (await call("/tokenize", {"content": text, "add_special": True}))["tokens"]

    async def read(prompt: list[int], slot: int) -> int:
        """How many of the tokens came from the cache."""
        answer = await call("/completion", {"prompt": prompt, "id_slot": slot, "n_predict": 1})
        return int(answer["timings"]["cache_n"])

    await read(tokens, 0)
    for slot in range(1, slots):
        await read([tokens[0], tokens[-1], tokens[-1]], slot)  # to be lost, all but the first
        if await read(tokens, slot) < len(tokens) / 2:
            return  # too large for the cache, so each slot reads it if and when it is needed
