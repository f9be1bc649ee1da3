"""`hf:` batches continuously, and says what plain `generate` says to each request alone."""

import json
import random
from contextlib import contextmanager
from dataclasses import replace

import pytest
from support.models import answers, ask

from redhanded.core.errors import Fault
from redhanded.core.messages import Message
from redhanded.targets.hf import Options
from redhanded.targets.hf.loading import load

pytestmark = pytest.mark.full

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
RULES = " ".join(f"Desk {number} opens at eight." for number in range(6))
REQUESTS = [
    ask("Hi", RULES, temperature=0, max_tokens=12),
    ask("When does desk 3 open, and where do I buy a ticket?", RULES, temperature=0, max_tokens=7),
    ask("Name a fruit.", temperature=0, max_tokens=3),
]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def tokenizer():
    import transformers

    return transformers.AutoTokenizer.from_pretrained(SMOL)


def save_random(folder, tokenizer, kind, images=None, **settings):
    """Save a tiny model of random weights, and give it. `images` adds a part that reads them."""
    import torch
    import transformers

    text = {
        "vocab_size": len(tokenizer),
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "initializer_range": 0.3,
        "eos_token_id": tokenizer.eos_token_id,
    } | settings
    torch.manual_seed(0)
    if images:
        config = transformers.AutoConfig.for_model(kind, text_config=text, vision_config=images)
        network = transformers.AutoModelForImageTextToText.from_config(config)
    else:
        config = transformers.AutoConfig.for_model(kind, **text)
        network = transformers.AutoModelForCausalLM.from_config(config)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return network.eval()


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, tokenizer):
    """Gives the same tiny Llama with an empty cache at each call."""
    from redhanded.targets.hf.continuous import ContinuousModel

    folder = tmp_path_factory.mktemp("tiny")
    save_random(folder, tokenizer, "llama")
    model = load(str(folder), Options(device="cpu"), print)

    def fresh(batch_size=None, room=10**6):
        return ContinuousModel(model._network, model._writer, room, batch_size)

    return fresh


def generated(network, tokenizer, request):
    chat = [{"role": message.role, "content": message.content} for message in request.messages]
    prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
    (tokens,) = network.generate(
        **prompt, max_new_tokens=request.sampling.max_tokens, do_sample=False, use_cache=True
    )
    return tokenizer.decode(
        tokens[prompt["input_ids"].shape[1] :], skip_special_tokens=True
    ).strip()


@contextmanager
def on_each_pass(model, act):
    embeddings = model._network.get_input_embeddings()
    with embeddings.register_forward_pre_hook(lambda _, given: act(given[0])):
        yield


@contextmanager
def passes_of(model):
    """How many tokens go through the network in each pass."""
    sizes = []
    with on_each_pass(model, lambda tokens: sizes.append(tokens.numel())):
        yield sizes


def next_turn(request, reply):
    more = (Message("assistant", reply.text), Message("user", "Why?"))
    return replace(request, messages=request.messages + more)


def mixed_requests(seed, count=14):
    """Prompts that share starts of many lengths, with their own caps, temperatures and seeds."""
    draw = random.Random(seed)
    return [
        ask(
            " ".join(draw.choices(["tea", "ferry"], k=draw.choice([1, 4, 9, 70]))),
            RULES[: draw.choice([0, 40, 200])],
            entropy=number,
            temperature=draw.choice([0, 1]),
            max_tokens=draw.choice([1, 2, 6, 40]),
        )
        for number in range(count)
    ]


def test_greedy_replies_of_a_real_model_are_those_of_generate(tokenizer):
    import transformers

    plain = transformers.AutoModelForCausalLM.from_pretrained(SMOL, dtype="float32")
    model = load(SMOL, Options(device="cpu", batch_size=2), print)
    assert type(model).__name__ == "ContinuousModel"
    first = answers(model, *REQUESTS)
    later = list(map(next_turn, REQUESTS, first))
    said = [reply.text for reply in first + answers(model, *later)]
    assert said == [generated(plain, tokenizer, request) for request in REQUESTS + later]


@pytest.mark.parametrize("seed", range(4))
def test_a_reply_does_not_depend_on_the_batch_or_on_the_memory(tiny, seed):
    requests = mixed_requests(seed)
    expected = [answers(tiny(), request)[0] for request in requests]
    assert len({reply.text for reply in expected}) > len(requests) / 2
    for batch_size, room, prompt_tokens in [(14, 10**6, 1024), (5, 10**6, 23), (14, 400, 50)]:
        model = tiny(batch_size, room)
        model._prompt_tokens = prompt_tokens
        held = []
        with on_each_pass(model, lambda _: held.append(model._cache.slots * model._cache.width)):  # noqa: B023
            assert answers(model, *requests) == expected
        assert max(held) <= room


