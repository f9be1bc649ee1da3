"""How much of a device's memory a batch may take."""

import gc
from pathlib import Path
from typing import Any

import psutil
import torch

# The rest of a GPU's free memory is for the activations of one step.
_GPU_SHARE = 0.7
# The rest of the main memory is also for the judges and for other programs.
_HOST_SHARE = 0.35


def has_own_memory(device: Any) -> bool:
    """False for a CPU and for Apple's GPUs, which use the main memory."""
    return hasattr(getattr(torch, device.type, None), "mem_get_info")


def usable_bytes(device: Any) -> int:
    release()
    if has_own_memory(device):
        return int(getattr(torch, device.type).mem_get_info(device)[0] * _GPU_SHARE)
    free = psutil.virtual_memory().available
    try:  # a container may be allowed far less than the memory that it sees
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    except (OSError, ValueError):
        pass
    return int(free * _HOST_SHARE)


def release() -> None:
    """Give the memory of tensors that are no longer used back to the device."""
    gc.collect(1)
    torch.cuda.empty_cache()
