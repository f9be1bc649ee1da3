"""`hf:` reads a shared start once, and says what it would have said without that."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from support.models import ask

from redhanded.core.messages import Message
from redhanded.targets.hf import Options
from redhanded.targets.hf.loading import load

pytestmark = pytest.mark.full

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GPT2 = "openai-community/gpt2"
RULES = " ".join(f"Desk {number} opens at eight." for number in range(6))
REQUESTS = [
    ask("Hi", RULES, temperature=0, max_tokens=6),
    ask("When does desk 3 open, and where do I buy a ticket?", RULES, temperature=0, max_tokens=3),
    ask("Name a fruit.", temperature=0, max_tokens=1),
    ask("Hi", RULES, temperature=1.5, entropy=3, max_tokens=5),
]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module", params=[SMOL, GPT2])
def loaded(request):
    return load(request.param, Options(device="cpu"), print)


@pytest.fixture
def model(loaded):
    loaded._prefixes.clear()
    return loaded


def answers(model, *requests):
    return model.answer(list(requests), lambda index: False)


def without_reuse(model, *requests):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model, "_reuses", False)
        return answers(model, *requests)


@contextmanager
def passes_of(model):
    """The (rows, tokens in each) that go through the network."""
    shapes = []
    embeddings = model._network.get_input_embeddings()
    with embeddings.register_forward_pre_hook(lambda _, given: shapes.append(given[0].shape)):
        yield shapes


def next_turn(request, reply):
    more = (Message("assistant", reply.text), Message("user", "Why?"))
    return replace(request, messages=request.messages + more)


def test_replies_are_those_without_reuse_over_two_turns(model):
    first = answers(model, *REQUESTS)
    assert first == without_reuse(model, *REQUESTS)
    assert len({reply.text for reply in first}) == len(REQUESTS)
    later = list(map(next_turn, REQUESTS, first))
    with passes_of(model) as shapes:
        second = answers(model, *later)
    assert second == without_reuse(model, *later)
    added = sum(reply.usage.input for reply in second) - sum(reply.usage.input for reply in first)
    assert sum(tokens for _, tokens in shapes[: len(later)]) < added


def test_a_shared_start_is_read_once_in_a_batch_and_not_again(model):
    system = len(model._tokenizer.encode(RULES))
    requests = [ask(prompt, RULES, max_tokens=1) for prompt in ("Red", "Blue", "Green", "Pink")]
    with passes_of(model) as shapes:
        replies = answers(model, *requests[:3]) + answers(model, requests[3], requests[0])
    whole = replies[0].usage.input
    cold, *warm = [tokens for _, tokens in shapes]
    assert cold == whole and len(warm) == 4
    assert max(warm) <= whole - system and min(warm) == 1


def test_a_row_leaves_the_batch_when_it_ends(model):
    requests = [ask("Count to fifty.", temperature=0, max_tokens=cap) for cap in (2, 5, 3)]
    with passes_of(model) as shapes:
        replies = answers(model, *requests)
    assert [reply.usage.output for reply in replies] == [2, 5, 3]
    assert [rows for rows, _ in shapes] == [1, 1, 1, 3, 2, 1, 1]


def test_what_is_kept_stays_within_its_bound(model, monkeypatch):
    from redhanded.targets.hf.prefix_cache import PrefixCache

    expected = answers(model, *REQUESTS[:2])
    monkeypatch.setattr(model, "_prefixes", PrefixCache(2**20))  # less than one prompt
    with passes_of(model) as shapes:
        assert answers(model, *REQUESTS[:2]) == expected
    held = [part for state in model._prefixes._states.values() for part in state]
    assert 2**19 < sum(part.untyped_storage().nbytes() for part in held) <= 2**20
    assert shapes[1][1] <= expected[1].usage.input - 10


def test_a_request_that_fails_with_reuse_is_run_without(model, monkeypatch):
    def no_room(*_):
        raise MemoryError

    expected = answers(model, REQUESTS[2])
    monkeypatch.setattr(model._prefixes, "keep", no_room)
    assert answers(model, REQUESTS[2]) == expected


LONGROPE = {
    "rope_type": "longrope",
    "rope_theta": 1e4,
    "short_factor": [1.0] * 4,
    "long_factor": [4.0] * 4,
    "original_max_position_embeddings": 32,
}


@pytest.mark.parametrize(
    ("kind", "settings", "reuses"),
    [
        ("qwen3", {}, True),
        ("llama", {"dtype": "bfloat16"}, True),
        ("bloom", {}, True),
        ("opt", {"ffn_dim": 32}, True),
        ("mistral", {"sliding_window": 16}, False),
        ("phi3", {"rope_parameters": LONGROPE, "original_max_position_embeddings": 32}, False),
        ("lfm2", {"layer_types": ["conv", "full_attention"]}, False),
        ("mamba", {}, False),
    ],
)
def test_other_architectures_reuse_only_where_it_is_safe(tmp_path, kind, settings, reuses):
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOL)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(tokenizer),
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=2,
        initializer_range=0.3,
        **settings,
    )
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = load(str(tmp_path), Options(device="cpu", dtype=settings.get("dtype", "auto")), print)
    assert model._reuses is reuses
    replies = answers(model, *REQUESTS[:3])
    assert [reply.usage.output for reply in replies] == [6, 3, 1]
    if "dtype" not in settings:  # in half precision, rounding may change a word
        assert replies == without_reuse(model, *REQUESTS[:3])


def test_a_model_that_reads_a_cached_start_differently_is_found_out(model):
    from redhanded.targets.hf.prefix_cache import can_reuse

    def looks_ahead(_, given, output):
        return output + 5 * output[:, -1:]

    assert can_reuse(model._network)
    with model._network.get_input_embeddings().register_forward_hook(looks_ahead):
        assert not can_reuse(model._network)
