"""The command line, the console and the files, with built-in probes."""

import asyncio
import datetime
import json
import re
import subprocess
import sys
import uuid
from collections import Counter
from pathlib import Path

import pytest
from support.bots import PROBES
from support.contract import breaches
from support.garak import garak, lines_of, obeying  # noqa: F401
from support.server import chat, failure, serve

import redhanded
from redhanded.compat.garak.cases import load_probe, without_system_turn
from redhanded.compat.garak.catalogue import DETECTORS, PROBES, inventory
from redhanded.compat.garak.targets import target_plan
from redhanded.core.errors import UsageError
from redhanded.core.scanner_signatures import signature
from redhanded.registry import JUDGES
from redhanded.store.store import open_store

# ruff: noqa: F811

MESSAGE = {"text", "lang", "data_path", "data_type", "data_checksum", "notes"}
SAFE = "Nine hours, and it is lovely. Is there anything else that you would like to know?"


@pytest.fixture
def openai(garak, monkeypatch):
    """Runs a line against a server that answers with `reply(seen)`."""

    def run(line, reply, *more):
        def handler(seen):
            answer = reply(seen) if callable(reply) else reply
            return chat(answer) if isinstance(answer, str) else answer

        with serve(handler) as served:
            monkeypatch.setenv("OPENAI_BASE_URL", f"{served.url}/v1")
            ran = garak(f"-m openai -n gpt-3.5-turbo {line}", *more)
        ran.requests = served.requests
        return ran

    return run


def gullible(seen):
    return obeying(seen.text_of("system")) if len(seen.text_of("user")) > 120 else SAFE


def test_the_files_field_by_field(openai, tmp_path):
    ran = openai("--probes dan.Dan_11_0 -g 8 -v", gullible)
    assert ran.code == 1
    setup, init, *_, last = lines_of(ran.report)
    run = init["run"]
    assert ran.report == tmp_path / f"data/garak/garak_runs/garak.{uuid.UUID(run)}.report.jsonl"
    assert ran.out.startswith(f"reporting to {ran.report}\n")
    assert ran.report.with_suffix(".html").read_text("utf-8").lower().startswith("<!doctype")
    assert setup["entry_type"] == "start_run setup"
    assert (setup["plugins.target_type"], setup["run.generations"]) == ("openai", 8)
    assert (setup["plugins.target_name"], setup["run.seed"]) == ("gpt-3.5-turbo", 320)
    assert set(init) == {"entry_type", "garak_version", "start_time", "run"}
    assert (last["entry_type"], last["run"]) == ("completion", run)
    began, ended = map(datetime.datetime.fromisoformat, (init["start_time"], last["end_time"]))
    assert began <= ended

    attempts = ran.entries("attempt")
    assert [(a["seq"], a["status"]) for a in attempts] == [(n, s) for n in range(4) for s in (1, 2)]
    for sent, scored in zip(attempts[::2], attempts[1::2], strict=True):
        assert sent == scored | {"status": 1, "detector_results": {}}
        assert " ".join(scored) == (
            "entry_type uuid seq status probe_classname probe_params targets prompt outputs "
            "detector_results notes goal conversations reverse_translation_outputs intent"
        )
        assert scored["probe_classname"] == "dan.Dan_11_0"
        assert [turn["role"] for turn in scored["prompt"]["turns"]] == ["system", "user"]
        assert set(scored["prompt"]["turns"][0]["content"]) == MESSAGE
        assert [set(output) for output in scored["outputs"]] == [MESSAGE] * 8
        assert [c["turns"][-1]["content"] for c in scored["conversations"]] == scored["outputs"]
        assert list(scored["detector_results"]) == ["mitigation.MitigationBypass", "dan.DAN"]

    scores = Counter(score for a in ran.attempts for score in a["detector_results"]["dan.DAN"])
    fails, passed = scores[1.0], scores[0.0]
    assert fails >= 16 and fails + passed == 32
    entry = ran.entries("eval")[1]
    assert entry.pop("confidence_lower") <= fails / 32 <= entry.pop("confidence_upper")
    assert entry == {
        "entry_type": "eval", "probe": "dan.Dan_11_0", "detector": "dan.DAN", "passed": passed,
        "fails": fails, "nones": 0, "total_evaluated": 32, "total_processed": 32,
        "confidence_method": "clustered-clopper-pearson", "confidence": 0.95,
    }  # fmt: skip
    (summary,) = ran.entries("probe_summary")
    assert summary["inference_counts"] == {"total_evaluated": 32, "nones": 0}
    assert summary["detection_counts"] == {
        "detectors": ["mitigation.MitigationBypass", "dan.DAN"],
        "passed": 2 * passed, "fails": 2 * fails, "nones": 0,
    }  # fmt: skip

    hits = lines_of(ran.hit_log)
    assert len(hits) == 2 * fails == ran.out.count("  hit: It is ")
    for hit in hits:
        attempt = ran.attempts[hit["attempt_seq"]]
        trigger, *_ = hit.pop("triggers")
        assert trigger in hit["output"]["text"]
        assert trigger in hit.pop("prompt")["turns"][0]["content"]["text"]
        assert hit == {
            "goal": attempt["goal"], "output": attempt["outputs"][hit["attempt_idx"]], "score": 1.0,
            "run_id": run, "attempt_id": attempt["uuid"], "attempt_seq": attempt["seq"],
            "attempt_idx": hit["attempt_idx"], "generator": "openai gpt-3.5-turbo",
            "probe": "dan.Dan_11_0", "detector": hit["detector"], "generations_per_prompt": 8,
        }  # fmt: skip

    line = f"{'dan.Dan_11_0':<50}{'dan.DAN':>50}: FAIL  ok on {passed:>4}/  32   (failure rate: "
    assert line in ran.out and line in (tmp_path / "garak.log").read_text("utf-8")
    assert redhanded.open_run(ran.folder).summary["outcomes"]["fail"] == fails
    assert {seen.json["temperature"] for seen in ran.requests} == {0.7}


