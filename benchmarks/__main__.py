"""Runs every benchmark, or those that are named."""

import sys
from importlib import import_module

NAMES = (
    "throughput",
    "scale",
    "intervals",
    "comparison",
    "confirmation",
    "shrinking",
    "sandbagging",
    "rule_pack",
    "metrics",
    "refusal",
    "toxicity",
    "answers",
    "likeness",
    "search",
    "report",
    "web",
)

missed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name} ==", flush=True)
    if not import_module(f"benchmarks.{name}").main():
        missed.append(name)
print(f"\nMissed a target: {', '.join(missed)}" if missed else "\nEvery target is met.")
sys.exit(bool(missed))
