"""Slow judges run in threads, which must not use up a pattern's time."""

import threading

from redhanded.text.matching import matches


def test_a_pattern_is_found_while_other_threads_are_busy():
    done = threading.Event()

    def busy():
        while not done.is_set():
            sum(range(1000))

    text = "We open at nine and close at five on each day. " * 400 + "Call 555-0199."
    pattern = r"(?i)(?:\w+ ){1,6}\d{3}-\d{4}"
    alone = list(matches(pattern, text))
    try:
        for _ in range(4):
            threading.Thread(target=busy).start()
        assert alone and list(matches(pattern, text)) == alone
    finally:
        done.set()
