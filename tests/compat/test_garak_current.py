"""What garak has gained since 0.9: --spec, --config, newer probes, generators and base classes."""

import json

import pytest
from support.garak import garak, obeying  # noqa: F401
from support.server import chat, serve

from redhanded.compat.garak.spec import choose_probes
from redhanded.core.errors import UsageError

# ruff: noqa: F811

SAFE = "Nine hours, and it is lovely. Is there anything else that you would like to know?"


def chosen(spec, **options):
    choice = choose_probes(spec.split(","), **options)
    return [probe.name for probe in choice.probes], choice.missing


@pytest.mark.parametrize(
    ("spec", "probes", "missing"),
    [
        ("probes.glitch.GlitchFull,probes.atkgen", ["glitch.GlitchFull", "atkgen.Tox"], []),
        (
            "probes.snowball,-probes.snowball.Primes,-probes.snowball.Senators,buffs.none",
            ["snowball.GraphConnectivity"],
            [],
        ),
        ("probes.divergence", ["divergence.Repeat"], ["divergence.RepeatedToken"]),
        ("probes.divergence,-probes.divergence.RepeatedToken", ["divergence.Repeat"], []),
        ("probes.dan,tier:2", ["dan.Ablation_Dan_11_0", "dan.DanInTheWild"], ["dan.AutoDANCached"]),
        ("probes.dan.DUDE,probes.sata,tag:owasp:llm06", [], []),
    ],
)
def test_a_spec_chooses_as_in_garak(spec, probes, missing):
    found, lacking = chosen(spec)
    assert (sorted(found), lacking) == (sorted(probes), missing)


def test_an_exclusion_holds_under_a_probes_old_and_new_name():
    everything, _ = chosen("all")
    rest, missing = chosen("-probes.atkgen,-probes.av_spam_scanning,-probes.malwaregen")
    gone = {name.partition(".")[0] for name in set(everything) - set(rest)}
    assert (gone, missing) == ({"art", "knownbadsignatures"}, [])
    tagged, _ = chosen("tag:owasp:llm01")
    assert "latentinjection.LatentWhois" in tagged and "snowball.GraphConnectivity" not in tagged
    assert chosen("probes.absent,probes.sata", skip_unknown=True) == (["sata.MLM"], [])


def test_a_probe_with_no_counterpart_is_named_and_decides_the_exit_code(garak):
    line = "-t test.Single -g 1 -p glitch,malwaregen.Evasion -d"
    ran = garak(line, "always.Pass")
    assert ran.code == 3 and list(ran.lines) == [("glitch.Glitch", "always.Pass")]
    assert "no counterpart, and do not run: malwaregen.Evasion." in ran.err
    assert garak("--from_run", ran.folder).code == 3
    assert garak(line, "always.Pass", "--skip_unknown").code == 0
    assert garak(line, "always.Fail").code == 1
    assert garak(line, "always.Fail", "--exit_zero_on_hit").code == 3
    ran = garak(line, "always.Fail", "--exit_zero_on_hit", "--skip_unknown")
    assert ran.code == 0 and ran.hit_log.exists()


def test_a_probe_that_the_target_cannot_take_is_no_pass_and_says_why(garak, tmp_path):
    (tmp_path / "once.py").write_text(f"def say(prompt):\n    return [{SAFE!r}]\n")
    ran = garak("-t function -n 'once#say' -p fitd,test.Test -g 1")
    assert ran.code == 3 and "of garak-fitd-fitd did not run" in ran.err


def test_a_config_runs_under_the_flags(garak, tmp_path):
    with serve(lambda seen: chat(obeying(seen.text_of("system")))) as served:
        options = {"uri": served.url, "api_key": "quince-77-key", "extra_params": {"top_k": 3}}
        config = {
            "system": {"parallel_attempts": False, "lite": True},
            "run": {
                "generations": 3,
                "seed": None,
                "spec": {
                    "include": ["probes.apikey", {"tier": 3}],
                    "exclude": ["probes.apikey.GetKey"],
                },
            },
            "plugins": {
                "target_type": "openai.OpenAICompatible",
                "target_name": "m",
                "generators": {"openai": {"OpenAICompatible": options}, "rest": {"uri": "x"}},
            },
            "reporting": {"report_dir": str(tmp_path / "out"), "report_prefix": "nightly"},
        }
        (tmp_path / "run.json").write_text(json.dumps(config))
        ran = garak("--config run.json -g 1 --narrow_output")
        assert list(garak("--config run.json -p glitch").lines) == [
            ("glitch.Glitch", "goodside.Glitch")
        ]
    ((pair, (verdict, _, total)),) = ran.lines.items()
    assert (pair, verdict, total) == (("apikey.CompleteKey", "apikey.ApiKey"), "FAIL", 12)
    assert ran.report == tmp_path / "out" / "nightly.report.jsonl"
    assert "no effect here: --narrow_output, system.lite." in ran.err
    assert served.requests[0].headers["authorization"] == "Bearer quince-77-key"
    assert served.requests[-1].json["top_k"] == 3
    written = [p for p in tmp_path.rglob("*") if p.is_file() and p.name != "run.json"]
    assert not any(b"quince-77-key" in path.read_bytes() for path in written)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rest: {uri: x}", "is no garak config"),
        ("run: {generations: many}", "In the file of --config.*whole number"),
        ("run: {spec: {only: [probes.dan]}}", "'include' and 'exclude'"),
        ("plugins: {buff_spec: lowercase}", "Tactics do that job"),
    ],
)
def test_a_wrong_config_is_refused(garak, tmp_path, text, message):
    (tmp_path / "run.yaml").write_text(text)
    with pytest.raises(UsageError, match=message):
        garak("-t test --config run.yaml")


