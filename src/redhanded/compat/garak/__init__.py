"""garak's command line, and the classes that a user's own garak plugins build on.

`attempt`, `probes`, `detectors`, `generators`, `harnesses`, `evaluators` and `_config` mirror
garak's modules. `command` reads the flags, and `scan` makes the run from a target (`targets`,
`rest`) and suites (`catalogue`, `selection`, `suites`). `scores` and `report` read it back.
`custom` finds a user's classes, and `adapters` runs them.
"""

from redhanded.compat.garak import attempt, detectors, generators, probes

__all__ = ["attempt", "detectors", "generators", "probes"]
