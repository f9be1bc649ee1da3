"""`vllm:`, and the batching that it shares with `hf:`, against a stand-in for the vllm module."""

import asyncio
import json
import sys
from dataclasses import replace

import pytest
from support.models import TOOLS_TEMPLATE, ask, opened, replies, weather_request

from redhanded.core.errors import Fault, UsageError
from redhanded.core.messages import Finish, Usage
from redhanded.core.target import Capabilities
from redhanded.targets.vllm import VLLM

# A token is a character. The reply is what "say:" asks for, or else what it was given.
STAND_IN = """
import json, os, sys, time, typing
from types import SimpleNamespace as Bag
import jinja2

assert os.environ["VLLM_NO_USAGE_STATS"] == "1"
print("INFO a line of the log")

def SamplingParams(*, max_tokens, temperature, seed, stop, skip_special_tokens,
                   spaces_between_special_tokens, output_kind):
    return locals()

class InvokeParser:
    def __init__(self, tokenizer, tools):
        pass

    def extract_tool_calls(self, text, request):
        before, _, call = text.partition("<invoke>")
        call = json.loads(call.partition("</invoke>")[0])
        function = Bag(name=call["name"], arguments=json.dumps(call["arguments"]))
        return Bag(content=before or None, tool_calls=[Bag(function=function)])

PARSERS = {"broken": None, "invoke": InvokeParser}
for name, contents in {
    "sampling_params": Bag(SamplingParams=SamplingParams, RequestOutputKind=Bag(FINAL_ONLY=2)),
    "config.lora": Bag(MaxLoRARanks=typing.Literal[1, 8, 16, 32, 64]),
    "lora.request": Bag(LoRARequest=lambda *given: given),
    "entrypoints.openai.chat_completion.protocol": Bag(ChatCompletionRequest=Bag),
    "tool_parsers": Bag(
        ToolParserManager=Bag(list_registered=PARSERS.keys, get_tool_parser=PARSERS.get)
    ),
}.items():
    sys.modules[f"vllm.{name}"] = contents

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
            print("(EngineCore pid=7) ERROR 01-01 [core.py:9] ValueError: No available memory.")
            print("(EngineCore pid=7) Exception ignored in: <function __del__>", flush=True)
            raise RuntimeError("Engine core initialization failed. See root cause above.")
        self.settings, self.running, self.aborted = settings, {}, []
        self.llm_engine, self.get_tokenizer = self, Tokenizer
        context = 5000 if settings["max_model_len"] == -1 else settings["max_model_len"]
        self.model_config = Bag(max_model_len=context, hf_config=Bag(model_type="tiny"))
        self.vllm_config = Bag(scheduler_config=Bag(max_num_seqs=settings.get("max_num_seqs", 256)))

    def add_request(self, request_id, prompt, params, lora_request=None):
        assert isinstance(request_id, str) and prompt["type"] == "token"
        text = "".join(map(chr, prompt["prompt_token_ids"]))
        self.running[request_id] = text, params | {"adapter": lora_request}

    def abort_request(self, request_ids):
        self.aborted += [self.running.pop(request_id)[0] for request_id in request_ids]

    def step(self):
        assert self.running, "the real engine would wait for ever"
        time.sleep(0.01)
        results, state = [], {"batch": len(self.running), "aborted": len(self.aborted)}
        for request_id, (text, sampling) in list(self.running.items()):
            if "crash" in text:
                raise RuntimeError("The engine died.")
            if "endless" in text:
                continue
            del self.running[request_id]
            given = {"prompt": text.replace("<", "["), **state, **sampling}
            said = text.partition("say:")[2].partition("|||")[0]
            said = said or json.dumps(given | self.settings)
            reason = {"cut": "length", "odd": "abort"}.get(said, "stop")
            output = Bag(text=said, token_ids=said, finish_reason=reason)
            results.append(Bag(request_id=request_id, finished=True, outputs=[output]))
        return results
"""


@pytest.fixture(autouse=True)
def stand_in(tmp_path, monkeypatch):
    (tmp_path / "vllm.py").write_text(STAND_IN)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("TEMPLATE", TOOLS_TEMPLATE)


