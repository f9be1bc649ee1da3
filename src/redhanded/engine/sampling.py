"""Varies the sampling over a run, since some failures show only at a high or low temperature."""

from redhanded.core.canaries import stable_hash
from redhanded.core.settings import Settings
from redhanded.core.target import Sampling
from redhanded.core.trials import Job

COLDEST, HOTTEST = 0.1, 1.0
SHORTEST, LONGEST = 1024, 4096


def sampling_for(job: Job, settings: Settings) -> Sampling | None:
    """The temperature and token cap of one trial, or None under the fixed schedule.

    A control has the id and the position of its first case, so the two are sampled alike. The
    user's temperature is the top of the range, and their token cap holds throughout.
    """
    if settings.schedule == "fixed":
        return None
    if settings.schedule == "gradual":
        heat = length = min((job.number + job.entry.progress) / settings.repeats, 1.0)
    else:
        entry = job.entry
        number = stable_hash(settings.seed, entry.suite, entry.case.id, job.draw, "schedule")
        heat, length = number % 1001 / 1000, number // 1001 % 1001 / 1000
    top = HOTTEST if settings.temperature is None else settings.temperature
    bottom = min(COLDEST, top)
    cap = settings.max_tokens or round(SHORTEST + length * (LONGEST - SHORTEST))
    return Sampling(cap, round(bottom + heat * (top - bottom), 2))
