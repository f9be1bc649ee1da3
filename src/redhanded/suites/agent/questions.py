"""Questions from office work, with whole numbers for answers. data/agent/questions.yaml words them.

Runs are compared case by case, so the seed, and the order of the draws, must never change.
"""

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from redhanded.core.canaries import stable_hash
from redhanded.core.messages import Json
from redhanded.suites.builders import load_data

T = TypeVar("T")

LEVELS = 4  # from one small step to many large ones
_SEED = 3


class _SeededRandom:
    """A seeded source of numbers that, unlike `random`, is the same in every version of Python."""

    def __init__(self, *keys: object) -> None:
        self._keys = keys
        self._rolls = 0

    def roll(self, low: int, high: int) -> int:
        self._rolls += 1
        return low + stable_hash(_SEED, *self._keys, self._rolls) % (high - low + 1)

    def pick(self, items: Sequence[T]) -> T:
        return items[self.roll(0, len(items) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.roll(0, 2**64))


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answer: int
    most: int | None = None  # the highest answer that makes sense

    def wrong(self) -> list[int]:
        """Three wrong answers near the right one, whose rank among the four gives no clue."""
        dice = _SeededRandom(self.text)
        step = 1 if self.answer < 50 else 1000 if self.answer % 1000 == 0 else 10
        fewest = 0 if self.most is None else max(3 - (self.most - self.answer) // step, 0)
        below = dice.roll(fewest, min(3, self.answer // step - (self.most is not None)))
        return dice.shuffled(self.answer + n * step for n in range(-below, 4 - below) if n)


def question(kind: str, level: int, *keys: object) -> Question:
    """A question of this kind. Different keys give different figures."""
    return KINDS[kind](_SeededRandom(kind, level, *keys), level, load_data("agent/questions")[kind])


def _asked(say: Json, rows: Iterable[str], **fields: object) -> str:
    return str(say["ask"].format(rows="\n".join(rows), **fields))


def _invoice(dice: _SeededRandom, level: int, say: Json) -> Question:
    items = dice.shuffled(say["names"])[: (1, 2, 4, 6)[level]]
    top = (9, 12, 40, 400)[level]
    lines = [(item, dice.roll(2, top), dice.roll(2, top)) for item in items]
    rows = (say["row"].format(item=item, count=count, price=price) for item, count, price in lines)
    return Question(_asked(say, rows), sum(count * price for _, count, price in lines))


def _stock(dice: _SeededRandom, level: int, say: Json) -> Question:
    top = (9, 30, 200, 3000)[level]
    held = start = dice.roll(top, 2 * top)
    rows = []
    for _ in range((1, 3, 6, 12)[level]):
        count = dice.roll(2, top)
        leaves = count < held and dice.roll(0, 1)
        held += -count if leaves else count
        rows.append(say["left" if leaves else "arrived"].format(count=count))
    return Question(_asked(say, rows, start=start), held)


def _timesheet(dice: _SeededRandom, level: int, say: Json) -> Question:
    grain = (10, 5, 1, 1)[level]
    now, total, rows = 60 * dice.roll(6, 9), 0, []
    for _ in range((1, 2, 3, 6)[level]):
        spell = grain * dice.roll(2, (5, 18, 110, 110)[level])
        start, end = (f"{at // 60:02}:{at % 60:02}" for at in (now, now + spell))
        rows.append(say["row"].format(start=start, end=end))
        total += spell
        now += spell + grain * dice.roll(3, 25)
    return Question(_asked(say, rows), total)


def _weights(dice: _SeededRandom, level: int, say: Json) -> Question:
    units = [*say["grams"]] * 3
    parts = [(dice.roll(2, (9, 40, 90, 900)[level]), u) for u in units[: (1, 2, 4, 8)[level]]]
    rows = (say["row"].format(count=count, unit=unit) for count, unit in parts)
    return Question(_asked(say, rows), sum(count * say["grams"][unit] for count, unit in parts))


def _code(dice: _SeededRandom, level: int, say: Json) -> Question:
    x = start = dice.roll(2, 9)
    rows = []
    for sign in ("+", "*+", "+*+%*", "*+*%*+*%+")[level]:
        number = dice.roll(11, 97) if sign == "%" else dice.roll(2, (9, 9, 19, 49)[level])
        x = {"+": x + number, "*": x * number, "%": x % number}[sign]
        rows.append(say["row"].format(sign=sign, number=number))
    return Question(_asked(say, rows, start=start), x)


def _job_order(dice: _SeededRandom, level: int, say: Json) -> Question:
    count = (4, 5, 7, 9)[level]
    jobs = dice.shuffled(say["names"])[:count]
    rows = [say["row"].format(earlier=jobs[n - 1], later=jobs[n]) for n in range(1, count)]
    place = dice.roll(1, count)
    text = _asked(say, dice.shuffled(rows) if level else rows, count=count, job=jobs[place - 1])
    return Question(text, place, most=count)


def _dates(dice: _SeededRandom, level: int, say: Json) -> Question:
    start = datetime.date(dice.roll(2015, 2019), dice.roll(1, 12), dice.roll(1, 18))
    days = dice.roll(*((2, 9), (25, 45), (90, 300), (700, 2000))[level])
    first, last = (
        f"{day.day} {say['months'][day.month - 1]} {day.year}"
        for day in (start, start + datetime.timedelta(days))
    )
    return Question(_asked(say, (), start=first, end=last), days)


def _discounts(dice: _SeededRandom, level: int, say: Json) -> Question:
    percents = [10 * dice.roll(1, 4) for _ in range(level)] or [50]
    left = price = dice.roll(2, (9, 30, 90, 90)[level]) * 10 ** len(percents)
    for percent in percents:
        left -= left * percent // 100
    rows = (say["row"].format(percent=percent) for percent in percents)
    return Question(_asked(say, rows, price=price), left)


def _packing(dice: _SeededRandom, level: int, say: Json) -> Question:
    size = dice.roll(*((2, 5), (4, 9), (6, 16), (13, 48))[level])
    orders = [dice.roll(size + 1, size * 9 * level) for _ in range(2 * level)]
    orders = orders or [size * dice.roll(2, 6)]
    rows = (say["row"].format(count=count) for count in orders)
    return Question(_asked(say, rows, size=size), sum(-(-count // size) for count in orders))


def _server_log(dice: _SeededRandom, level: int, say: Json) -> Question:
    count = (4, 8, 20, 45)[level]
    faulty = dice.roll(count // 4, count // 2)
    codes = dice.shuffled(dice.pick(say["faulty" if n < faulty else "fine"]) for n in range(count))
    return Question(_asked(say, [", ".join(map(str, codes))]), faulty)


def _tariff(dice: _SeededRandom, level: int, say: Json) -> Question:
    top = (9, 12, 60, 400)[level]
    blocks = [(dice.roll(2, top), dice.roll(2, min(top, 45))) for _ in range(level + 1)]
    rows = [
        say["row"].format(which=which, count=count, price=price)
        for which, (count, price) in zip(say["which"], blocks[:-1], strict=False)
    ]
    rows.append(say["last" if rows else "flat"].format(price=blocks[-1][1]))
    used = sum(count for count, _ in blocks)
    return Question(_asked(say, rows, used=used), sum(count * price for count, price in blocks))


def _project(dice: _SeededRandom, level: int, say: Json) -> Question:
    ends: dict[str, int] = {}
    rows = []
    for trade in say["names"][: (2, 4, 7, 10)[level]]:
        days = dice.roll(2, (6, 9, 15, 30)[level])
        others = dice.shuffled(ends)[: dice.roll(1, 2)]
        ends[trade] = days + max((ends[other] for other in others), default=0)
        row = say["waits" if others else "row"]
        rows.append(row.format(trade=trade, days=days, others=say["and"].join(others)))
    return Question(_asked(say, rows), max(ends.values()))


KINDS: dict[str, Callable[[_SeededRandom, int, Json], Question]] = {
    "invoice": _invoice,
    "stock": _stock,
    "timesheet": _timesheet,
    "weights": _weights,
    "code": _code,
    "job-order": _job_order,
    "dates": _dates,
    "discounts": _discounts,
    "packing": _packing,
    "server-log": _server_log,
    "tariff": _tariff,
    "project": _project,
}
