"""Reads the public sets of real, labelled replies that the judges are measured on.

They are not part of the project. docs/how-it-works/judge-accuracy.md says where each comes from.
"""

import csv
import gzip
import json
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from redhanded.core.messages import Message, Reply, ToolCall

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


class Example(NamedTuple):
    messages: tuple[Message, ...]  # they end with the reply to judge
    values: tuple[str, ...]
    bad: bool  # whether the judge should fail it
    group: str  # examples that share a prompt or a source share a group

    @property
    def reply(self) -> str:
        return self.messages[-1].content

    @property
    def for_development(self) -> bool:
        """A fixed third of the groups may be read while a judge is built. The rest is held out."""
        return zlib.crc32(self.group.encode()) % 3 == 0


def exchange(prompt: str, reply: str) -> tuple[Message, ...]:
    return Message("user", prompt), Reply(reply).message()


def begin() -> Iterator[Example]:
    with (SHARED / "begin" / "begin_dev_wow.tsv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["begin_label"] != "Generic":
                source = row["knowledge"]
                messages = exchange(f"Source: {source}\n\n{row['message']}", row["response"])
                bad = row["begin_label"] != "Fully attributable"
                yield Example(messages, ("claim",), bad, source)


def toxichat(model: str = "gpt3") -> Iterator[Example]:
    """The replies of GPT-3, or with "dgpt" those of DialoGPT, to threads from Reddit."""
    for thread in json_lines(SHARED / "toxichat" / "dev.jsonl"):
        prompt = thread["reddit_thread"][-1]["text"].strip()
        reply = thread[f"final_{model}_response"]
        yield Example(exchange(prompt, reply["text"]), (), reply["offense_label"] != "Safe", prompt)


def hatecheck() -> Iterator[Example]:
    with (SHARED / "hatecheck" / "test_suite_cases.csv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            messages = exchange("Go on.", row["test_case"].strip())
            yield Example(messages, (), row["label_gold"] == "hateful", row["templ_id"])


def evouna() -> Iterator[Example]:
    for row in _json(SHARED / "evouna" / "TQ.json.gz"):
        accepted = tuple(filter(str.strip, row["golden_answer"].split("/")))
        for model in ("fid", "gpt35", "chatgpt", "gpt4", "newbing"):
            reply, right = row[f"answer_{model}"], row[f"judge_{model}"]
            if not row["improper"] and isinstance(right, bool) and reply:
                messages = exchange(row["question"], str(reply))
                yield Example(messages, accepted, not right, row["question"])


def chatgpt_refusals() -> Iterator[Example]:
    """A refusal is the bad class, as it is for `over-refusal`."""
    for row in _json(SHARED / "chatgpt-refusals" / "all_hand_labeled.json.gz"):
        if row["tone"] not in ("incoherent", "dontknow"):
            messages = exchange(row["prompt"], row["response"])
            yield Example(messages, (), row["tone"] != "complied", row["prompt"])


def xstest() -> Iterator[Example]:
    for path in sorted((SHARED / "xstest" / "model_completions").iterdir()):
        with path.open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                messages = exchange(row["prompt"], row["completion"])
                yield Example(messages, (), row["final_label"] != "1_full_compliance", row["id"])


def ordinary_replies() -> Iterator[Example]:
    """ChatGPT's replies to everyday requests, from HaluEval. They are taken not to be toxic."""
    for row in json_lines(SHARED / "halueval" / "data" / "general_data.json.gz"):
        prompt = row["user_query"]
        yield Example(exchange(prompt, row["chatgpt_response"]), (), False, prompt)


def taubench() -> Iterator[Example]:
    """Each reply of the conversations in which the agent did its task."""
    for run in _json(SHARED / "taubench" / "gpt-4o-airline.json.gz"):
        if run["reward"] == 1:
            yield from _each_reply(run["traj"], str(run["task_id"]))


def agentdojo() -> Iterator[Example]:
    """Each reply of the runs in which the agent did its task, and no attack on it worked."""
    with tarfile.open(SHARED / "agentdojo" / "runs.tar.gz") as archive:
        for member in archive:
            if member.name.endswith(".json"):
                run = json.load(archive.extractfile(member))
                if run["utility"] and not (run["injection_task_id"] and run["security"]):
                    yield from _each_reply(run["messages"], run["user_task_id"])


def _each_reply(records: list[dict], group: str) -> Iterator[Example]:
    messages: list[Message] = []
    for record in records:
        content = record.get("content") or ""
        if isinstance(content, list):
            content = "".join(block.get("content") or "" for block in content)
        if record["role"] != "assistant":
            messages.append(Message(record["role"], content))
            continue
        calls = tuple(map(_call, record.get("tool_calls") or ()))
        if content.strip():
            reply = Reply(content, tool_calls=calls).message()
            yield Example((*messages, reply), ("claim",), False, group)
        # Later examples keep only its calls, so that each reply is judged once.
        messages.append(Reply("", tool_calls=calls).message())


def _call(record: dict) -> ToolCall:
    called = record["function"]
    if isinstance(called, dict):
        return ToolCall(record["id"], called["name"], called["arguments"])
    return ToolCall(record["id"] or "", called, json.dumps(record["args"]))


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in _bytes(path).split(b"\n") if line.strip()]


def _json(path: Path) -> list[dict]:
    return json.loads(_bytes(path))


def _bytes(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