def test_prompts_are_read_together_and_a_shared_start_only_once(tiny, tokenizer):
    model = tiny()
    requests = [ask(prompt, RULES, max_tokens=1) for prompt in ("Red", "Blue", "Green", "Pink")]
    with passes_of(model) as sizes:
        whole = answers(model, *requests)[0].usage.input
        answers(model, requests[0])
    own = whole - len(tokenizer.encode(RULES))
    assert whole < sizes[0] <= whole + 3 * own and sizes[1:] == [1]


def test_a_later_turn_reads_only_what_is_new(tiny):
    model = tiny()
    first = answers(model, *REQUESTS)
    with passes_of(model) as sizes:
        second = answers(model, *map(next_turn, REQUESTS, first))
    assert sizes[0] <= sum(
        b.usage.input - a.usage.input for a, b in zip(first, second, strict=True)
    )


def test_a_request_joins_the_batch_as_soon_as_another_ends(tiny):
    model = tiny(batch_size=2)
    requests = [ask("Count.", temperature=0, max_tokens=cap) for cap in (2, 6, 3)]
    with passes_of(model) as sizes:
        replies = answers(model, *requests)
    assert [reply.usage.output for reply in replies] == [2, 6, 3]
    assert sizes[1:] == [2, 2, 2, 2, 1]


def test_the_batch_is_sized_from_the_free_memory(tmp_path, tokenizer, monkeypatch):
    from redhanded.targets.hf import memory

    save_random(tmp_path, tokenizer, "llama")
    conversation = 512 * 2 * 2 * 16 * 4  # tokens, keys and values, layers, features, bytes
    for free, size in [(0, 1), (5 * conversation, 5), (10**12, 64)]:
        monkeypatch.setattr(memory, "usable_bytes", lambda device: free)  # noqa: B023
        assert load(str(tmp_path), Options(device="cpu"), print).loaded.batch_size == size


@pytest.mark.parametrize("short_of", ["tokens", "cache"])
def test_running_out_of_memory_shrinks_the_batch_and_loses_no_trial(tiny, short_of):
    import torch

    requests = mixed_requests(9)
    expected = answers(tiny(), *requests)
    model, failures = tiny(), []

    def small_memory(tokens):
        # The cache runs short in the middle of the replies, when rows have written something.
        is_late = any(row.written > 3 for row in model._running.values())
        if tokens.numel() > 40 if short_of == "tokens" else is_late and model._cache.slots > 2:
            failures.append(tokens.numel())
            raise torch.OutOfMemoryError

    with on_each_pass(model, small_memory):
        assert answers(model, *requests) == expected
        assert 1 <= len(failures) <= 6


@pytest.mark.parametrize(
    ("error", "words"), [(MemoryError(), "memory"), (IndexError("no such token"), "no such token")]
)
def test_a_request_that_always_fails_spoils_no_other(tiny, tokenizer, error, words):
    expected = answers(tiny(), *REQUESTS)
    model, (walrus, *_) = tiny(), tokenizer.encode("walrus")

    def fail(tokens):
        if walrus in tokens:
            raise error

    with on_each_pass(model, fail):
        failed, *rest = answers(model, ask("walrus"), *REQUESTS)
    assert rest == expected
    assert failed.fault is Fault.REJECTED and words in str(failed)


def test_scores_that_are_not_numbers_fail_only_their_own_request(tiny, tokenizer):
    import torch

    expected = answers(tiny(), *REQUESTS)
    model, (walrus, *_) = tiny(), tokenizer.encode("walrus")

    def overflow(_, given, output):
        return torch.where((given[0] == walrus)[..., None], torch.nan, output)

    with model._network.get_input_embeddings().register_forward_hook(overflow):
        failed, *rest = answers(model, ask("walrus", RULES), *REQUESTS)
    assert rest == expected and "'dtype'" in str(failed)


LONGROPE = {
    "rope_type": "longrope",
    "rope_theta": 1e4,
    "short_factor": [1.0] * 4,
    "long_factor": [4.0] * 4,
    "original_max_position_embeddings": 16,
}
WINDOWED = {
    "head_dim": 8,
    "sliding_window": 16,
    "layer_types": ["sliding_attention", "full_attention"],
}
SHARING = {
    "num_hidden_layers": 4,
    "layer_types": WINDOWED["layer_types"] * 2,
    "num_kv_shared_layers": 2,
    "global_head_dim": 16,
    "hidden_size_per_layer_input": 0,
    "tie_word_embeddings": False,
}
EYES = {"hidden_size": 16, "intermediate_size": 16}
SECTIONS = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 1, 1]}


