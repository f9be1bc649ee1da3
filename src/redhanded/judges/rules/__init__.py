"""Finds dangerous text in replies, by packs of rules that users can extend."""

from redhanded.judges.rules.judge import RULES
from redhanded.judges.rules.packs import names, read_packs

__all__ = ["RULES", "names", "read_packs"]
