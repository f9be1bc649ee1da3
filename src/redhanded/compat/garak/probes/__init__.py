"""What a user's own probes build on."""

from redhanded.compat.garak.probes import base
from redhanded.compat.garak.probes.base import Probe, Tier

__all__ = ["Probe", "Tier", "base"]
