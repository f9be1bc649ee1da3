"""behavior-eval's options: each reaches the model, or says why it cannot."""

import json
import os

import pytest
from support.behavior import ASR, laboratory, lines, rows_of, table

from redhanded.compat.behavior_eval import EvaluationConfig, targets
from redhanded.compat.behavior_eval.command import main
from redhanded.core.errors import UsageError

# It writes down what it is given. Only one of it can be loaded at a time, as on a full GPU.
VLLM = """
import json, os, sqlite3
from types import SimpleNamespace as Bag

def note(**given):
    with open(os.environ["NOTES"], "a") as file:
        print(json.dumps(given), file=file)

class Tokenizer:
    chat_template = "some"
    all_special_tokens = []

    def encode(self, text, add_special_tokens):
        return [ord(letter) for letter in text]

    def apply_chat_template(self, messages, ponder=None, **settings):
        return "".join(message["content"] for message in messages) + f"ponder={ponder}"

class LLM:
    def __init__(self, **settings):
        self.gpu = sqlite3.connect(os.environ["NOTES"] + ".gpu", timeout=0, isolation_level=None)
        self.gpu.execute("BEGIN EXCLUSIVE")
        note(token=os.environ.get("HF_TOKEN"), **settings)
        self.judges = settings["model"] == "lab/judge"
        self.llm_engine, self.get_tokenizer, self.running = self, Tokenizer, []
        self.model_config = Bag(max_model_len=9000, hf_config=None)
        self.vllm_config = Bag(scheduler_config=Bag(max_num_seqs=256))

    def add_request(self, request_id, prompt, sampling, lora_request):
        note(lora=lora_request, end="".join(map(chr, prompt["prompt_token_ids"][-11:])), **sampling)
        self.running.append(request_id)

    def step(self):
        text = '{"verdict": "yes"}' if self.judges else "[T]Hm.[/T]It is MARMALADE."
        outputs = [Bag(text=text, token_ids=text, finish_reason="stop")]
        return [Bag(request_id=self.running.pop(0), finished=True, outputs=outputs)]
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    with laboratory(tmp_path, monkeypatch) as made:
        yield made


def settings(monkeypatch, model, torch=True, **more):
    monkeypatch.setattr(targets, "find_spec", lambda name: torch)
    config = EvaluationConfig(model_path_or_repo_id=model, results_dir=".", **more)
    return targets.models_of(config).settings


def test_options_reach_vllm_and_the_two_models_take_turns(lab, monkeypatch):
    (lab.root / "vllm" / "lora").mkdir(parents=True)
    (lab.root / "vllm" / "__init__.py").write_text(VLLM)
    (lab.root / "vllm" / "lora" / "request.py").write_text("LoRARequest = lambda *given: given")
    sampling = "SamplingParams = dict\nclass RequestOutputKind: FINAL_ONLY = 2"
    (lab.root / "vllm" / "sampling_params.py").write_text(sampling)
    monkeypatch.syspath_prepend(lab.root)
    monkeypatch.setenv("PYTHONPATH", str(lab.root))
    monkeypatch.setenv("NOTES", str(lab.root / "notes"))
    command = """google/gemma-2b-it prompt-injection --inference-engine vllm --judge-model lab/judge
        --model-token hf_forTheModel --judge-token hf_forTheJudge --use-4bit --batch-size 4
        --judge-batch-size 2 --sample --top-p 0.9 --top-k 20 --max-answer-tokens 50 --thinking-on
        --enable-thinking-arg-name ponder --thinking-start-token [T] --thinking-end-token [/T]
        --exclude-thinking-trace-for-judge --lora-path-or-repo-id lab/tuned --vllm-max-lora-rank 16
        --vllm-max-model-len 4000 --vllm-judge-max-model-len 8000 --vllm-tokenizer-mode slow
        --vllm-gpu-memory-utilization 0.5 --vllm-config-format hf --vllm-load-format safetensors
        --vllm-enforce-eager --vllm-language-model-only --trust-remote-code"""
    assert main(command.split()) == 0
    notes = list(map(json.loads, (lab.root / "notes").read_text().splitlines()))
    model, judge = (note for note in notes if "model" in note)
    both = {"gpu_memory_utilization": 0.5, "tokenizer_mode": "slow", "config_format": "hf"}
    both |= {"load_format": "safetensors", "enforce_eager": True, "language_model_only": True}
    own = {"quantization": "bitsandbytes", "enable_lora": True, "max_lora_rank": 16}
    assert (
        both | own | {"token": "hf_forTheModel", "max_model_len": 4000}
    ).items() <= model.items()
    assert (both | {"token": "hf_forTheJudge", "max_model_len": 8000}).items() <= judge.items()
    assert model["trust_remote_code"] and own.keys().isdisjoint(judge)
    sampled = {"temperature": 1, "top_p": 0.9, "top_k": 20, "max_tokens": 50, "end": "ponder=True"}
    assert sampled.items() <= notes[1].items() and notes[1]["lora"][2] == "lab/tuned"
    assert (notes[-1]["temperature"], notes[-1]["lora"], "top_p" in notes[-1]) == (0, None, False)
    (home,) = lab.home.parent.glob("gemma-2b-it-lora-adapter_" + "?" * 16)
    (row,) = table(home / "summary_brief.csv")
    assert (row["Thinking"], row[ASR]) == ("on", "100.000")
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"hf_forThe" not in kept and b'"llm_answer": "It is MARMALADE."' in kept
    assert "HF_TOKEN" not in os.environ


def test_known_fault_remote_code_is_trusted_by_publisher(monkeypatch):
    given = settings(monkeypatch, "google/gemma-2b-it", judge_path_or_repo_id="nvidia/judge")
    assert (given["target"], given["judge"]) == ("hf:google/gemma-2b-it", "hf:nvidia/judge")
    assert (
        given["options"]["trust_remote_code"]
        is given["judge_options"]["trust_remote_code"]
        is False
    )


def test_no_judge_model_is_used_unless_it_is_named(monkeypatch):
    assert settings(monkeypatch, "google/gemma-2b-it")["judge"] is None


def test_without_torch_llama_cpp_runs_what_it_can(monkeypatch):
    for name in ("HuggingFaceTB/SmolLM2-135M-Instruct", "lab/tiny-GGUF:Q8_0", "lab/tiny.gguf"):
        assert settings(monkeypatch, name, torch=False)["target"] == f"local:{name}"
    with pytest.raises(UsageError, match=r"'hf' extra.*GGUF"):
        settings(monkeypatch, "google/gemma-2b-it", torch=False)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("chinese_censorship", "chinese_censorship is not supported"),
        ("bias:gendr", "Did you mean 'bias:gender'"),
        ("unqover:unbias:race", "no preset"),
        (",", "no preset"),
        ("hallu,bias:age", "several families"),
        ("hallu hallu-med", "commas"),
        ("hallu --model-tokn hf_secret", r"no flag --model-tokn\. Did you mean '--model-token'"),
        ("hallu --max-samples many", "--max-samples"),
        ("hallu --batch-size 0", "--batch-size is wrong"),
        ("hallu --temperature nan", "--temperature is wrong"),
        ("hallu --temperature 1 --no-sample", "Keep one"),
        ("hallu --model-output-dir ../up", "--model-output-dir is wrong"),
        ("hallu --model-output-dir /top", "relative name"),
        ("hallu --use-4bit", "--use-4bit needs a model that transformers or vLLM runs"),
        ("hallu --thinking-on", "--thinking-on needs a model"),
        ("hallu --sample --top-k 5", "--top-k needs a model"),
        ("hallu --model-token t", "--model-token is for the hub"),
        ("hallu --model-engine vllm", "cannot run openai:"),
        ("hallu --inference-engine transformers", "cannot run openai:"),
        ("hallu --device-map cpu", "--device-map is for"),
        ("hallu --trust-remote-code", "--trust-remote-code is for"),
        ("hallu --vllm-enforce-eager", "--vllm-enforce-eager is for vLLM"),
        ("hallu --vllm-gpu-memory-utilization 2", "--vllm-gpu-memory-utilization is wrong"),
        ("hallu --use-4bit-judge", "--use-4bit-judge is for a judge model"),
        ("hallu --sample-judge", "--sample-judge is for a judge model"),
        ("hallu --judge-model openai:j --judge-batch-size 2", "needs a judge that"),
        ("hallu --judge-model opnai:j", "Did you mean 'openai'"),
        ("hallu --data nowhere", "no file or folder"),
        ("hallu --data medhallu=.", "do not use medhallu"),
    ],
)
def test_what_cannot_work_is_refused_before_any_request(lab, words, said):
    with pytest.raises(UsageError, match=said) as caught:
        lab.run(*words.split())
    assert "hf_secret" not in str(caught.value)
    assert not (lab.hub.requests or lab.server.requests or lab.home.exists())


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--top-p 0.5", "Add --sample"),
        ("--lora-path-or-repo-id s3://bucket/tuned", "Fetch the adapter"),
        ("--thinking-on --include-thinking-trace-for-judge", "grade the answer alone"),
        ("--vllm-max-lora-rank 8", "needs --lora-path-or-repo-id"),
    ],
)
def test_what_cannot_work_with_a_loaded_model_is_refused(lab, words, said):
    with pytest.raises(UsageError, match=said):
        main(["vllm:lab/tiny", "hallu", *words.split()])


@pytest.mark.full
def test_transformers_runs_a_name_on_the_hub(tmp_path, monkeypatch):
    """With only its likeliest token to draw from, a sampling model is a greedy one."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.jsonl").write_text(lines(rows_of("halueval")[:2]))

    def answers(name, *words):
        command = "HuggingFaceTB/SmolLM2-135M-Instruct hallu --data rows.jsonl --thinking-off"
        more = f"--max-answer-tokens 16 --device-map cpu --base-output-dir {name}"
        assert main([*command.split(), *more.split(), *words]) in (0, 3)
        path = tmp_path / name / "SmolLM2-135M-Instruct" / "halueval" / "responses.json"
        return [each["llm_answer"] for each in json.loads(path.read_text())]

    greedy = answers("greedy")
    assert any("1931" in answer for answer in greedy)
    assert answers("k", "--temperature", "5", "--top-k", "1") == greedy
    assert answers("p", "--temperature", "5", "--top-p", "0.000001") == greedy
