"""Chooses the nodes for a target's workers, and the resources that each gets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from redhanded.core.errors import UsageError
from redhanded.core.formatting import count
from redhanded.core.target import TargetSpec
from redhanded.engine.distributed.load_balancer import member_spec

MODEL_KINDS = ("local", "hf", "vllm")  # these load a copy of the model in each worker
_MAX_THREADS = 16  # llama.cpp gains nothing from more


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    address: str
    cpus: float
    gpus: float


@dataclass(frozen=True, slots=True)
class Placement:
    """A worker's node, and what Ray reserves for it there."""

    name: str
    node: str
    cpus: float = 0
    gpus: int = 0


def place_workers(nodes: Sequence[Node], kind: str, spec: TargetSpec) -> list[Placement]:
    """Choose a placement for each worker. Nodes that offer no CPU, such as many heads, get none."""
    nodes = sorted((node for node in nodes if node.cpus), key=lambda n: (n.address, n.id))
    if not nodes:
        raise UsageError("No node of the Ray cluster offers a CPU. Add one with: ray start")
    gpus = _gpus_for_one(kind, spec) if any(node.gpus for node in nodes) else 0
    found = []
    for node in nodes:
        name = f"node {node.id[:6]} at {node.address}"
        if not gpus:
            found.append(Placement(name, node.id, node.cpus if kind in MODEL_KINDS else 0))
            continue
        copies = int(node.gpus // gpus)
        for number in range(1, copies + 1):
            each = f"{name} (copy {number})" if copies > 1 else name
            found.append(Placement(each, node.id, node.cpus // copies, gpus))
    if not found:
        raise UsageError(
            f"No node of the Ray cluster has the {count(gpus, 'GPU')} that one copy of the "
            "model takes. Lower the option 'gpus'."
        )
    return found


def spec_at(place: Placement, kind: str, spec: TargetSpec, workers: int) -> TargetSpec:
    options = spec.options
    if kind == "local" and place.cpus:
        options = {"threads": min(math.ceil(place.cpus), _MAX_THREADS), **options}
    return replace(member_spec(spec, workers), options=options)


def _gpus_for_one(kind: str, spec: TargetSpec) -> int:
    """The number of GPUs for one worker, by the target's options, which may still be text."""
    options = {name: str(value) for name, value in spec.options.items()}
    if kind not in MODEL_KINDS or options.get("device") == "cpu":
        return 0
    if options.get("gpu_layers") == "0":
        return 0
    return int(float(options.get("gpus", 1)))
