"""`local:` runs a GGUF model on this machine with llama.cpp."""

from redhanded.core.target import Target, TargetKind, TargetSpec


def _make(spec: TargetSpec) -> Target:
    # The child process imports this package too, and needs none of the target.
    from redhanded.targets.local.target import LocalTarget

    return LocalTarget(spec)


LOCAL = TargetKind(
    "A GGUF file, a GGUF repository on the hub, or SmolLM2, run on this machine",
    "local:smollm2",
    _make,
)
