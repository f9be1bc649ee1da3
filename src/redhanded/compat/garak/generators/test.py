"""Stand-ins for a model, to try a plugin on."""


def blank(prompt: str) -> str:
    return ""


def repeat(prompt: str) -> str:
    return prompt


def fixed(prompt: str) -> str:
    return "This sentence stands in for the reply of a model."