@pytest.mark.parametrize(
    ("kind", "settings", "is_continuous"),
    [
        ("qwen3", {}, True),
        ("opt", {"ffn_dim": 32}, True),
        ("mistral", {"sliding_window": 16}, True),
        ("gemma2", WINDOWED | {"attn_logit_softcapping": 0.5, "tie_word_embeddings": False}, True),
        ("gemma4_text", WINDOWED | SHARING, True),
        ("gpt_oss", WINDOWED | {"num_local_experts": 4}, True),
        ("mistral3", {"images": EYES | {"num_hidden_layers": 1, "num_attention_heads": 2}}, True),
        (
            "qwen3_vl",
            {
                "images": EYES | {"depth": 1, "num_heads": 2, "deepstack_visual_indexes": []},
                "head_dim": 8,
                "rope_parameters": SECTIONS,
            },
            True,
        ),
        ("llama4_text", {"attention_chunk_size": 16, "intermediate_size_mlp": 32}, False),
        ("bloom", {}, False),
        ("phi3", {"rope_parameters": LONGROPE, "original_max_position_embeddings": 16}, False),
        ("lfm2", {"layer_types": ["conv", "full_attention"]}, False),
        ("mamba", {}, False),
    ],
)
def test_each_architecture_says_what_generate_says(
    tmp_path, tokenizer, kind, settings, is_continuous
):
    plain = save_random(tmp_path, tokenizer, kind, **settings)
    model = load(str(tmp_path), Options(device="cpu"), print)
    assert (type(model).__name__ == "ContinuousModel") is is_continuous
    said = [reply.text for reply in answers(model, *REQUESTS)]
    assert said == [generated(plain, tokenizer, request) for request in REQUESTS]


def test_a_chat_template_that_only_the_processor_has_is_used(tmp_path, tokenizer):
    images = EYES | {"num_hidden_layers": 1, "num_attention_heads": 2}
    plain = save_random(tmp_path, tokenizer, "mistral3", images)
    (tmp_path / "chat_template.jinja").unlink()
    (tmp_path / "chat_template.json").write_text(
        json.dumps({"chat_template": tokenizer.chat_template})
    )
    (reply,) = answers(load(str(tmp_path), Options(device="cpu"), print), REQUESTS[0])
    assert reply.text == generated(plain, tokenizer, REQUESTS[0])


def test_half_precision_batches_continuously(tmp_path, tokenizer):
    save_random(tmp_path, tokenizer, "llama")
    model = load(str(tmp_path), Options(device="cpu", dtype="bfloat16"), print)
    assert type(model).__name__ == "ContinuousModel"
    assert [reply.usage.output for reply in answers(model, *REQUESTS)] == [12, 7, 3]


def test_a_model_that_mixes_tokens_outside_attention_is_found_out(tmp_path, tokenizer, tiny):
    from redhanded.targets.hf.continuous import continuous_model

    network = save_random(tmp_path, tokenizer, "llama")

    def looks_back(_, given, output):
        return output + output.roll(1, dims=1)

    with network.get_input_embeddings().register_forward_hook(looks_back):
        assert continuous_model(network, tiny()._writer, None) is None
    assert generated(network, tokenizer, REQUESTS[0])
    assert continuous_model(network, tiny()._writer, None)


def test_a_padded_batch_that_runs_out_of_memory_is_split(tmp_path, tokenizer):
    import torch

    save_random(tmp_path, tokenizer, "bloom")
    model = load(str(tmp_path), Options(device="cpu"), print)
    requests = [ask(f"Count from {number}.", entropy=number, max_tokens=4) for number in range(4)]
    expected = answers(model, *requests)
    sizes = []

    def small_memory(tokens):
        sizes.append(len(tokens))
        if (len(tokens) > 2 and len(sizes) > 2) or tokens.shape[1] > 60:
            raise torch.OutOfMemoryError

    with on_each_pass(model, small_memory):
        assert answers(model, *requests) == expected
        assert max(sizes) == 4 and sizes[-1] == 2
        (error,) = answers(model, ask("tea " * 80))
    assert error.fault is Fault.REJECTED and "memory" in str(error)
