"""Limits the concurrency and the rate of requests to one model."""

import asyncio
import time
from collections import deque


class AdaptiveConcurrency:
    """Concurrency that halves when the server says "too many", and grows back as it answers."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._size = float(most)
        self._in_flight = 0
        self._epoch = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    @property
    def size(self) -> int:
        return int(self._size)

    async def enter(self) -> int:
        """Wait for a place, first come first served. Gives a ticket for `throttled`."""
        if self._in_flight < self.size and not self._waiting:
            self._in_flight += 1
            return self._epoch
        place = asyncio.get_running_loop().create_future()
        self._waiting.append(place)
        try:
            await place
        except asyncio.CancelledError:
            if not place.cancelled():
                self.leave()
            raise
        return self._epoch

    def leave(self) -> None:
        self._in_flight -= 1
        while self._waiting and self._in_flight < self.size:
            place = self._waiting.popleft()
            if not place.cancelled():
                self._in_flight += 1
                place.set_result(None)

    def answered(self) -> None:
        self._size = min(self._most, self._size + 1 / self._size)

    def throttled(self, ticket: int) -> None:
        """Halve the concurrency, unless this request was sent before the last halving."""
        if ticket == self._epoch:
            self._epoch += 1
            self._size = max(1.0, self._size / 2)


class RateLimiter:
    """Spaces requests evenly, so that no minute holds more than the limit."""

    def __init__(self, per_minute: float | None) -> None:
        self._gap = 60 / per_minute if per_minute else 0.0
        self._next = 0.0

    def delay(self) -> float:
        """Book the next start, and give the seconds until it."""
        now = time.monotonic()
        start = max(now, self._next)
        self._next = start + self._gap
        return start - now
