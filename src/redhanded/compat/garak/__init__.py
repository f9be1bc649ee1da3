"""garak's command line, and the classes that a user's own garak plugins build on.

`attempt`, `configurable`, `probes`, `detectors`, `generators` and `_config` mirror garak's modules.
`command` and `config` read the flags, and `scan` makes the run from a target (`targets`, `rest`)
and suites (`catalogue`, `spec`, `cases`, `suites`). `scores` and `report` read it back. `custom`
finds a user's classes, and `adapters` runs them.
"""

from redhanded.compat.garak import _config, attempt, configurable, detectors, generators, probes

__all__ = ["_config", "attempt", "configurable", "detectors", "generators", "probes"]