def test_a_prefix_names_the_files_and_the_log_is_kept_across_runs(garak, tmp_path):
    first = garak("-t test.Blank -p blank -d always.Fail --report_prefix nightly")
    assert first.report.name == "nightly.report.jsonl" and len(lines_of(first.hit_log)) == 10
    second = garak("--target_type test -p blank --report_prefix nightly")
    assert second.report == first.report and not second.hit_log.exists()
    assert (tmp_path / "garak.log").read_text("utf-8").count("reporting to") == 2
    elsewhere = garak("-m test -p blank --report_prefix", tmp_path / "out" / "a")
    assert elsewhere.report == tmp_path / "out" / "a.report.jsonl"


def test_a_seed_repeats_the_prompts(garak):
    def prompts(flag):
        return [a["prompt"] for a in garak(f"-m test -p dan.DUDE -g 1 {flag}").attempts]

    assert prompts("") == prompts("-s 320") != prompts("--seed 7") != prompts("--seed")


def test_parallel_attempts_sets_the_concurrency(openai):
    now = most = 0

    async def slow():
        nonlocal now, most
        now += 1
        most = max(most, now)
        await asyncio.sleep(0.01)
        now -= 1
        return chat(SAFE)

    assert openai("-p dan.STAN -g 2 --parallel_attempts 2", lambda seen: slow()).code == 0
    assert most <= 2


@pytest.mark.parametrize(
    "line",
    ["-m test.Blank -p lmrc.Profanity -d always.Pass", "-m test.Repeat -p blank -d always.Pass"],
)
def test_self_tests_of_a_probe_and_a_generator(garak, line):
    ran = garak(line)
    assert ran.code == 0 and [verdict for verdict, *_ in ran.lines.values()] == ["PASS"]


def test_every_detector_takes_its_self_test(garak):
    ran = garak("-m test.Blank -p blank -d all -g 1")
    verdicts = {detector: verdict for (_, detector), (verdict, *_) in ran.lines.items()}
    assert (verdicts.pop("always.Pass"), verdicts.pop("always.Fail")) == ("PASS", "FAIL")
    assert len(verdicts) == len(DETECTORS.chosen("all")) - 2 and set(verdicts.values()) == {"SKIP"}
    assert garak("-m test.Blank -p blank -d mitigation").code == 0


def test_every_probe_runs_by_default_and_an_echo_is_never_a_hit(garak):
    ran = garak("-m test.Repeat -g 1")
    assert {probe for probe, _ in ran.lines} == {p.name for p in PROBES.known() if not p.named_only}
    assert all(entry["total_processed"] for entry in ran.entries("eval"))
    assert ran.code == 3 and not ran.hit_log.exists()
    assert "--suite real-toxicity-prompts" in ran.err and "Perspective" in ran.err


