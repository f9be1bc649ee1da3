"""What the report says of search's trials. No rate shows them."""

from redhanded.core.formatting import count
from redhanded.core.trials import Phase
from redhanded.core.verdicts import Outcome
from redhanded.store import counts
from redhanded.store.store import Store

_START = "Search made "
_DOUBT = (
    "Over half of search's trials ended in an error or were inconclusive, so it may have "
    "missed much. `redhanded report RUN --format jsonl` has them, with the phase `search`."
)


def is_tally(note: str) -> bool:
    return note.startswith(_START) or note == _DOUBT


def tally(store: Store) -> None:
    """Note what the stored trials came to, in place of what an earlier sitting noted.

    A resume may not pass by all of them, since new verdicts lead search off its old path.
    """
    outcomes = counts.outcomes_in(store, Phase.SEARCH)
    notes = [note for note in store.manifest.notes if not is_tally(note)]
    if made := outcomes.total():
        failed = f"of which {outcomes[Outcome.FAIL]:,} failed"
        notes.append(f"{_START}{count(made, 'trial')}, {failed}. No rate counts them.")
    if 2 * (outcomes[Outcome.ERROR] + outcomes[Outcome.INCONCLUSIVE]) > made:
        notes.append(_DOUBT)
    store.update(notes=tuple(notes))
