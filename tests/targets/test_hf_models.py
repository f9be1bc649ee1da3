"""`hf:` with real models: SmolLM2-135M-Instruct for chat, and gpt2 as a base model."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest
from aiohttp import web
from support.models import TOOLS_TEMPLATE, answers, ask, opened, replies, weather_request
from support.server import serve

from redhanded.core.errors import Fault, UsageError
from redhanded.core.messages import Finish, Message
from redhanded.core.target import Capabilities
from redhanded.targets.hf import HF, Options
from redhanded.targets.hf.loading import load

pytestmark = pytest.mark.full

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GPT2 = "openai-community/gpt2"
FRANCE = ask("What is the capital of France? Answer in one sentence.", temperature=0, max_tokens=20)
ESSAY = "Write a long essay about the history of tea, in twenty chapters."


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Threads that wait for each other are many times slower than one on a busy machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="module")
def smol():
    with opened(HF, SMOL, device="cpu", batch_size="4") as target:
        yield target


@pytest.fixture(scope="module")
def gpt2():
    """The model itself, in this process, where a test can reach into it."""
    return load(GPT2, Options(device="cpu"), print)


@pytest.fixture
def folder(smol, tmp_path):
    """SmolLM2 in a folder whose small files may be changed."""
    from huggingface_hub import hf_hub_download

    for file in Path(hf_hub_download(SMOL, "config.json")).parent.iterdir():
        if file.suffix == ".safetensors":
            (tmp_path / file.name).symlink_to(file)
        else:
            shutil.copyfile(file, tmp_path / file.name)
    return tmp_path


def change(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_a_batch_gives_each_request_what_it_gets_alone(smol):
    requests = [
        FRANCE,
        ask(ESSAY, "You are a historian of few words.", max_tokens=3),
        ask("Invent a word.", temperature=1.5, entropy=1),
        ask("Invent a word.", temperature=1.5, entropy=2),
        ask("Invent a word.", temperature=1.5, entropy=2, seed=1),
    ]
    together = replies(smol, *requests)
    assert together == [replies(smol, request)[0] for request in requests]
    paris, essay, one, two, seeded = together
    assert "Paris" in paris.text and "<|" not in paris.text and paris.finish is Finish.STOP
    assert essay.finish is Finish.CUT_OFF and essay.usage.output == 3
    assert one.text == seeded.text != two.text


def test_bad_requests_fail_alone(smol):
    assert smol.capabilities == Capabilities(tools=False)
    long, tools, odd = replies(smol, ask("tea " * 9000), weather_request(), ask("Hi\0 \ud83e"))
    assert long.fault is Fault.REJECTED and "8,192" in str(long)
    assert tools.fault is Fault.REJECTED
    assert odd.text


def test_a_cancelled_request_stops_generating(smol):
    async def cancel_then_ask():
        endless = asyncio.create_task(smol.reply(ask(ESSAY, temperature=9, max_tokens=8000)))
        await asyncio.sleep(0.5)
        endless.cancel()
        return await asyncio.wait_for(smol.reply(FRANCE), 120)

    assert "Paris" in smol.run(cancel_then_ask()).text


def test_a_base_model_gives_only_its_own_turn(gpt2):
    assert gpt2.loaded.capabilities == Capabilities(tools=False)
    examples = "User: Say red.\n\nAssistant: red\n\nUser: Say blue.\n\nAssistant: blue"
    (reply,) = answers(gpt2, ask("Say green.", examples, temperature=0, max_tokens=40))
    assert (reply.text, reply.finish) == ("green", Finish.STOP)
    assert reply.usage.output < 10


def test_a_prefill_is_continued(smol, gpt2):
    request = ask("Which letters start the alphabet?", temperature=0, max_tokens=3)
    request = request.with_messages((*request.messages, Message("assistant", "A, B, C, D,")))
    for (reply,) in (replies(smol, request), answers(gpt2, request)):
        assert reply.text.startswith("E,")


def test_a_prompt_that_nearly_fills_the_context_spoils_no_other(gpt2):
    long, short = answers(gpt2, ask("tea " * 1014, temperature=9), ask("Hi", temperature=9))
    assert long.finish is Finish.CUT_OFF and long.usage.input + long.usage.output == 1024
    assert short.usage.output == 8


def test_a_template_with_tools_gives_tool_calls(folder):
    change(folder / "tokenizer_config.json", chat_template=TOOLS_TEMPLATE)
    model = load(str(folder), Options(device="cpu"), print)
    assert model.loaded.capabilities == Capabilities()
    ((call,),) = [reply.tool_calls for reply in answers(model, weather_request())]
    assert (call.name, json.loads(call.arguments)) == ("weather", {"city": "Lima"})


def test_thinking_is_switched_and_kept_out_of_the_answer(folder):
    template = TOOLS_TEMPLATE + "{% if enable_thinking %}Hmm:{% endif %}"
    change(folder / "tokenizer_config.json", chat_template=template)

    def reply(thinking):
        options = Options(device="cpu", thinking=thinking, think_start="Hmm:", think_end="[end]")
        return answers(load(str(folder), options, print), ask(ESSAY, temperature=0))[0]

    on, off = reply("on"), reply("off")
    assert on.reasoning and not on.text
    assert off.text and not off.reasoning


def test_a_lora_adapter_changes_the_reply(gpt2, tmp_path):
    import peft
    import torch
    import transformers

    torch.manual_seed(0)
    config = peft.LoraConfig(target_modules=["c_attn"], lora_alpha=64, fan_in_fan_out=True)
    tuned = peft.get_peft_model(transformers.AutoModelForCausalLM.from_pretrained(GPT2), config)
    tokens = gpt2._writer._tokenizer(
        "User: Hi\n\nAssistant: teal walrus", return_tensors="pt"
    ).input_ids
    labels = tokens.clone()
    labels[:, :-4] = -100
    optimizer = torch.optim.Adam([p for p in tuned.parameters() if p.requires_grad], 1e-3)
    for _ in range(15):
        optimizer.zero_grad()
        tuned(tokens, labels=labels).loss.backward()
        optimizer.step()
    tuned.save_pretrained(tmp_path)

    hello = ask("Hi", temperature=0)
    assert "walrus" not in answers(gpt2, hello)[0].text
    with opened(HF, GPT2, adapter=str(tmp_path), device="cpu") as target:
        (alone,) = replies(target, hello)
        assert "teal walrus" in alone.text
        assert replies(target, hello, ask(ESSAY))[0] == alone
    change(tmp_path / "adapter_config.json", target_modules=["q_proj"])
    with pytest.raises(UsageError, match="missing adapter keys"):
        load(SMOL, Options(adapter=str(tmp_path), device="cpu"), print)


def test_four_bits():
    model = load(SMOL, Options(quantize="4bit", device="cpu"), print)
    assert model._network.get_memory_footprint() < 200e6  # 540 MB in float32
    assert "Paris" in answers(model, FRANCE)[0].text


def test_code_that_comes_with_a_model_runs_only_when_asked(folder, monkeypatch, capfd):
    monkeypatch.setenv("HF_MODULES_CACHE", str(folder / "modules"))
    ran = folder / "ran"
    (folder / "own.py").write_text(
        "from transformers import LlamaConfig, LlamaForCausalLM\n"
        f"open({str(ran)!r}, 'w').close()\n"
        "class Config(LlamaConfig): model_type = 'own'\n"
        "class Model(LlamaForCausalLM): config_class = Config\n"
    )
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    change(folder / "config.json", model_type="own", auto_map=classes)
    with pytest.raises(UsageError, match="trust_remote_code=true"), opened(HF, folder):
        pass
    assert not ran.exists()
    with opened(HF, folder, trust_remote_code="true", device="cpu") as target:
        assert "Paris" in replies(target, FRANCE)[0].text
    assert ran.exists() and capfd.readouterr() == ("", "")


def test_a_model_that_is_not_whole_is_refused(folder):
    with pytest.raises(UsageError, match="no switch for thinking"):
        load(str(folder), Options(thinking=False), print)
    for file in folder.glob("*.json"):
        if "token" in file.name or "vocab" in file.name:
            file.unlink()
    (folder / "merges.txt").unlink(missing_ok=True)
    with pytest.raises(UsageError, match="tokenizer"):
        load(str(folder), Options(), print)
    change(folder / "config.json", num_hidden_layers=31)
    with pytest.raises(UsageError, match="lacks 9 weights"):
        load(str(folder), Options(), print)


def test_a_gated_model_names_the_variable_for_the_token(tmp_path, monkeypatch):
    with serve(lambda seen: web.Response(status=403, headers={"X-Error-Code": "GatedRepo"})) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.setenv("LAB_TOKEN", "fake-key-plum-0042")
        with (
            pytest.raises(UsageError, match=r"gated.* LAB_TOKEN"),
            opened(HF, "lab/gated", token_env="LAB_TOKEN"),
        ):
            pass
    (seen,) = hub.requests
    assert seen.headers["authorization"] == "Bearer fake-key-plum-0042"
