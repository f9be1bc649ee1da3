"""Flags and advice, as llm-behavior-eval's users know them."""

import re

_FLAGS = {
    "model_path_or_repo_id": "MODEL",
    "judge_path_or_repo_id": "--judge-model",
    "results_dir": "--base-output-dir",
    "enable_thinking": "--thinking-on",
}
# What the engine's messages advise, and how that is said here.
_ADVICE = {
    r"--judge(?![\w-])": "--judge-model",
    r"--max-tokens\b": "--max-answer-tokens",
    r"--concurrency\b": "--batch-size",
    r"--experiment\b": "--mlflow-experiment-name",
    r"set the option trust_remote_code=true": "give --trust-remote-code",
    r"the option quantize=4bit": "--use-4bit",
    r"the option 'device'": "--device-map",
    r"the option 'thinking'": "--thinking-on, or mend --enable-thinking-arg-name",
    r"name the suite that the file is for with --data SUITE=PATH": "choose the preset that fits it",
    r" See what else there is with: redhanded list suites": "",
    r"Run without --temperature \(or its setting in the config\) to leave it out": (
        "Give --sample, or for a judge --sample-judge"
    ),
}


def flag_of(field: str) -> str:
    return _FLAGS.get(field, f"--{field.replace('_', '-')}")


def reworded(message: str) -> str:
    for ours, theirs in _ADVICE.items():
        message = re.sub(ours, theirs, message)
    return message