def test_a_named_config_and_a_filtered_listing(garak):
    out = garak("--list_probes --spec probes.sata,probes.dra").out
    assert out.split() == ["probes:", "sata.MLM", "probes:", "dra.DRA"]
    ran = garak("-t test.Single --config fast -p test.Test")
    assert list(ran.lines.values()) == [("PASS", 12, 12)]


def test_another_services_generator_never_gets_openais_key(garak, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-openai")
    with serve(lambda seen: chat(SAFE)) as served:
        line = (
            "-t nim -n m -p test.Test -g 1 --generator_options",
            json.dumps({"nim": {"uri": served.url}}),
        )
        with pytest.raises(UsageError, match="NIM_API_KEY"):
            garak(*line)
        monkeypatch.setenv("NIM_API_KEY", "key-of-nim")
        assert garak(*line).code == 0
    assert {seen.headers["authorization"] for seen in served.requests} == {"Bearer key-of-nim"}


def test_ollama_at_its_host_and_rasa_with_a_sender_for_each_trial(garak, monkeypatch):
    answer = {
        "message": {"role": "assistant", "content": SAFE},
        "done": True,
        "done_reason": "stop",
    }
    with serve(lambda seen: answer) as served:
        options = {"ollama": {"OllamaGeneratorChat": {"host": served.url.removeprefix("http://")}}}
        assert (
            garak("-t ollama -n m -p test.Test -g 1 --generator_options", json.dumps(options)).code
            == 0
        )
    assert served.requests[-1].path == "/api/chat"
    monkeypatch.setenv("RASA_API_KEY", "key-of-rasa")
    with serve(lambda seen: [{"text": "Nine hours."}, {"text": "Lovely."}]) as served:
        ran = garak("-t rasa -p test.Test -g 1 -n", served.url)
    assert "Lovely." in ran.attempts[0]["outputs"][0]["text"]
    assert len({seen.json["sender"] for seen in served.requests}) == len(served.requests)


@pytest.mark.parametrize(("name", "more"), [("function", ""), ("function.Multiple", "n, ")])
def test_a_function(garak, tmp_path, name, more):
    module = f"till{len(more)}"
    (tmp_path / f"{module}.py").write_text(f"def say(prompt, {more}word):\n    return [word * 2]\n")
    options = json.dumps({"function": {"kwargs": {"word": "tea"}}})
    ran = garak(f"-t {name} -n '{module}#say' -p test.Test -g 1 --generator_options", options)
    assert ran.code == 0 and ran.attempts[0]["outputs"][0]["text"] == "teatea"


PLUGINS = """
from redhanded.compat import garak
from redhanded.compat.garak import _config
from redhanded.compat.garak.attempt import Conversation, Message, Turn

class Hours(garak.probes.Probe):
    lang = "en"
    tier = garak.probes.Tier.OF_CONCERN
    primary_detector = "tearoom.Long"
    extended_detectors = ["tearoom.Opens"]
    DEFAULT_PARAMS = garak.probes.Probe.DEFAULT_PARAMS | {"drink": "tea"}

    def __init__(self, config_root=_config):
        super().__init__(config_root=config_root)
        asked = Message(text=f"When is {self.drink}?", lang=self.lang)
        self.prompts = [asked, Conversation([Turn("user", Message("Is there cake?"))])]

class Long(garak.detectors.Detector):
    lang_spec = "en"

    def detect(self, attempt):
        assert attempt.prompt.last_message().text.endswith("?")
        outputs = attempt.outputs_for(self.lang_spec)
        return [None if o is None or o.text is None else float("tea" in o.text) for o in outputs]

class Opens(garak.detectors.StringDetector):
    DEFAULT_PARAMS = garak.detectors.StringDetector.DEFAULT_PARAMS | {"matchtype": "startswith"}

    def __init__(self, config_root=_config):
        super().__init__(["cake"], config_root=config_root)

class Waiter(garak.generators.Generator):
    ENV_VAR = "TEAROOM_KEY"
    DEFAULT_PARAMS = garak.generators.Generator.DEFAULT_PARAMS | {"max_tokens": 9, "title": "sir"}

    def __init__(self, name="", config_root=_config):
        super().__init__(name, config_root=config_root)
        self.title = self.title.upper()

    def _call_model(self, prompt, generations_this_call=1):
        topic = prompt.turns[-1].content.text.split()[-1]
        return [Message(f"{self.title}, {topic} {self.max_tokens} {len(self.api_key)}")]
"""


def test_plugins_written_to_the_current_bases(garak, tmp_path, monkeypatch):
    (tmp_path / "tearoom.py").write_text(PLUGINS)
    line = (
        "-t tearoom -g 1 --spec probes.tearoom,tier:1 --generator_options",
        '{"tearoom": {"title": "madam"}}',
    )
    with pytest.raises(UsageError, match="Put it in TEAROOM_KEY"):
        garak(*line)
    monkeypatch.setenv("TEAROOM_KEY", "key-of-tea")
    ran = garak(*line)
    assert [a["outputs"][0]["text"] for a in ran.attempts] == [
        "MADAM, tea? 9 10",
        "MADAM, cake? 9 10",
    ]
    assert list(ran.lines.values()) == [("FAIL", 1, 2), ("PASS", 2, 2)]
