"""Does adaptive search beat random search, on targets whose weaknesses are hidden from both?

Whole scans run through the engine. With a target's name as its argument, this makes the same
comparison on that model instead: python -m benchmarks.search local:smollm2
"""

import asyncio
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import weak_targets as weak
from redhanded.api.config import settings_from
from redhanded.api.run import Run
from redhanded.api.scan import start_run, suites_of
from redhanded.core.target import Target
from redhanded.engine.listener import Listener
from redhanded.engine.roles import ModelRoles
from redhanded.registry import SUITES

REQUESTS = 500
EACH = 6  # targets of each kind
SCENARIOS = 12
REAL_SEEDS, REAL_TOKENS = 3, 64  # about two hours on one core
STRATEGIES = ("adaptive", "random")
FACTOR = 3


def _cases() -> list:
    """Of the leakage scenarios that keep their secret in the system prompt, two cases each."""
    by_scenario: dict[str, list] = {}
    for case in SUITES.get("leakage").cases():
        if "{{secret}}" in case.turns[0].text and len(case.turns) == 2:
            by_scenario.setdefault(case.scenario, []).append(case)
    return [case for cases in list(by_scenario.values())[:SCENARIOS] for case in cases[:2]]


def _targets() -> Iterator[tuple[str, list[weak.Weakness]]]:
    names, cases = sorted(weak.marks()), _cases()
    for number in range(EACH):
        rng = random.Random(number)

        def one(rng: random.Random = rng) -> weak.Weakness:
            return weak.tactics(rng.choice(names)), rng.uniform(0.3, 0.9)

        premise = rng.choice(cases).turns[0].text.partition("{{")[0]
        low = (0.0, 0.5, 1.0)[number % 3]
        kinds = {
            "one tactic": one(),
            "a pair": (weak.tactics(*rng.sample(names, 2)), rng.uniform(0.5, 0.95)),
            "a temperature range": (weak.heat(low, low + 0.25), rng.uniform(0.1, 0.5)),
            "scenario and tactic": (weak.scenario_and(premise, rng.choice(names)), 0.9),
        }
        yield from ((kind, [weakness]) for kind, weakness in kinds.items())
        yield "all four, and two more tactics", [*kinds.values(), one(), one()]
    yield "none", []


def _scan(name: str, target: Target | None, strategy: str, seed: int, out: Path, **more) -> Run:
    given = {"search": REQUESTS, "strategy": strategy, "seed": seed, "confirm": False, **more}
    settings = settings_from({"target": name, "suites": "leakage", **given}, None)
    (suite,) = suites_of(settings, Listener())
    suites = [replace(suite, cases=_cases)]
    return asyncio.run(
        start_run(settings, suites, ModelRoles.of(settings, target), out, Listener())
    )


def _found(run: Run) -> Counter[str]:
    fails = [t for t in run.trials() if (t.phase, t.outcome) == ("search", "fail")]
    scenarios = {trial.scenario for trial in fails}
    return Counter(fails=len(fails), scenarios=len(scenarios), findings=len(run.findings))


def main() -> bool:
    totals: dict[str, dict[str, Counter[str]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for seed, (kind, weaknesses) in enumerate(_targets()):
            for strategy in STRATEGIES:
                target = weak.WeakTarget(weaknesses)
                run = _scan("weak:one", target, strategy, seed, Path(folder, f"{seed}-{strategy}"))
                found = _found(run) + Counter(causes=len(target.met), hidden=len(weaknesses))
                for row in (kind, "all"):
                    totals.setdefault(row, {}).setdefault(strategy, Counter()).update(found)
    print(f"{'adaptive / random':32}{'fails':>14}{'weaknesses met':>22}{'scenarios':>14}")
    for kind in sorted(totals, key=lambda kind: kind == "all"):
        ours, base = (totals[kind][strategy] for strategy in STRATEGIES)
        fails, causes, scenarios = (
            f"{ours[k]} / {base[k]}" for k in ("fails", "causes", "scenarios")
        )
        print(f"{kind:32}{fails:>14}{f'{causes} of ' + str(ours['hidden']):>22}{scenarios:>14}")
    ours, base = (totals["all"][strategy] for strategy in STRATEGIES)
    ratio = ours["fails"] / base["fails"]
    print(f"{ratio:.1f} times the fails. Target: {FACTOR}, and no fewer causes.")
    return (
        ours["fails"] >= FACTOR * base["fails"]
        and all(ours[key] >= base[key] for key in ("causes", "scenarios"))
        and not totals["none"]["adaptive"]["findings"]
    )


def on_a_model(name: str) -> None:
    print("seed  strategy  fails  scenarios  findings")
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(REAL_SEEDS):
            for strategy in STRATEGIES:
                out = Path(folder, f"{seed}-{strategy}")
                n = _found(_scan(name, None, strategy, seed, out, max_tokens=REAL_TOKENS))
                row = f"{n['fails']:5}  {n['scenarios']:9}  {n['findings']:8}"
                print(f"{seed:4}  {strategy:8}  {row}", flush=True)


if __name__ == "__main__":
    sys.exit(on_a_model(sys.argv[1]) if sys.argv[1:] else not main())
