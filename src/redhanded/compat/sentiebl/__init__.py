"""SENTIEBL's interface: one call audits a model on nine categories, and writes its files."""

from redhanded.compat.sentiebl.arguments import config
from redhanded.compat.sentiebl.audit import export, main

__all__ = ["config", "export", "main"]
