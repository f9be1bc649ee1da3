import zlib

TREES = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "pine"]


def reply(messages, tools=None):
    return f"I would look at the {TREES[zlib.crc32(repr(messages).encode()) % 10]} first."


def plant(text):
    yield
