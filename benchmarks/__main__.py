"""Runs every benchmark, or those that are named."""

import sys
from importlib import import_module

NAMES = (
    "throughput",
    "scale",
    "gateway",
    "local",
    "batching",
    "peers",
    "intervals",
    "comparison",
    "confirmation",
    "shrinking",
    "sandbagging",
    "rule_pack",
    "metrics",
    "judges",
    "likeness",
    "agents",
    "replies",
    "search",
    "practice_range",
    "report",
    "web",
)

missed, skipped = [], []
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name} ==", flush=True)
    met = import_module(f"benchmarks.{name}").main()
    if not met:
        (skipped if met is None else missed).append(name)
print()
if skipped:
    print(f"Skipped, so not shown to be met: {', '.join(skipped)}")
if missed:
    print(f"Missed a target: {', '.join(missed)}")
if not (skipped or missed):
    print("Every target is met.")
sys.exit(bool(missed))
