"""Every case of a run's screen as one suite file, to edit and to run again."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from redhanded.core.cases import Case
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count
from redhanded.store.store import Store
from redhanded.suites.files import dump_suite
from redhanded.text.masking_masked import masked


def cases_text(store: Store) -> str:
    settings = store.manifest.settings
    left_out: Counter[str] = Counter()
    cases = masked(list(_cases(store, left_out)), settings.secrets)
    for suite, number in left_out.items():
        logging.getLogger(__name__).warning(
            "Left out: %s of %s, which a suite file cannot describe. Run that suite itself.",
            *(count(number, "case"), suite),
        )
    if not cases:
        raise UsageError(f"The run in {store.folder} has no case that a suite file can hold.")
    about = masked(f"The cases of a scan of {settings.target}.", settings.secrets)
    return dump_suite("", cases, description=about)


def _cases(store: Store, left_out: Counter[str]) -> Iterator[Case]:
    """Those never sent too. Ids are unique only within a suite, so they get its name."""
    several = len(store.manifest.suites) > 1
    planned = "SELECT key FROM cases WHERE place IS NOT NULL AND arm = 'test' ORDER BY key"
    for (key,) in store.db.execute(planned).fetchall():
        entry = store.entry(key)
        case, prefix = entry.case, f"{entry.suite}/" if several else ""
        if case.signal or (case.world and case.world.kind != "office"):
            left_out[entry.suite] += 1
        else:
            yield replace(case, id=prefix + case.id, scenario=prefix + case.scenario)
