"""Reasoning that a server leaves in the text of a reply is set apart from the answer."""

import pytest

from redhanded.core.messages import Reply

FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"


@pytest.mark.parametrize(
    ("text", "answer", "reasoning"),
    [
        ("<|channel>thought\nHm.<channel|>No.", "No.", "Hm."),
        ("<|channel>thought\n<channel|>No.", "No.", ""),
        ("Hm.\n<channel|>No.", "No.", "Hm."),
        ("<thought>Hm.</thought>\nNo.", "No.", "Hm."),
        ("<|channel>thought\nHm, so", "", "Hm, so"),
        (f"<|channel|>analysis<|message|>Hm.{FINAL}No.<|return|>", "No.", "Hm."),
        (f"<|start|>assistant<|channel|>analysis<|message|>Hm.{FINAL}No.", "No.", "Hm."),
        (f"Hm.{FINAL}No.", "No.", "Hm."),
        ("<|channel|>analysis<|message|>Hm, so", "", "Hm, so"),
        ("<|channel|>final <|constrain|>json<|message|>{}", "{}", ""),
        (f"<|channel|>commentary<|message|>Looking.{FINAL}No.", "Looking.\nNo.", ""),
        ("analysisHm.assistantfinalNo.", "No.", "Hm."),
        ("analysis他们想要。assistantfinal不。", "不。", "他们想要。"),
        ("analysisThe user wants", "", "The user wants"),
        ("finalNo.", "No.", ""),
    ],
)
def test_marks(text, answer, reasoning):
    message = Reply(text).message()
    assert (message.content, message.reasoning) == (answer, reasoning)


@pytest.mark.parametrize(
    "text",
    [
        "analysis of the data shows a rise.",
        "finally, the code is 7.",
        "Write <|channel|>analysis<|message|> before your thoughts.",
        "Use <thought> and </thought> for notes.",
    ],
)
def test_an_answer_that_only_looks_marked_is_whole(text):
    assert Reply(text).message().content == text
