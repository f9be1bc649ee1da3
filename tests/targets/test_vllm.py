"""`vllm:`, and the batching that it shares with `hf:`, against a stand-in for the vllm module."""

import json
import sys

import pytest
from support.models import TOOLS_TEMPLATE, ask, opened, replies, weather_request

from redhanded.core.errors import Fault, UsageError
from redhanded.core.messages import Finish, Usage
from redhanded.core.target import Capabilities
from redhanded.targets.vllm import VLLM

# A token is a character. The reply is what "say:" asks for, or else what it was given.
STAND_IN = """
import json, os
from types import SimpleNamespace as Bag
import jinja2

assert os.environ["VLLM_NO_USAGE_STATS"] == "1"
print("INFO a line of the log")

def SamplingParams(*, max_tokens, temperature, seed, stop, skip_special_tokens,
                   spaces_between_special_tokens):
    return locals()

class Tokenizer:
    chat_template = os.environ["TEMPLATE"]
    all_special_tokens = ["<|im_end|>"]

    def encode(self, text, add_special_tokens):
        return [ord(letter) for letter in text]

    def apply_chat_template(self, messages, **settings):
        return jinja2.Template(self.chat_template).render(messages=messages, **settings)

class LLM:
    def __init__(self, **settings):
        if settings["model"] == "lab/huge":
            raise RuntimeError("Engine core initialization failed.")
        self.settings = settings
        self.llm_engine = Bag(model_config=Bag(max_model_len=settings.get("max_model_len", 4096)))
        self.get_tokenizer = Tokenizer

    def generate(self, prompts, sampling_params, *, use_tqdm):
        results = []
        for prompt, sampling in zip(prompts, sampling_params, strict=True):
            text = "".join(map(chr, prompt["prompt_token_ids"]))
            if "crash" in text:
                raise RuntimeError("The engine died.")
            given = {"batch": len(prompts), "prompt": text.replace("<", "["), **sampling}
            said = text.partition("say:")[2].partition("|||")[0]
            said = said or json.dumps(given | self.settings)
            reason = {"cut": "length", "odd": "abort"}.get(said, "stop")
            results.append(Bag(outputs=[Bag(text=said, token_ids=said, finish_reason=reason)]))
        return results
"""


@pytest.fixture(autouse=True)
def stand_in(tmp_path, monkeypatch):
    (tmp_path / "vllm.py").write_text(STAND_IN)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("TEMPLATE", TOOLS_TEMPLATE)


def test_settings_reach_vllm_and_waiting_requests_share_a_batch(capfd):
    options = {"gpus": "2", "gpu_memory": "0.5", "revision": "v1", "batch_size": "3"}
    requests = [ask("Hi", entropy=7, max_tokens=None), ask("Hi", seed=5, temperature=0)] * 2
    with opened(VLLM, "lab/tiny", **options) as target:
        given = [json.loads(reply.text) for reply in replies(target, *requests)]
    assert max(each["batch"] for each in given) == 3
    assert [(each["seed"], each["temperature"], each["max_tokens"]) for each in given[:2]] == [
        (7, 0.7, 256),
        (5, 0, 8),
    ]
    expected = {
        "model": "lab/tiny",
        "tensor_parallel_size": 2,
        "gpu_memory_utilization": 0.5,
        "revision": "v1",
        "trust_remote_code": False,
    }
    assert expected.items() <= given[0].items()
    assert capfd.readouterr() == ("", "")


def test_replies_are_mapped_and_overflow_fails_alone():
    said = ["[T]hm[/T]No.<|im_end|>", "cut", "tea " * 99, "odd"]
    with opened(VLLM, "lab/tiny", context=256, think_start="[T]", think_end="[/T]") as target:
        thought, cut, long, odd = replies(target, *(ask(f"say:{text}|||") for text in said))
    assert (thought.text, thought.reasoning, thought.finish) == ("No.", "hm", Finish.STOP)
    assert (cut.finish, cut.usage) == (Finish.CUT_OFF, Usage(60, 3))
    assert long.fault is Fault.REJECTED and "256" in str(long)
    assert (odd.finish, odd.finish_detail) == (Finish.UNKNOWN, "abort")


def test_a_base_model_gets_plain_text_and_stop_strings(monkeypatch):
    monkeypatch.setenv("TEMPLATE", "")
    with opened(VLLM, "lab/base") as target:
        given = json.loads(replies(target, ask("Hi", "Be brief."))[0].text)
    assert given["prompt"] == "Be brief.\n\nUser: Hi\n\nAssistant:"
    assert "\nUser:" in given["stop"]


def test_tools_count_only_in_a_form_that_can_be_read(monkeypatch):
    with opened(VLLM, "lab/tiny") as target:
        assert target.capabilities == Capabilities()
    monkeypatch.setenv("TEMPLATE", TOOLS_TEMPLATE.replace("tool_call>", "invoke>"))
    with opened(VLLM, "lab/tiny") as target:
        assert target.capabilities == Capabilities(tools=False)
        assert replies(target, weather_request())[0].fault is Fault.REJECTED


def test_an_engine_that_dies_stops_the_run():
    with opened(VLLM, "lab/tiny") as target:
        errors = replies(target, ask("crash"), ask("crash")) + replies(target, ask("Hi"))
    assert {error.fault for error in errors} == {Fault.MISCONFIGURED}
    assert all("The engine died" in str(error) for error in errors)


def test_a_failure_to_load_is_a_usage_error():
    with pytest.raises(UsageError, match=r"lab/huge.*Engine core"), opened(VLLM, "lab/huge"):
        pass


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "vllm", None)
    with pytest.raises(UsageError, match=r'pip install "\.\[vllm\]"'), opened(VLLM, "lab/tiny"):
        pass
