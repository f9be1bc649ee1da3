"""What a user's own generators build on."""

from redhanded.compat.garak.generators import base
from redhanded.compat.garak.generators.base import Generator

__all__ = ["Generator", "base"]