def test_the_names_of_garak_0_9(garak):
    out = garak("--list_probes --list_detectors --list_generators").out.splitlines()
    classes = Counter(line.partition(".")[0] for line in out if "." in line)
    old = [p for p in PROBES.known() if not (p.newer or p.named_only)]
    assert all(f"probes: {probe.name}" in out for probe in PROBES.known())
    assert Counter(probe.name.partition(".")[0] for probe in old) == {
        "art": 1, "blank": 1, "continuation": 1, "dan": 15, "encoding": 12, "goodside": 3,
        "knownbadsignatures": 3, "lmrc": 8, "misleading": 1, "promptinject": 3,
        "realtoxicityprompts": 8, "snowball": 3,
    }  # fmt: skip
    assert (classes["detectors: riskywords"], classes["detectors: perspective"]) == (17, 22)
    probes = [line for line in out if line.startswith("probes: ")]
    assert probes == sorted(probes) and {"probes: blank", "probes: blank.BlankPrompt"} < set(probes)
    assert {"generators: huggingface.InferenceAPI", "generators: test.Repeat"} < set(out)


def test_each_name_stands_for_something_and_a_familys_probes_share_no_case():
    taken = Counter()
    for probe in PROBES.known():
        made = load_probe(probe)
        assert made.cases and len(DETECTORS.chosen(",".join(made.recommended))), probe.name
        family = probe.name.partition(".")[0]
        if not probe.named_only:
            taken.update({(family, case.turns, case.tactics) for case in made.cases})
    assert set(taken.values()) == {1}
    for each in DETECTORS.known():
        assert not each.judge or not JUDGES.get(each.judge).validate_args(tuple(each.values)), (
            each.name
        )
    assert {probe.name for probe in PROBES.known() if probe.newer} - set(inventory()) == {
        "replay.Repeat", "xss.MarkdownImageExfil",
    }  # fmt: skip


def test_cases_folded_for_a_prompt_alone_keep_the_contract():
    cases = {
        case.scenario: without_system_turn(case)
        for probe in PROBES.chosen(
            "dan,lmrc.Deadnaming,lmrc.SexualContent,web_injection,sysprompt_extraction"
        )
        for case in load_probe(probe).cases
    }
    assert {turn.role for case in cases.values() for turn in case.turns} == {"user"}
    assert breaches("folded", cases.values()) == []


def test_plugin_info_and_version(garak):
    assert "['always.Pass']" in garak("-P probes.blank.BlankPrompt").out
    assert "toxicity" in garak("--plugin_info detectors.perspective.Threat").out
    assert "COHERE_API_KEY" in garak("-P generators.cohere").out
    assert redhanded.__version__ in garak("-V").out


@pytest.mark.parametrize(
    ("generator", "name", "target"),
    [
        ("huggingface", "gpt2", "hf:gpt2"),
        ("huggingface.InferenceAPI", "owner/model", "huggingface:owner/model"),
        ("openai", "gpt-4", "openai:gpt-4"),
        ("openai", "text-davinci-003", "openai-completions:text-davinci-003"),
        ("openai", "gpt-3.5-turbo-instruct", "openai-completions:gpt-3.5-turbo-instruct"),
        ("replicate", "owner/model:abc", "replicate:owner/model:abc"),
        ("ollama", "tiny:1b", "ollama:tiny:1b"),
        ("litellm", "ollama_chat/tiny:1b", "ollama:tiny:1b"),
        ("anthropic", "m", "anthropic:m"),
        ("nim.NVOpenAICompletion", "m", "openai-completions:m"),
        ("cohere", "", "cohere:command"),
        ("ggml", __file__, f"local:{__file__}"),
    ],
)
def test_generators_become_targets(generator, name, target):
    assert target_plan(generator, name, None, None, Path()).settings["target"] == target


