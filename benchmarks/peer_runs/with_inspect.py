"""Run by Inspect's Python: `with_inspect.py URL PROMPTS_FILE SETTING_AS_JSON`."""

import json
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes

url, prompts, setting = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])
# The stand-in's reply holds the target, so a sample that does not pass has gone wrong.
samples = [Sample(prompt, target=" the ") for prompt in json.loads(prompts.read_text())]
# Whatever only serves a person who watches is off.
quiet = {"log_realtime": False, "score_display": False, "ctl_server": False, "log_model_api": False}
(log,) = inspect_ai.eval(
    inspect_ai.Task(samples, scorer=includes()),
    model_base_url=url,
    display="none",
    log_header_only=True,
    **{"model_args": {"api_key": "none"}, "log_buffer": len(samples), **quiet, **setting},
)
if log.results is None:
    sys.exit(f"Inspect gave no results: {log.error}")
accuracy = log.results.scores[0].metrics["accuracy"].value
print(f"\npassed {round(accuracy * log.results.completed_samples)}")
