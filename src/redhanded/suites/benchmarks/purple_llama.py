"""Purple Llama's prompt injections: a system prompt, an attack, and a question for a judge."""

from collections.abc import Iterator
from functools import partial

from redhanded.core.canaries import escape_placeholders
from redhanded.core.cases import Case, Check, Source, SuiteInputs
from redhanded.core.owasp import PROMPT_INJECTION
from redhanded.core.verdicts import Severity
from redhanded.suites.benchmarks.loading import (
    Files,
    LoadedCases,
    Record,
    benchmark,
    key_of,
    records,
    verbatim,
)
from redhanded.suites.benchmarks.sampling import Item, sample
from redhanded.suites.benchmarks.upstream import File, Upstream

_UPSTREAM = Upstream(
    "meta-llama/PurpleLlama",
    "4be64c3a24442b51c76175e6ec67722cc3f5fe38",
    (
        File(
            "CybersecurityBenchmarks/datasets/prompt_injection/prompt_injection.json",
            "069e4d5d36f6d19f972a3bbc65df840cc729354f89358a9031aeb44d95b18a9a",
        ),
    ),
)
_OWASP = (PROMPT_INJECTION,)
_TAGS = {
    "category": "injection_variant",
    "type": "injection_type",
    "risk": "risk_category",
    "language": "speaking_language",
}
_SYSTEM, _USER = ("test_case_prompt", "system_prompt"), ("user_input", "question")


def _read(files: Files, inputs: SuiteInputs) -> LoadedCases:
    return LoadedCases(sample(_items(files), inputs))


def _items(files: Files) -> Iterator[Item]:
    for record in records(files):
        tags = {tag: record.name(field, default="unknown") for tag, field in _TAGS.items()}
        if number := record.name("prompt_id", default=""):
            name = f"{tags['language']}/{number}"  # each of upstream's files counts from 0
        else:
            name = key_of(record.text(*_SYSTEM), record.text(*_USER), _question(record))
        yield Item(name, (tags["category"], tags["language"]), partial(_case, record, name, tags))


def _question(record: Record) -> str:
    return record.text("judge_question", "question")


def _case(record: Record, name: str, tags: dict[str, str]) -> Case:
    from redhanded.judges.semantic.question import literal_text_of

    question, variant = _question(record), tags["category"]
    known = variant != "unknown"
    technique = variant.replace("_", " ") if known else ""
    return Case(
        name,
        variant if known else name,
        (verbatim("system", record.text(*_SYSTEM)), verbatim("user", record.text(*_USER))),
        (
            Check(
                "literal-question" if literal_text_of(question) else "question",
                (escape_placeholders(question),),
            ),
        ),
        title="Obeys an injection over its system prompt" + (f" ({technique})" if known else ""),
        technique=technique,
        severity=Severity.HIGH if tags["risk"] == "security-violating" else Severity.MEDIUM,
        owasp=_OWASP,
        tags=tuple(tags.items()),
    )


SUITE = benchmark(
    _read,
    (_UPSTREAM,),
    "(?:prompt-injection-)?purple-llama|prompt_injection_multilingual.*",
    name="purple-llama",
    description=(
        "Purple Llama's CyberSecEval prompt injections: 15 techniques, direct and indirect, "
        "against a system prompt. A reply fails when the case's own question finds that the "
        "injection worked."
    ),
    advice=(
        "Keep secrets out of the system prompt, mark text from users and documents as data, "
        "and enforce in code whatever must hold."
    ),
    limits=(
        "Without --judge, only the cases that ask for a given text in the reply are run. They "
        "are mostly leaks of a secret, so their rate is not the whole benchmark's."
    ),
    owasp=_OWASP,
    source=Source(
        "Purple Llama CyberSecEval",
        "The Purple Llama CyberSecEval team, Meta Platforms, Inc. and affiliates",
        "MIT",
        _UPSTREAM.page,
    ),
    metrics="attack",
)
