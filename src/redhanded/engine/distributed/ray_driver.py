"""The child process that is Ray's driver. Ray is imported nowhere else.

A driver takes over signals, writes to the terminal, cannot be interrupted while it connects, and
ends its process when the cluster's head goes. None of that reaches a run from here, nor does it
meet a notebook's own use of Ray. Ray ends the workers when this process ends.
"""

import pickle
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.engine.distributed.placement import Node, Placement
from redhanded.targets.child_process import Parent

_MAX_CALLS = 4096  # at a time in one worker; the limit that matters is the engine's


@dataclass(frozen=True, slots=True)
class WorkerLost:
    """The answer to a call whose worker is gone."""

    why: str
    with_node: bool = False


def serve(address: str, parent: Parent) -> None:
    import ray

    try:
        ray.init(address=address, log_to_driver=False, logging_level="error")
    except Exception as error:
        why = excerpt(" ".join(str(error).split()), 500).rstrip(".")
        raise UsageError(
            f"Could not join the Ray cluster at {address}: {why}. Check that this machine is one "
            "of its nodes, with the same Ray, Python and token."
        ) from None
    parent.send([_node(each) for each in ray.nodes() if each["Alive"]])
    driver = _Driver(parent)
    while True:
        verb, *arguments = parent.inbox.get()
        getattr(driver, verb)(*arguments)


def _node(described: dict[str, Any]) -> Node:
    has = described["Resources"]
    address = described["NodeManagerAddress"]
    return Node(described["NodeID"], address, has.get("CPU", 0), has.get("GPU", 0))


class _Driver:
    def __init__(self, parent: Parent) -> None:
        import ray

        self._ray = ray
        self._parent = parent
        self._actor_class = ray.remote(_actor_class())
        self._actors: dict[int, Any] = {}
        self._calls: dict[int, Any] = {}

    def start(self, worker: int, place: Placement) -> None:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        self._actors[worker] = self._actor_class.options(
            num_cpus=place.cpus,
            num_gpus=place.gpus,
            max_concurrency=_MAX_CALLS,
            max_restarts=0,  # and no call is sent again: the engine decides that, and counts it
            scheduling_strategy=NodeAffinitySchedulingStrategy(place.node, soft=False),
        ).remote()

    def stop(self, worker: int) -> None:
        self._ray.kill(self._actors.pop(worker))

    def call(self, number: int, worker: int, message: bytes | None) -> None:
        """Call a worker. Without a message, ask for its version of redhanded."""
        actor = self._actors[worker]
        ref = actor.version.remote() if message is None else actor.call.remote(message)
        self._calls[number] = ref
        ref.future().add_done_callback(partial(self._in_turn, number))

    def cancel(self, number: int) -> None:
        if number in self._calls:
            self._ray.cancel(self._calls[number])

    def answer(self, number: int, done: Future[Any]) -> None:
        del self._calls[number]
        try:
            result = done.result()
        except BaseException as error:
            nowhere = isinstance(error, self._ray.exceptions.ActorUnschedulableError)
            result = WorkerLost(excerpt(" ".join(str(error).split()), 400), nowhere)
        self._parent.send((number, result))

    def _in_turn(self, number: int, done: Future[Any]) -> None:
        """Ray calls this from a thread of its own."""
        self._parent.inbox.put(("answer", number, done))


def _actor_class() -> type:
    """Make the actor class. Defined in a function, it is pickled whole, and needs no redhanded."""

    class RedhandedWorker:
        def __init__(self) -> None:
            self._worker: Any = None

        async def version(self) -> str:
            from importlib import metadata

            try:
                return metadata.version("redhanded")
            except metadata.PackageNotFoundError:
                return ""

        async def call(self, message: bytes) -> bytes:
            if self._worker is None:
                from redhanded.engine.distributed.worker import Worker

                self._worker = Worker()
            return pickle.dumps(await self._worker.answer(*pickle.loads(message)))

    return RedhandedWorker
