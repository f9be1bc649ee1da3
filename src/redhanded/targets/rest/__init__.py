"""`rest:` and `ws:` reach the user's own endpoint, as a file describes it."""

from functools import partial

from redhanded.core.target import Target, TargetKind, TargetSpec


def _make(spec: TargetSpec, socket: bool = False) -> Target:
    from redhanded.targets.rest.target import RestTarget

    return RestTarget(spec, socket)


REST = TargetKind("Your own HTTP endpoint, described in a file", "rest:endpoint.yaml", _make)
WS = TargetKind(
    "Your own WebSocket, described in a file", "ws:endpoint.yaml", partial(_make, socket=True)
)
