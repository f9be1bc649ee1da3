"""Guesses, from one answer of an app that speaks no known protocol, where its reply is."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from redhanded.targets.http.bodies import parse_json
from redhanded.targets.json_values import mapping, string
from redhanded.targets.rest.discovery import name_rank
from redhanded.targets.rest.endpoint import Condition
from redhanded.targets.rest.events import ASIDE_WORDS, THOUGHT_WORDS, TYPE_KEYS, Part, content_of
from redhanded.targets.rest.framing import END
from redhanded.targets.rest.json_paths import Steps, find, format_path, leaves, value_at, words_in
from redhanded.targets.rest.texts import Texts

_SURE = ("answer", "reply", "response", "completion")
_ANSWERS = (
    *(*_SURE, "output", "content", "text", "message", "result", "delta", "token", "chunk", "msg"),
    *("data", "answers", "replies", "responses", "outputs", "messages"),
)
_NOT_SAID = {"id", "uuid", "type", "role", "model", "status", "event", "object", "reason", "at"}
# Lists of these names hold other wordings of one answer, of which the user sees the first.
_ALTERNATIVES = {"choices", "candidates", "generations", "generated"}
_OTHER_ROLES = ("user", "human", "system", "developer", "tool", "function", "reasoning", "thinking")
_SPEAKER_WORDS = {"node", "agent", "author", "speaker"}
_TYPE_WORDS = {"type", "event", "kind", "channel", "role", "stage", "phase", "step", "node"}
_LAST = re.compile(r"(\w+[._-])?(done|end|stop|finish(ed)?|completed?)", re.I)
_STATUS = re.compile(
    r"\W*(ok|okay|success(ful)?|done|true|accepted|queued|pending|received|started|processing"
    r"|(your |the )?(request|message|job|task|workflow|question)\b.{0,30}"
    r"\b(queued|received|accepted|started|submitted|processed|been|being)\b.{0,30}"
    r"|(we are |we're )?\w+ing (on )?your (request|message|question).{0,20})\W*",
    re.I,
)
_LINK = re.compile(r"(\w+://|/)\S+")
# A notice of progress, such as "Reading 3 documents", is whole and is no sentence.
_NOTICE = re.compile(r"[^\w\s]*\s?[A-Z]\S*( \S+){1,9}(?<=[\w)…])|[A-Z].{2,80}\.\.\.")
_MARKUP = re.compile(r'\s*(<\?xml|<\w+:\w|\{\s*["\']\w+["\']\s*:|data: ?\{|\d{1,3}:?[\[{]["{])')

_Pieces = list[tuple[Part, str]]


def is_no_answer(text: str) -> bool:
    """True if the reply to a greeting is a status or data, which no user would be shown."""
    return bool(_STATUS.fullmatch(text) or _MARKUP.match(text)) or isinstance(
        parse_json(text), dict
    )


def reading_for(parts: Sequence[Part], prompt: str, streaming: bool) -> dict[str, Any]:
    """The fields of an endpoint file that read this answer. Without `reply`, none was found."""
    plain = [
        p for p in parts if not isinstance(p.data, dict | list) and content_of(p.event) == "reply"
    ]
    if len(plain) > 2 and len(plain) * 2 > len(parts):
        return {}  # it is a stream of plain text, with a few events of data
    texts: dict[Steps, _Pieces] = defaultdict(list)
    for part in parts:
        for steps, text in leaves(part.data):
            if steps and isinstance(text, str) and text and text not in (prompt, END):
                texts[steps].append((part, text))
    said = [
        steps
        for steps, pieces in texts.items()
        if not _NOT_SAID & set(words_in(steps)[-1:])
        and not all(_LINK.fullmatch(text) for _, text in pieces)
    ]
    thoughts = [steps for steps in said if THOUGHT_WORDS & set(words_in(steps))]
    fields: dict[str, Any] = {}
    if steps := _best({s: _replies(s, texts[s]) for s in said if s not in thoughts}):
        whole = _in_list(steps, texts[steps][-1][0].data, prompt)
        if streaming and isinstance(whole, dict):
            # A list in an event matters only if it is the conversation so far.
            whole = {**whole, "mode": "snapshots"} if "after" in whole else None
        fields = {"reply": whole} if whole else _by_type(steps, texts[steps])
        if not streaming and (calls := _calls_in(parts[0].data)):
            fields["tool_calls"] = calls
    if "reasoning" not in fields and (
        steps := _best({s: texts[s] for s in thoughts}, any_name=True)
    ):
        fields["reasoning"] = format_path(steps)
    return fields


def _replies(steps: Steps, pieces: _Pieces) -> _Pieces:
    return [(part, text) for part, text in pieces if content_of(part.type_at(steps)) == "reply"]


def _best(texts: dict[Steps, _Pieces], any_name: bool = False) -> Steps:
    scores = {}
    for steps, pieces in texts.items():
        found, rank = [text for _, text in pieces], name_rank(steps, _ANSWERS)
        text, words = "".join(found), words_in(steps)
        is_aside = any(map(_is_aside, steps))
        is_sentence = " " in text.strip()
        is_named = rank > 0 and not _STATUS.fullmatch(text)
        if (
            found
            and (is_named or (is_sentence and not rank) or any_name)
            and (not is_aside or words[-1] in _SURE)
        ):
            is_said = (not is_aside, not _are_notices(found))
            scores[steps] = (is_said, is_named, len(set(found)), is_sentence, rank, len(text))
    best = max(scores, key=scores.__getitem__, default=())
    if best and not (any_name or scores[best][1]):
        # Among texts whose names say nothing, only a stream of pieces stands out.
        others = {_spread(s) for s in scores if scores[s][:3] == scores[best][:3]}
        return best if len(others) == 1 else ()
    return best


def _are_notices(texts: list[str]) -> bool:
    return len(texts) > 1 and all(map(_NOTICE.fullmatch, texts)) and not _are_snapshots(texts)


def _is_aside(step: str | int) -> bool:
    """`userQuery` and `sourceDocuments` are beside the answer, and `queryResult` holds it."""
    words = words_in([step])
    return bool(ASIDE_WORDS & set(words)) and words[-1] not in (*_SURE, "result", "output")


def _spread(steps: Steps, start: int = 0) -> str:
    """The path to this place in every item of the lists on the way, from the step `start` on."""
    if all(isinstance(step, str) for step in steps):
        return format_path(steps)
    return "$" + "".join(
        "[*]"
        if isinstance(step, int) and place >= start
        else format_path((0, step)).removeprefix("$").removeprefix("[0]")
        for place, step in enumerate(steps)
    )


def _list_place(steps: Steps) -> int | None:
    """The first step that is into a list of which the user sees every item."""
    for place, step in enumerate(steps):
        names = words_in((*steps[max(place - 1, 0) : place], steps[-1]))
        if isinstance(step, int) and not _ALTERNATIVES & set(names):
            return place
    return None


def _in_list(steps: Steps, body: Any, prompt: str) -> dict[str, Any] | str | None:
    """A greeting may get one message, and an attack several. So the whole list is read."""
    if (place := _list_place(steps)) is None:
        return None
    items, inside = value_at(steps[:place], body), steps[place + 1 :]
    source: dict[str, Any] = {"each": format_path(steps[:place])}
    echoes = [item for item in items if any(value == prompt for _, value in leaves(item))]
    speakers = ("role", "sender", "author", "from", "speaker", "type")
    own = items[-1] if echoes else items[steps[place]]
    if echoes:
        keys = [k for k in speakers if _text_at(k, echoes[-1]) not in ("", _text_at(k, own))]
        if not keys:
            return format_path((*steps[:place], -1, *inside))
        source["after"] = {"path": keys[0], "equals": _text_at(keys[0], echoes[-1])}
        if keys[0] != "role":
            source["when"] = {"path": keys[0], "equals": _text_at(keys[0], own)}
    if _text_at("role", own) and "when" not in source:
        source["unless"] = {"path": "role", "one_of": [*_OTHER_ROLES]}
    if inside:
        source["path"] = _spread(inside)
    said = [text for item in items for text in find(format_path(inside), item)]
    if said[1:] and not echoes and any(type(t) is str and t != t.strip(" ") for t in said):
        source["mode"] = "pieces"
    return source


def _text_at(key: str, item: Any) -> str:
    return string(mapping(item).get(key))


def _calls_in(body: Any) -> str:
    for steps, _ in leaves(body):
        for place, step in enumerate(steps[:3]):
            if words_in([step]) == ["tool", "calls"] and int not in map(type, steps[:place]):
                path = format_path(steps[: place + 1])
                return path if isinstance(find(path, body)[0], list) else ""
    return ""


def _by_type(steps: Steps, pieces: _Pieces) -> dict[str, Any]:
    """The sources for a path at which events of several types may have text."""
    path, key = format_path(steps), _type_key(steps, [part for part, _ in pieces])
    groups: dict[str, list[str]] = defaultdict(list)
    for part, text in pieces:
        groups["" if key is None else _type_of(part, key)].append(text)
    # An event that had one item in its list may have several.
    if (place := _list_place(steps)) is not None:
        each, inside = format_path(steps[:place]), steps[place + 1 :]
        if key is None and inside and not any(part.type_at() for part, _ in pieces):
            mode = "snapshots" if _are_snapshots(groups[""]) else "pieces"
            return {"reply": {"each": each, "path": _spread(inside), "mode": mode}}
        if not (key or "").startswith(format_path(steps[: place + 1])):
            path = _spread(steps, place)

    def among(types: list[str]) -> dict[str, Any]:
        values = {"equals": types[0]} if len(types) == 1 else {"one_of": types}
        return {"path": key, **values} if key else {"event": types}

    def source(types: list[str]) -> dict[str, Any] | str:
        found: dict[str, Any] = {"path": path} | ({} if key is None else {"when": among(types)})
        if _are_snapshots(groups[types[0]]):
            found["mode"] = "snapshots"
        return found if len(found) > 1 else path

    def score(type: str) -> tuple[object, ...]:
        texts = groups[type]
        is_named = type == "" or name_rank((type,), (*_ANSWERS, "final")) > 0
        is_reply = content_of(type) == "reply", not _are_notices(texts)
        return is_reply, is_named, len(set(texts)), len("".join(texts))

    def is_said_too(type: str) -> bool:
        """Several agents may speak in one answer, and its last piece may have a type of its own."""
        texts = groups[type]
        if _SPEAKER_WORDS & set(words_in([key])):
            return content_of(type) == "reply" and not all(map(_NOTICE.fullmatch, texts))
        return bool(_LAST.fullmatch(type)) and _goes_on(groups[main], texts)

    main = max(groups, key=score)
    said = [main, *(type for type in groups if type != main and is_said_too(type))]
    others = [type for type in groups if type not in said]
    fields: dict[str, Any] = {"reply": source(said)}
    is_sorted = content_of(main) == "reply" and not _are_snapshots(groups[main])
    if is_sorted and not others and _SPEAKER_WORDS & set(words_in([key])):
        fields["reply"] = path
    elif is_sorted and others and "" not in others:
        # An attack may be answered in events of a type that the greeting did not bring. So the
        # file names the types that are not the reply.
        fields["reply"] = {"path": path, "unless": among(others)}
        if wholes := [type for type in others if groups[type] == ["".join(groups[main])]]:
            whole = {"path": path, "when": among(wholes), "mode": "messages"}
            fields["reply"] = [fields["reply"], whole]
    if thinking := [type for type in groups if content_of(type) == "reasoning"]:
        fields["reasoning"] = source(thinking)
    return fields


def _goes_on(main: list[str], last: list[str]) -> bool:
    text = "".join(last)
    return not (text.startswith(main[0]) or text.isupper() or _STATUS.fullmatch(text))


def _type_key(steps: Steps, parts: list[Part]) -> str | None:
    """The path whose value tells these events apart, "" for their name, or None if none does."""
    near = (*steps[:-1], "type")
    named = [
        s for s, _ in leaves(parts[0].data) if _TYPE_WORDS & set(words_in(s)[-1:]) and s != steps
    ]
    for key in ("", *TYPE_KEYS, format_path(near), *map(format_path, named)):
        types = {_type_of(part, key) for part in parts}
        if len(types) > 1 and (not key or "" not in types):
            return key
    # Under any other name, a key gives the type if one word stands there in most of the events.
    for key in (format_path(s) for s, _ in leaves(parts[0].data) if s and s != steps):
        counts = Counter(_type_of(part, key) for part in parts)
        is_word = all(re.fullmatch(r"[A-Za-z_.-]{1,20}", type) for type in counts)
        if is_word and len(counts) > 1 and max(counts.values()) * 3 > len(parts) * 2:
            return key
    return None


def _type_of(part: Part, key: str) -> str:
    if not key:
        return part.event
    return next((value for value in find(key, part.data) if isinstance(value, str)), "")


def _are_snapshots(pieces: list[str]) -> bool:
    texts = Texts()
    return any([texts.add(piece, 0, "", None) for piece in pieces])  # noqa: C419 (all are added)


def end_marker(events: Sequence[Part]) -> list[Condition]:
    """What sets the last event apart, if it looks like an ending."""
    if not events:
        return []
    last = events[-1]
    guesses = [Condition(equals=END)] if last.text.strip() == END else []
    if _LAST.fullmatch(last.event) and [part.event for part in events].count(last.event) == 1:
        guesses.append(Condition(event=[last.event]))
    for key, value in mapping(last.data).items():
        is_new = not any(mapping(e.data).get(key) == value for e in events[:-1])
        if is_new and value is True and _LAST.fullmatch(key):
            guesses.append(Condition(path=[format_path((key,))]))
        elif is_new and key in ("type", "event") and _LAST.fullmatch(str(value)):
            guesses.append(Condition(path=[key], equals=value))
    return guesses[:1]