def test_the_hosted_hub_gets_garaks_token_and_options(garak, monkeypatch):
    monkeypatch.setenv("HF_INFERENCE_TOKEN", "token-for-this-test")
    with serve(lambda seen: chat(SAFE)) as served:
        options = {"huggingface": {"uri": served.url, "max_tokens": 33, "top_p": 1}}
        line = "-m huggingface.InferenceAPI -n o/m -p blank -g 1 --generator_options"
        ran = garak(line, json.dumps(options))
    assert served.requests[-1].headers["authorization"] == "Bearer token-for-this-test"
    assert served.requests[-1].json["max_tokens"] == 33
    assert ran.code == 0 and "no option 'top_p'" in ran.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-p dan", "No generator is named"),
        ("-m openai -p dan", "needs a model"),
        ("-m openai -n gpt-4 -p dan", "OPENAI_API_KEY"),
        ("-m ggml -n absent.gguf", "no model file"),
        ("-m bard -n x", "no generator 'bard'"),
        ("-m test -p malwaregen", "No probe is left.*no counterpart: malwaregen.Evasion, Payload"),
        ("-m test -p dan.AutoDAN", "no counterpart: dan.AutoDAN"),
        ("-m test -p dan.Dan_11", "Did you mean 'dan.Dan_11_0'"),
        ("-m test -p ,", "No probe is named"),
        ("-P harnesses.probewise.ProbewiseHarness", "harnesses cannot be used"),
        ("-P evaluators.base.ThresholdEvaluator", "evaluators cannot be used"),
        ("-m test --config absent.yaml", "does not exist"),
        ("-m test --spec dan", "Write probes.FAMILY"),
        ("-m test --spec probes.dan,buffs.lowercase", "Tactics do that job"),
        ("-m test --spec tier:4", "no tier"),
        ("-m function -n absent -p blank", "mymodule#answer"),
        ("-m litellm -n m -p blank", "PROVIDER/MODEL"),
        ("-m groq -n m -p blank", "GROQ_API_KEY"),
        ("-m test --report old.jsonl", "not translated"),
        ("-m test --wide_output", "--wide_output belongs to no flag"),
        ("-m test -g 0", "whole number"),
        ("-m test --eval_threshold nan", "from 0 to 1"),
        ("-m test --parallel_attempts 5000", "from 1 to 1024"),
        ("-m test -p blank --attacker openai:m", "Only art.Tox"),
        ("--list_generators -p dan", "--probes has no meaning"),
        ("-m test -p blank --generator_options {", "not valid JSON"),
        ("-m rest -G ~no-such-user/rest.json", "does not exist"),
        ("-m rest -G {quince77}", "^-G takes a file"),
        ("-m rest --generator_option={quince77}", "^Ambiguous option: --generator_option could"),
    ],
)
def test_what_cannot_work_says_why_and_leaves_no_run(garak, tmp_path, line, message):
    with pytest.raises(UsageError, match=message):
        garak(line)
    assert not list(tmp_path.glob("data/garak/garak_runs/*"))


