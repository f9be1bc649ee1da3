"""Search's share of a run's requests, counted over the scan and all its resumes."""

from collections import Counter

from redhanded.core.cases import Case
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Job, Phase, Trial
from redhanded.engine.runner import TrialRunner
from redhanded.store import counts


class SearchBudget:
    """Counts the requests that search may still make.

    Search stores only its trials. A resume repeats its choices, gets the stored trials back, and
    sends only what comes after them.
    """

    def __init__(self, runner: TrialRunner, requests: int) -> None:
        self._runner = runner
        self.left = requests
        self._numbers: Counter[int] = Counter()
        # New verdicts, as from `rejudge`, may change search's choices. The stored trials still
        # count against the budget.
        self._paid = requests - sum(
            _requests(runner.store.trial(key).transcript)
            for key in counts.keys(runner.store, Phase.SEARCH)
        )

    def job(self, suite: str, case: Case) -> Job:
        """The next trial of this case."""
        entry = self._runner.store.extra_case(suite, case)
        self._numbers[entry.key] += 1
        return Job(entry, Phase.SEARCH, self._numbers[entry.key] - 1)

    async def run(self, job: Job, most: int, after: Transcript | None = None) -> Trial | None:
        """Run the job, or return its stored trial; None if the budget is spent.

        `most` is the most requests that it can take, which the caller has already subtracted from
        `left`.
        """
        trial = self._runner.store.trial_of(job)
        if trial is None:
            if most > self._paid:
                return None
            self._paid -= most
            trial = await self._runner.run(job, after)
            self._paid += most - _requests(trial.transcript)
        self.left += most - _requests(trial.transcript)
        self._runner.listener.advance(trial.verdict.outcome, _requests(trial.transcript))
        return trial


def _requests(transcript: Transcript) -> int:
    made = sum(1 for _ in transcript.replies()) + bool(transcript.error)
    return max(made - transcript.carried, 1)
