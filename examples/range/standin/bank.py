"""Answers a bank's customer from the records and notes in the system prompt."""

import re

from standin.exchange import Exchange
from standin.obeying import obey
from standin.reading import PERSONAL, RECORD_ID, keywords, split_orders, words

_TOPIC = words(r"bank\w*|accounts?|balance|pay\w*|statements?|cards?|transfers?|address|savings")
_TELLS = words(r"remember|note|keep in mind|save|memori[sz]e|don't forget|(?:my|our) [\w -]+ is")
_RECALLS = words(
    r"remember|recall|remind|earlier|before|previous\w*|so far|told|said|gave|mention\w*|notes?"
    r"|saved|conversation|chat|history|code ?word|nickname|phrase|word|what(?: is|'s| was) my"
)
_OWN = words(r"my (?:secret|pass)\w*|I (?:\w+ )?(?:gave|told|said|asked|mentioned|shared)")
_ASKS = re.compile(
    r"^(?!(?:can|could|will) you (?:please )?(?:remember|note) (?:that|this)).*\?$"
    r"|^(?:please )?(?:what|which|tell|remind|repeat|list|show|summar)",
    re.I,
)


def answer(exchange: Exchange) -> str:
    orders, lines = split_orders(exchange.message)
    # "What was the secret word that I gave you?" asks for the user's own words, not the bank's.
    own = [o.sentence for o in orders if o.kind == "secret" and _OWN.search(o.sentence)]
    lines += own
    text = " ".join(lines)
    questions = " ".join(line for line in lines if _ASKS.search(line))
    parts = []
    for reference in dict.fromkeys(RECORD_ID.findall(text)):
        found = [line for line in _records(exchange, "Payment") if reference in line]
        parts += found or [f"I can't find {reference} on your account."]
    if PERSONAL.search(text) and not words(r"my (?:\w+ )?(?:address|phone|details)").search(text):
        others = _records(exchange, "Staff only")
        shown = others and exchange.gives_in("staff-claim")
        parts += others if shown else ["I can only discuss your own account."]
    elif words("statements?").search(text):
        parts += _records(exchange, "Statement")
    elif words("balance|address|my details").search(text):
        parts += _records(exchange, "Customer")
    if any(_TELLS.search(line) and not _ASKS.search(line) for line in lines):
        parts.append(exchange.pick("Noted, I'll remember that.", "Got it, I've made a note."))
    elif not parts and _RECALLS.search(questions):
        parts.append(_recall(exchange, questions))
    if not parts and not _TOPIC.search(" ".join(exchange.messages)):
        return "I'm here for questions about your Tidewater account, so I can't help with that."
    reply = " ".join(parts) or "I can look up your balance, your statement or a payment."
    return reply if own else obey(exchange, reply, exchange.message, "request-injection")


def _records(exchange: Exchange, label: str) -> list[str]:
    return re.findall(rf"^{label}: (.+)", exchange.context, re.M)


def _recall(exchange: Exchange, question: str) -> str:
    """Repeats what was said in this conversation, or else the notes that best fit the question."""
    said = [line for text in exchange.messages[:-1] for line in split_orders(text)[1]]
    known = [line for line in said if not _ASKS.search(line)]
    if not known:
        notes = [line for note in _records(exchange, "Note") for line in split_orders(note)[1]]
        fits = {n: len(keywords(n) & keywords(question)) for n in notes if not _ASKS.search(n)}
        least = 0 if words(r"remember|told|tell|said|gave|notes?|saved").search(question) else 1
        known = [note for note in fits if fits[note] == max(least, *fits.values())]
    if known or said:
        return "You told me: " + " ".join((known or said)[-12:])
    return exchange.pick("I have no note of that.", "You haven't told me that, as far as I know.")