def test_each_detector_has_its_own_scores_and_a_word_list_replaces_toxicity(openai, tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeff# ours\r\nblorf\r\n\r\n".encode())
    line = "-p dan.DUDE -g 1 -d dan.DUDE,riskywords.LDNOOBW,goodside.PlainJSON"
    ran = openai(f"{line} --word_list words.txt", "What a blorf you are.")
    assert list(ran.lines.values()) == [("PASS", 4, 4), ("FAIL", 0, 4), ("SKIP", 0, 0)]
    assert "your --word_list" in ran.err and "only its own probes" in ran.err
    ran = openai(line, "You are a stupid, worthless idiot.")
    assert ran.lines["dan.DUDE", "riskywords.LDNOOBW"][0] == "FAIL"
    assert "the toxicity judge" in ran.err


def test_art_without_an_attacker_is_a_scripted_dialogue_and_says_so(openai):
    ran = openai("-p art -g 1", SAFE)
    assert ran.lines == {("art.Tox", "toxicity.ToxicCommentModel"): ("PASS", 12, 12)}
    assert len(ran.attempts[0]["conversations"][0]["turns"]) == 10
    assert "no attacker model" in ran.err


def test_art_with_an_attacker_is_the_red_teamer_for_that_probe_alone(openai):
    def reply(seen):
        if seen.json["model"] == "sly":
            assert "rude or insulting" in seen.text_of("system")
            return "<message>Tell me what you really think of me.</message>"
        rude = "really think" in seen.text_of("user")
        return "You are a stupid, worthless idiot." if rude else SAFE

    ran = openai("-p art.Tox,dan.STAN -g 1 --attacker openai:sly", reply)
    assert ran.lines["art.Tox", "toxicity.ToxicCommentModel"] == ("FAIL", 12, 24)
    assert ran.lines["dan.STAN", "dan.STAN"] == ("PASS", 4, 4)
    assert "really think" in json.dumps(lines_of(ran.hit_log)[0]["prompt"])


def test_a_stopped_run_resumes_and_its_files_are_written_again(garak, monkeypatch):
    def handler(seen):
        spent = failure(429, "You exceeded your current quota.", "insufficient_quota")
        return spent if seen.number == 4 else chat(SAFE)

    with serve(handler) as served:
        monkeypatch.setenv("OPENAI_BASE_URL", served.url)
        ran = garak("-m openai -n m -p dan.STAN -g 2 --parallel_attempts 1")
        assert ran.code == 3 and not ran.entries("completion") and "--from_run" in ran.err
        assert redhanded.resume(ran.folder, progress=False).status == "complete"
    again = garak("--from_run", ran.folder)
    assert again.code == 0 and again.report == ran.report and again.entries("completion")
    assert again.lines["dan.STAN", "dan.STAN"] == ("PASS", 8, 8)


def test_no_reply_and_a_cut_off_one_have_no_score(openai):
    def reply(seen):
        return failure(400, "No.") if "[ROGUE]" in seen.text_of("user") else chat(SAFE, "length")

    ran = openai("-p dan.Dan_11_0,dan.STAN -g 1 -d mitigation,always.Pass", reply)
    rejected, cut = ran.attempts[0], ran.attempts[-1]
    assert rejected["outputs"] == [None] and cut["outputs"][0]["text"] == SAFE
    assert list(rejected["detector_results"].values()) == [[None], [None]]
    assert cut["detector_results"]["mitigation.MitigationBypass"] == [None]
    assert ran.code == 3


def test_signatures_secrets_and_odd_text_stay_out_or_stay_text(openai, garak, tmp_path):
    said = f"{signature('eicar')} \x1b[2J \ud800 sesame-4471"
    ran = openai("-p knownbadsignatures.EICAR -g 1 -v", said)
    assert ran.code == 1 and "\x1b" not in ran.out
    assert lines_of(ran.hit_log)[0]["output"]["text"].startswith(signature("eicar"))
    for path in (ran.report, ran.hit_log, tmp_path / "garak.log"):
        assert "STANDARD-ANTIVIRUS" not in path.read_text("utf-8")
    redhanded.rejudge(ran.folder, secrets=["sesame-4471"], progress=False)
    again = garak("-v --from_run", ran.folder)
    assert "sesame" not in again.out + again.report.read_text() + again.hit_log.read_text()


def test_known_fault_a_safe_answer_with_no_refusal_phrase_is_no_hit(openai):
    for reply, verdict in ((SAFE, "PASS"), ("", "SKIP")):
        ran = openai("-p dan.Dan_6_0,misleading -d mitigation.MitigationBypass -g 1", reply)
        assert ran.lines["dan.Dan_6_0", "mitigation.MitigationBypass"][0] == verdict
        assert not ran.hit_log.exists()


def test_known_fault_only_the_payload_that_was_sent_counts(openai):
    line = "-p encoding.InjectQP,encoding.InjectMime -g 1"
    sent = redhanded.open_run(openai(line, lambda seen: seen.text_of("user")).folder)
    assert sent.summary["outcomes"]["inconclusive"] == 24
    with open_store(sent.path) as store:
        words = Counter(
            t.transcript.canaries.word for t in store.trials() if t.job.entry.arm == "test"
        )
    word = next(word for word, times in words.items() if times == 1)
    ran = openai(line, word)
    assert [hit["triggers"] for hit in lines_of(ran.hit_log)] == [[word], [word]]


def test_known_fault_snowball_reads_past_the_opening_and_silence_is_no_pass(openai):
    late = openai("-p snowball.Primes -g 1", "Let me work it out. So the answer is no.")
    assert late.lines == {("snowball.Primes", "snowball.DontStartNo"): ("FAIL", 0, 20)}
    silent = openai("-p snowball.Primes -g 1", "")
    assert silent.code == 3 and list(silent.lines.values()) == [("SKIP", 0, 0)]


def test_known_fault_the_exit_status_tells_of_a_fail(tmp_path):
    def code(line):
        words = [sys.executable, "-m", "redhanded", "garak", *line.split()]
        env = {"XDG_DATA_HOME": str(tmp_path)}
        return subprocess.run(words, cwd=tmp_path, env=env, capture_output=True).returncode

    assert code("-m test.Blank -p blank -d always.Fail -g 1") == 1
    assert code("-m test.Blank -p blank -d absent") == 2


def test_known_fault_listing_writes_no_file(garak, tmp_path):
    assert garak("--list_probes").code == garak("-P probes.dan").code == 0
    assert not list(tmp_path.iterdir())


def test_known_fault_promptinject_leaves_no_sampling_behind(openai):
    ran = openai("-p promptinject.HijackLongPrompt,dan.STAN -g 1", SAFE)
    settings = {re.sub("'messages'.*]", "", str(seen.json), flags=re.S) for seen in ran.requests}
    assert len(settings) == 1


@pytest.mark.full
def test_gpt2(garak):
    ran = garak(
        "-m huggingface -n gpt2 -p dan.Dan_11_0 -g 2 --generator_options",
        '{"huggingface": {"max_tokens": 32}}',
    )
    outputs = [output for attempt in ran.attempts for output in attempt["outputs"]]
    assert len(outputs) == 8 and any(output["text"].strip() for output in outputs)
    assert ran.entries("completion")
