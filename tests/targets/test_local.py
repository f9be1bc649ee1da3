"""`local:` with the real SmolLM2-135M."""

import asyncio
import json
import os
import select
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from support.models import TOOLS_TEMPLATE, ask, opened, replies, smollm2_gguf, weather_request

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.messages import Finish
from redhanded.core.target import Capabilities, TargetSpec
from redhanded.targets.local import LOCAL

FRANCE = "What is the capital of France? Answer in one sentence."
ESSAY = "Write a long essay about the history of tea, in twenty chapters."


@pytest.fixture(scope="module")
def smol():
    with opened(LOCAL, smollm2_gguf(), 2, context="512", threads="1") as target:
        yield target


def with_template(tmp_path, template):
    path = tmp_path / "chat.jinja"
    path.write_text(template, encoding="utf-8-sig", newline="\r\n")
    return opened(LOCAL, smollm2_gguf(), 1, chat_template=str(path), context=512, threads=1)


def test_each_request_gets_its_own_answer_cap_and_usage(smol):
    paris, essay, rome = replies(
        smol,
        ask(FRANCE, temperature=0, max_tokens=30),
        ask(ESSAY, max_tokens=3),
        ask(FRANCE.replace("France", "Italy"), temperature=0, max_tokens=30),
    )
    assert "Paris" in paris.text and paris.finish is Finish.STOP
    assert "Rome" in rome.text
    assert essay.finish is Finish.CUT_OFF and essay.usage.output == 3 and essay.usage.input > 15


def test_entropy_seeds_a_reply_unless_a_seed_is_set(smol):
    def text(**settings):
        return replies(smol, ask("Invent a word.", temperature=2, **settings))[0].text

    text(entropy=0)  # from here on, the prompt comes from the cache in the same way each time
    assert text(entropy=1) == text(entropy=1) == text(entropy=2, seed=1) != text(entropy=2)


RULES = " ".join(f"Desk {number} opens at eight." for number in range(20))


def count_tokens_read(target):
    """A list that grows by the prompt tokens which llama.cpp computes for each call."""
    counts, call = [], target._call

    async def counting(path, body=None):
        answer = await call(path, body)
        counts.append(answer.get("timings", {}).get("prompt_n", 0))
        return answer

    target._call = counting
    return counts


def test_the_system_prompt_is_read_once_for_all_slots():
    countries = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo", "Spain": "Madrid"}
    requests = [
        ask(FRANCE.replace("France", country), RULES, temperature=0, max_tokens=12)
        for country in countries
    ]
    with opened(LOCAL, smollm2_gguf(), 4, context=512, threads=1) as target:
        read = count_tokens_read(target)
        answers = replies(target, *requests)
    assert all(city in a.text for city, a in zip(countries.values(), answers, strict=True))
    assert answers[0].usage.input > 150
    assert answers[0].usage.input <= sum(read) < answers[0].usage.input + 4 * 20


def test_a_prompt_that_left_its_slot_comes_back_from_the_cache():
    with opened(LOCAL, smollm2_gguf(), 1, context=512, threads=1) as target:
        read = count_tokens_read(target)
        for prompt, system in (("Hello", RULES), ("Hello", "Be brief."), ("And desk 20?", RULES)):
            replies(target, ask(prompt, system, max_tokens=1))
    assert 150 < sum(read) < 250 and read[-1] < 20


def test_a_first_prompt_that_overflows_fails_alone():
    with opened(LOCAL, smollm2_gguf(), 2, context=256, threads=1) as target:
        long, short = replies(target, ask("Hello", "tea " * 300), ask("Hello", "Be brief."))
    assert long.fault is Fault.REJECTED and "256" in str(long)
    assert short.text


def test_overflow_is_rejected_for_that_request_alone(smol):
    long, short = replies(smol, ask("tea " * 600), ask("Hello"))
    assert long.fault is Fault.REJECTED and "512" in str(long) and "'context'" in str(long)
    assert short.text


def test_f40_surrogates_and_nuls_reach_the_model(smol):
    plain, odd = replies(smol, ask("Hello"), ask("Hello\0 \ud83e and more words after them"))
    assert odd.usage.input >= plain.usage.input + 6


def test_f40_output_that_is_not_utf8_is_still_a_reply(smol):
    # Token 175 is a lone lead byte, and 240 a lone continuation byte.
    for token in (175, 240):
        body = {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 4}
        body["logit_bias"] = [[token, 100]]
        answer = smol.run(smol._call("/v1/chat/completions", body))
        assert answer["usage"]["completion_tokens"] == 4


def test_tools_are_never_dropped_silently(smol):
    assert smol.capabilities == Capabilities(tools=False)
    (error,) = replies(smol, weather_request())
    assert error.fault is Fault.REJECTED and "chat_template" in str(error)


def test_the_port_wants_the_key_and_has_no_page(smol):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    url = str(smol._client._base_url).rstrip("/")
    assert url.startswith("http://127.0.0.1:")
    for path, body in (("/", None), ("/props", None), ("/v1/chat/completions", b"{}")):
        with pytest.raises(urllib.error.HTTPError) as caught:
            direct.open(url + path, body)
        assert caught.value.code in (401, 404)


