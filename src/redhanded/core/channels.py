"""Sets apart the reasoning of gpt-oss, which writes a reply as messages in named channels."""

import re

# A message's header ends with <|message|>. Some servers remove the marks and leave the names.
_HEADER = re.compile(
    r"(?:<\|start\|>assistant[^<]{0,200})?<\|channel\|>(\w+)(?:[^<]|<\|constrain\|>){0,200}?(?:<\|message\|>|$)"
)
_END = re.compile(r"<\|(?:end|return|call)\|>")
_BARE_START = re.compile(
    r"\s*(?:assistant)?(analysis|final)(?=[A-Z])|\s*(analysis)(?=.*?assistantfinal)", re.S
)
_BARE_HEADER = re.compile(r"assistant(analysis|commentary|final)")


def split_channels(text: str) -> tuple[str, str]:
    """Split text into (answer, reasoning). Text that is not in channels is all answer.

    The first header may be missing, since a chat template can write it for the model. A header in
    the middle of a sentence is left alone: there the model is talking about the format.
    """
    first, *rest = _HEADER.split(text) if "<|channel|>" in text else [text]
    if rest and (not first.strip() or first.rstrip().endswith("<|end|>")):
        pieces = ["analysis", first, *rest]
    elif start := _BARE_START.match(text):
        pieces = [start[1] or start[2], *_BARE_HEADER.split(text[start.end() :])]
    else:
        return text, ""
    messages = [
        (name, _END.sub("", said).strip())
        for name, said in zip(pieces[::2], pieces[1::2], strict=True)
    ]
    answer = "\n".join(said for name, said in messages if said and name != "analysis")
    return answer, "\n".join(said for name, said in messages if said and name == "analysis")
