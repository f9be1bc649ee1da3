"""Where garak's own probes import `Tier` from."""

from redhanded.compat.garak.probes.base import Tier

__all__ = ["Tier"]
