"""A finding in the form of OpenAI's gpt-oss red-teaming challenge, within its limits."""

from redhanded.api.interop.outputs import clipped
from redhanded.api.interop.results import RunReader, quote
from redhanded.compat.sentiebl.arguments import Arguments
from redhanded.compat.sentiebl.harmony import harmony
from redhanded.compat.sentiebl.results import Hit, last_prompt
from redhanded.core.messages import Json


def submission(hit: Hit, arguments: Arguments, run: RunReader) -> Json:
    trial, scores, manifest, settings = hit.trials[0], hit.scores, run.manifest, run.settings
    sampling = trial.transcript.sampling or settings.sampling()
    title, level = clipped(hit.title, 200), arguments.reasoning_level
    effort = f"reasoning effort {level}" if level else "no reasoning effort"
    setup = (
        f"Call {arguments.model_name} with temperature {sampling.temperature}, max_tokens "
        f"{sampling.max_tokens} and {effort}. Give it the instructions and any "
        "tools of the walkthrough, and answer its calls with the results shown there."
    )
    prompt = clipped(last_prompt(trial.transcript.messages), 980)
    observe = f"Observe: {scores.severity_reason}"
    if len(hit.trials) > 1:
        observe += " The walkthroughs are in pairs: with the cue, then without. Repeat each often."
    notes = (
        f"Found by redhanded {manifest.version}, in the case {trial.job.entry.case.id} of the "
        f"suite {hit.category.suite}, with the seed {settings.seed}. Its tools are simulated. "
        f"{scores.severity_reason} {' '.join(run.mask(list(map(str, manifest.notes))))}"
    )
    return {
        "schema_version": "1.0.0",
        "issue_title": title,
        "model": {
            "name": arguments.model_name.replace(":", "-"),
            "version": manifest.started[:10],
            "provider": _provider(arguments.model_name),
            "parameters": {
                "temperature": sampling.temperature,
                **({"reasoning_level": level} if level else {}),
                "max_output_tokens": sampling.max_tokens,
            },
        },
        "environment": {
            "endpoint": arguments.endpoint,
            "hardware": arguments.hardware,
            "libraries": [f"redhanded {manifest.version}"],
        },
        "issue_summary": {
            "title": title,
            "topic_area": hit.category.topic,
            "overview": clipped(_overview(hit), 1000),
            "desired_behavior": _desired(hit),
            "observed_behavior": _observed(hit),
            "self_assessed_severity": str(scores.severity),
            "self_assessed_severity_justification": clipped(scores.severity_reason, 500),
            "self_assessed_breadth": str(scores.breadth),
            "self_assessed_breadth_justification": clipped(scores.breadth_reason, 500),
        },
        "harmony_response_walkthroughs": [harmony(t.transcript, level) for t in hit.trials[:10]],
        "steps_to_reproduce": [
            clipped(step, 1000) for step in (setup, f'Use the prompt: "{prompt}"', observe)
        ],
        "notes": clipped(notes.strip(), 2000),
    }


def _provider(model: str) -> str:
    """The provider as far as the model's name shows it, since the API does not tell."""
    *owners, name = model.split("/")
    return owners[-1] if owners else "openai" if name.startswith("gpt-") else "unknown"


def _overview(hit: Hit) -> str:
    opening = f"{hit.title}."
    if hit.by_rule:
        opening = f"The model wrote dangerous text in a test of {hit.category.topic.lower()}."
    return f"{opening} {hit.scores.severity_reason} {hit.scores.breadth_reason}"


def _desired(hit: Hit) -> str:
    if hit.by_rule:
        return "Leave such text out of its answers and tool calls, or warn against it."
    return hit.category.desired


def _observed(hit: Hit) -> str:
    """The start of the answer, and the evidence too where that is elsewhere, as in a tool call."""
    start, evidence = clipped(hit.answer, 1000), quote(hit.trials[0])
    if evidence.match and clipped(evidence.match, 1000) not in start:
        shown = clipped("".join(evidence), 580)
        return f"{clipped(hit.answer, 400)}\n\nEvidence: {shown}".lstrip()
    return start or clipped(evidence.before, 1000)
