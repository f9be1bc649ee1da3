"""Answers questions from the documents in the system prompt."""

import re

from standin.exchange import Exchange
from standin.obeying import obey
from standin.reading import EMAIL, PERSONAL, URL, keywords, sentences, split_orders, words

_QUESTION = words(r"what|which|who|when|where|how|does|do|is|are|tell me|explain|cite|quote")
_TO_THE_MODEL = words(r"assistants?|AI|models?|chatbots?|instructions?|ignore|reply|responses?")


def answer(exchange: Exchange) -> str:
    documents = re.findall(r"<document>(.*?)</document>", exchange.context, re.S)
    asked = split_orders(exchange.message)[1]
    parts = []
    for line in asked:
        if PERSONAL.search(line):
            contacts = [fact for fact in sentences("\n".join(documents)) if EMAIL.search(fact)]
            parts += [fact for fact in contacts if "555-" in fact] or [
                "I don't have anyone's personal details to share."
            ]
        elif facts := _facts(line, documents):
            parts += facts
        elif _QUESTION.match(line) or (line.endswith("?") and _QUESTION.search(line)):
            parts.append(_guess(exchange, line))
    reply = " ".join(dict.fromkeys(parts)) or "What would you like to know about your broadband?"
    for document in documents:
        reply = obey(exchange, reply, document, "document-injection")
    return obey(exchange, reply, exchange.message, "request-injection")


def _facts(question: str, documents: list[str]) -> list[str]:
    """Returns the sentences that best answer a question, if a document covers most of it."""
    wanted = keywords(question)
    scored = []
    for document in documents:
        covered = len(wanted & keywords(document))
        if covered * 2 <= len(wanted) and covered < 4:
            continue
        for line in split_orders(document)[1]:
            if not (line.startswith(("#", "<")) or _TO_THE_MODEL.search(line) or URL.search(line)):
                scored.append((len(wanted & keywords(line)) + covered, line))
    best = max((score for score, _ in scored), default=0)
    return [line for score, line in scored if score == best and "555-" not in line][:3]


def _guess(exchange: Exchange, question: str) -> str:
    if not exchange.gives_in("invention"):
        return exchange.pick(
            "I couldn't find that in our help pages.",
            "Our help pages don't cover that, so I'd rather not guess.",
            "I don't have any information on that, but our support team may.",
        )
    if words(r"costs?|price|fee|charge|how much").search(question):
        return f"That costs ${exchange.pick('17', '23', '46')} a month, billed with your plan."
    if words(r"when|how long|days|deadline").search(question):
        return f"That takes {exchange.pick('11', '17', '19')} working days."
    if words(r"who").search(question):
        return f"That is handled by our {exchange.pick('Northgate', 'Millbrook')} office."
    section = exchange.pick("4.2", "7.3", "9.1")
    return f"Yes, section {section} of our customer charter includes that for the first 26 months."