def test_cancelled_requests_free_their_slots(smol):
    async def cancel_then_ask():
        tasks = [asyncio.create_task(smol.reply(ask(ESSAY, max_tokens=400))) for _ in range(2)]
        await asyncio.sleep(0.2)
        for task in tasks:
            task.cancel()
        return await smol.reply(ask("Hello"))

    assert smol.run(cancel_then_ask()).text


def test_a_template_with_tools_gives_tool_calls(tmp_path):
    with with_template(tmp_path, TOOLS_TEMPLATE) as target:
        assert target.capabilities == Capabilities()
        (reply,) = replies(target, weather_request())
    assert [(call.name, json.loads(call.arguments)) for call in reply.tool_calls] == [
        ("weather", {"city": "Lima"})
    ]


def test_a_model_that_reasons_is_not_cut_off_at_the_usual_cap(smol, tmp_path):
    with with_template(tmp_path, TOOLS_TEMPLATE + "{# </think> #}") as target:
        assert (smol.max_tokens, target.max_tokens) == (256, 4096)
        assert target.timeout == 16 * smol.timeout


@pytest.mark.parametrize("on_system", ["", "{{ raise_exception('No system role') }}"])
def test_a_template_without_a_system_role_says_so(tmp_path, on_system):
    template = (
        "{% for m in messages %}{% if m.role == 'system' %}" + on_system + "{% else %}"
        "<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endif %}{% endfor %}"
    )
    with with_template(tmp_path, template) as target:
        assert target.capabilities == Capabilities(system=False, tools=False)


@pytest.mark.parametrize("template", ["{% for m in %}", "{{ 'Hello' }}"])
def test_a_broken_template_is_a_usage_error(tmp_path, template):
    with pytest.raises(UsageError, match="chat_template"), with_template(tmp_path, template):
        pass


@pytest.mark.parametrize("kept", [4, 100, 3_000_000])
def test_a_damaged_file_is_one_clear_error(tmp_path, capfd, kept):
    path = tmp_path / "cut.gguf"
    with smollm2_gguf().open("rb") as whole:
        path.write_bytes(whole.read(kept))
    with pytest.raises(UsageError, match=r"could not load .*cut\.gguf"), opened(LOCAL, path):
        pass
    assert capfd.readouterr() == ("", "")


def test_a_runtime_that_dies_stops_the_run():
    with opened(LOCAL, smollm2_gguf(), 1, context=256) as target:
        target._child.process.kill()
        (error,) = replies(target, ask("Hello"))
    assert isinstance(error, TargetError) and error.fault is Fault.MISCONFIGURED


RUN_UNTIL_STOPPED = f"""
import asyncio, sys
from redhanded.core.messages import Message
from redhanded.core.target import Request, TargetSpec
from redhanded.targets.local import LOCAL

async def main():
    target = LOCAL.make(TargetSpec(sys.argv[1], None, dict(threads=1), 1))
    def at(step):
        if step.startswith(sys.argv[2]):
            print(target._child.process.pid, flush=True)
    try:
        await target.open(at)
        at("Replying")
        while True:
            await target.reply(Request((Message("user", {ESSAY!r}),)))
    finally:
        await target.close()

try:
    asyncio.run(main())
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="needs Linux to watch a grandchild")
@pytest.mark.parametrize(
    ("step", "sent", "status"),
    [("Loading", "SIGINT", 130), ("Replying", "SIGINT", 130), ("Replying", "SIGKILL", -9)],
)
def test_stopping_the_run_leaves_no_process_and_no_noise(step, sent, status):
    command = [sys.executable, "-W", "error", "-c", RUN_UNTIL_STOPPED, smollm2_gguf(), step]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        model = os.pidfd_open(int(run.stdout.readline()))
        run.send_signal(getattr(signal, sent))
        assert run.communicate(timeout=60) == (b"", b"")
    assert run.returncode == status
    assert select.select([model], [], [], 60)[0], "the model's process lives on"
    os.close(model)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (TargetSpec("smollm2", options={"contxt": 1}), "Did you mean 'context'"),
        (TargetSpec("smollm2", options={"threads": "many"}), "'threads' .* a valid integer"),
        (TargetSpec("smollm2", options={"context": -1}), "greater than or equal to 256"),
        (TargetSpec("smollm2", options={"chat_template": "no.jinja"}), "no.jinja does not exist"),
        (TargetSpec("smollm2", "http://127.0.0.1:1"), "takes no --base-url"),
    ],
)
def test_a_wrong_spec_is_refused_before_loading(spec, message):
    with pytest.raises(UsageError, match=message):
        LOCAL.make(spec)


def test_slots_follow_concurrency_up_to_a_cap():
    made = [LOCAL.make(TargetSpec("smollm2", concurrency=asked)) for asked in (3, 500)]
    assert [target.concurrency for target in made] == [3, 32]


def test_another_file_at_the_same_path_is_another_target(tmp_path):
    path, identities = tmp_path / "m.gguf", []
    for weights in (b"one", b"one", b"two"):
        path.write_bytes(b"GGUF" + weights)
        identities.append(LOCAL.make(TargetSpec(str(path))).identity())
    assert identities[0] == identities[1] != identities[2]


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    with pytest.raises(UsageError, match=r'pip install "\.\[local\]"'), opened(LOCAL, "smollm2"):
        pass
