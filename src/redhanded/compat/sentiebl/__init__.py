"""SENTIEBL's interface: one call audits a model on nine categories, and writes its files.

`audit` runs it from the `arguments`, and `display` shows its progress. `results` reads the run
back, and `files` writes it out with `charts`, `submissions` and `harmony`.
"""

from redhanded.compat.sentiebl.arguments import config
from redhanded.compat.sentiebl.audit import export, main

__all__ = ["config", "export", "main"]