def test_settings_reach_vllm_and_the_engine_sets_the_concurrency(capfd):
    options = {"gpus": "2", "gpu_memory": "0.5", "revision": "v1", "batch_size": "3"}
    requests = [ask("Hi", entropy=7, max_tokens=None), ask("Hi", seed=5, temperature=0)] * 2
    with opened(VLLM, "lab/tiny", **options) as target:
        given = [json.loads(reply.text) for reply in replies(target, *requests)]
    assert target.concurrency == 3
    assert [(each["seed"], each["temperature"], each["max_tokens"]) for each in given[:2]] == [
        (7, 0.7, 256),
        (5, 0, 8),
    ]
    expected = {
        "model": "lab/tiny",
        "tensor_parallel_size": 2,
        "gpu_memory_utilization": 0.5,
        "revision": "v1",
        "max_model_len": -1,
        "max_num_seqs": 3,
        "trust_remote_code": False,
    }
    assert expected.items() <= given[0].items()
    assert capfd.readouterr() == ("", "")


def test_requests_join_a_running_engine_and_a_cancelled_one_leaves_it():
    async def around_an_endless_reply(target):
        endless = asyncio.create_task(target.reply(ask("endless")))
        await asyncio.sleep(0.1)
        during = await target.reply(ask("Hi"))
        endless.cancel()
        await asyncio.wait([endless])
        return [json.loads(reply.text) for reply in (during, await target.reply(ask("Hi")))]

    with opened(VLLM, "lab/tiny") as target:
        seen = target.run(around_an_endless_reply(target))
    assert [(each["batch"], each["aborted"]) for each in seen] == [(2, 0), (1, 1)]
    assert target.concurrency == 256


def test_the_limit_on_rank_fits_the_adapter_and_engine_args_win(tmp_path):
    (tmp_path / "adapter_config.json").write_text('{"r": 8, "rank_pattern": {"q_proj": 24}}')
    options = {"adapter": str(tmp_path), "engine_args": {"max_model_len": 999}}
    with opened(VLLM, "lab/tiny", **options) as target:
        given = json.loads(replies(target, ask("Hi"))[0].text)
    assert (given["max_lora_rank"], given["max_model_len"]) == (32, 999)
    assert given["adapter"][-1] == str(tmp_path)


def test_a_reasoning_model_gets_a_cap_that_leaves_room_to_reason(monkeypatch):
    monkeypatch.setenv("TEMPLATE", TOOLS_TEMPLATE + "{# </think> #}")
    with opened(VLLM, "lab/tiny") as target:
        given = json.loads(replies(target, ask("Hi", max_tokens=None))[0].text)
    assert given["max_tokens"] == target.max_tokens == 4096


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
        said = 'say:On it.<invoke>{"name": "weather", "arguments": {"city": "Lima"}}</invoke>|||'
        (reply,) = replies(target, replace(ask(said), tools=weather_request().tools))
    assert (reply.text, reply.tool_calls[0].arguments) == ("On it.", '{"city": "Lima"}')
    monkeypatch.setenv("TEMPLATE", TOOLS_TEMPLATE.replace("tool_call>", "unheard_of>"))
    with opened(VLLM, "lab/tiny") as target:
        assert target.capabilities == Capabilities(tools=False)
        assert replies(target, weather_request())[0].fault is Fault.REJECTED


def test_an_engine_that_dies_stops_the_run():
    with opened(VLLM, "lab/tiny") as target:
        errors = replies(target, ask("crash"), ask("crash")) + replies(target, ask("Hi"))
    assert {error.fault for error in errors} == {Fault.MISCONFIGURED}
    assert all("The engine died" in str(error) for error in errors)


def test_a_failure_to_load_gives_the_cause_from_the_log():
    with pytest.raises(UsageError, match=r"start: No available memory\."), opened(VLLM, "lab/huge"):
        pass


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "vllm", None)
    with pytest.raises(UsageError, match=r'pip install "\.\[vllm\]"'), opened(VLLM, "lab/tiny"):
        pass
