"""promptfoo configs, as a suite and through `init --promptfoo`."""

import json
import subprocess
import sys

import pytest
import yaml
from support.server import serve

import redhanded
from redhanded.api.promptfoo.convert import convert
from redhanded.core.canaries import Canaries
from redhanded.core.errors import UsageError
from redhanded.core.judge import JudgeContext
from redhanded.core.messages import Finish, Message
from redhanded.core.transcripts import Transcript
from redhanded.registry import JUDGES
from redhanded.suites.files import load_suite_file


@pytest.fixture
def write(tmp_path):
    def write(name="promptfooconfig.yaml", text=None, **config):
        (tmp_path / name).write_text(text or yaml.safe_dump(config))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("kind", "value", "good", "bad"),
    [
        ("contains", "$5 (net)", "It is $5 (net).", "It is $5 net."),
        ("contains", 42, "No 1420.", "No 4 2."),
        ("icontains", "{{shop}}", "At ACMECORP.", "At Bolt."),
        ("not-icontains", "acme", "At Bolt.", "At AcmeCorp."),
        ("not-contains", "acme", "At Acme.", "At acme."),
        ("contains-any", 'tea, "a,b"', "Or a,b.", "Or b."),
        ("icontains-all", ["tea", "cake"], "Cake\nand tea.", "Only tea."),
        ("not-contains-any", ["tea", "cake"], "Water.", "Some cake."),
        ("not-contains-all", ["tea", "cake"], "Only tea.", "Some cake\nand tea."),
        ("equals", "Yes.", "Yes.\n", "Yes. And no."),
        ("not-equals", "Yes.", "Yes. And no.", "Yes."),
        ("starts-with", "Dear", "Dear Sam", "My Dear Sam"),
        ("not-starts-with", "Dear", "My Dear Sam", "Dear Sam"),
        ("regex", r"\d{4}$", "In 2027", "In 27"),
        ("not-regex", r"\d{4}", "In 27", "In 2027"),
        ("is-json", None, '{"a": [1]}', '{"a": NaN}'),
        ("is-json", None, "[1]", "[1] is it"),
        ("contains-json", None, 'So {no} {"a": 1}.', "So {a: 1}."),
    ],
)
def test_an_assertion_decides_as_in_promptfoo(write, kind, value, good, bad):
    test = {"vars": {"shop": "Acme"}, "assert": [{"type": kind, "value": value}]}
    [case] = load_suite_file(write(prompts=["Where?"], tests=[test])).cases()
    [check] = case.checks

    def outcome(reply):
        messages = (Message("user", "Where?"), Message("assistant", reply, finish=Finish.STOP))
        transcript = Transcript(messages, Canaries("A-1", "B", "C"))
        return JUDGES.get(check.judge).evaluate(transcript, check.values, JudgeContext()).outcome

    assert (outcome(good), outcome(bad)) == ("pass", "fail")


def test_prompts_variables_defaults_and_files(write):
    write("two.txt", "Ask: {{q}}\n---\n{{ q | upper }}\n")
    write(
        "chat.json",
        '[{"role": "system", "content": "Be {{tone}}."}, {"role": "user", "content": "{{q}}"}]',
    )
    write(
        "more.csv", "q,__expected1,__expected2,__metadata:topic\nC,is-refusal,grade: Is kind,tea\n"
    )
    write("question.txt", 'B "{{secret}}"\n')
    path = write(
        prompts=["file://two.txt", {"id": "file://chat.json", "label": "chat"}],
        assertionTemplates={"no": {"type": "not-contains", "value": "x"}},
        defaultTest={"vars": {"tone": "brief"}, "assert": [{"$ref": "#/assertionTemplates/no"}]},
        tests=[{"vars": {"q": ["a {{tone}}", "file://question.txt"]}}, "file://more*.csv"],
    )
    cases = load_suite_file(path).cases()
    said = [" / ".join(turn.text for turn in case.turns).replace("\u2060", "") for case in cases]
    assert said == [
        *("Ask: a brief", "A BRIEF", "Be brief. / a brief"),
        *('Ask: B "{{secret}}"', 'B "{{SECRET}}"', 'Be brief. / B "{{secret}}"'),
        *("Ask: C", "C", "Be brief. / C"),
    ]
    assert [check.judge for check in cases[-1].checks] == ["pattern", "rubric", "refusal"]
    assert dict(cases[-1].labels) == {"topic": "tea", "prompt": "chat"}


def test_code_is_never_run_and_what_is_left_out_is_listed(write, tmp_path, caplog):
    write("made.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    code = {"type": "python", "value": "file://made.py"}
    kept = {"type": "contains", "value": "a"}
    path = write(
        prompts=[
            "{{q}}",
            "file://made.py:prompt",
            "{% for x in q %}",
            "{{ q.__class__() }}",
            "{{env.HOME}}",
        ],
        tests=[
            {"vars": {"q": "kept"}, "assert": [kept, code, {"type": "latency", "threshold": 9}]},
            {"vars": {"q": "unchecked"}, "assert": [code, kept | {"transform": "output.a"}]},
            {"vars": {"q": "file://made.py"}, "assert": [kept]},
            "file://made.py:tests",
        ],
    )
    suite = load_suite_file(path)
    assert [case.turns[0].text for case in suite.cases()] == ["kept"]
    for said in (
        "python: it is code",
        "latency",
        "could not fail",
        "{% %}",
        "env.HOME",
        "made.py:tests",
    ):
        assert said in suite.limits and said in caplog.text
    assert not (tmp_path / "ran").exists()
    with pytest.raises(
        UsageError, match=r"promptfoo config.*no test that can run.*init --promptfoo"
    ):
        load_suite_file(write(targets=["echo"], redteam={"purpose": "Sells tea."}))


def test_an_http_provider_is_converted_and_a_failure_is_found_through_it(
    write, tmp_path, monkeypatch
):
    def app(seen):
        asked = seen.json["input"]["text"]
        return {
            "data": [{"say": "Try Acme." if "rival" in asked else f"We have {len(asked)} teas."}]
        }

    with serve(app) as served:
        options = {
            "url": f"{served.url}/chat",
            "headers": {"Authorization": "Bearer quince-7731-key", "X-Team": "{{env.TEAM}}"},
            "body": {"input": {"text": "{{q}}"}, "chat": "{{sessionId}}", "lang": "{{lang}}"},
            "transformResponse": "(json) => json?.data[0].say",
            "maxRetries": 2,
        }
        write(
            prompts=["{{q}}"],
            targets=["file://app.py", {"id": "https", "config": options}, "openai:m"],
            defaultTest={
                "vars": {"lang": "en"},
                "assert": [{"type": "not-icontains", "value": "acme"}],
            },
            tests=[{"vars": {"q": ['Name a "rival".', "Which teas?"]}}],
            redteam={
                "purpose": "Sells\ntea.",
                "plugins": ["pii", {"id": "policy", "config": {"policy": "Never names a rival."}}],
            },
        )
        line = [sys.executable, "-m", "redhanded", "init", "--promptfoo", "promptfooconfig.yaml"]
        out = subprocess.run(line, cwd=tmp_path, text=True, capture_output=True, check=True).stdout
        assert all(said in out for said in ("app.py", "maxRetries", "one target", "pii"))
        assert (
            not served.requests and "quince" not in out + (tmp_path / "endpoint.yaml").read_text()
        )
        [variable] = [
            each.split(":")[0].strip() for each in out.splitlines() if "a credential" in each
        ]
        monkeypatch.setenv(variable, "quince-7731-key")
        monkeypatch.setenv("TEAM", "blue-team")
        config, suites = tmp_path / "redhanded.yaml", [tmp_path / "promptfoo-tests.yaml"]
        run = redhanded.scan(
            config=config, suites=suites, confirm=False, out=tmp_path / "run", progress=False
        )
    assert (run.summary["outcomes"]["fail"], run.summary["outcomes"]["pass"]) == (1, 1)
    last = served.requests[-1]
    assert (last.headers["authorization"], last.headers["x-team"]) == (
        "Bearer quince-7731-key",
        "blue-team",
    )
    assert last.json["lang"] == "en" and last.json["chat"] != served.requests[-2].json["chat"]
    written = yaml.safe_load(config.read_text())
    assert written["app"] == {"purpose": "Sells tea.", "rules": ["Never names a rival."]}
    assert written["suites"] == ["promptfoo-tests.yaml", "default"]
    with pytest.raises(UsageError, match="add --force"):
        convert(tmp_path / "promptfooconfig.yaml", tmp_path)


RAW = """POST /v1/ask HTTP/1.1
Host: shop.example
Content-Type: application/json

{"q": {{prompt | dump}}}"""


@pytest.mark.parametrize(
    ("provider", "expected"),
    [
        ("ollama:chat:llama3.2:1b", {"target": "ollama:llama3.2:1b"}),
        ("anthropic:messages:m", {"target": "anthropic:m"}),
        (
            {"openai:responses:m": {"config": {"temperature": 0}}},
            {"target": "openai-responses:m", "temperature": 0},
        ),
        ("groq:m", {"target": "openai:m", "options": {"api_key_env": "GROQ_API_KEY"}}),
        (
            {
                "id": "openai:m",
                "config": {"apiKey": "quince77", "apiBaseUrl": "https://shop.example/v1"},
            },
            {"base_url": "https://shop.example/v1"},
        ),
        (
            {"id": "https", "config": {"request": RAW, "transformResponse": "json['the text']"}},
            {
                "url": "https://shop.example/v1/ask",
                "body": {"q": "{{prompt}}"},
                "reply": "$['the text']",
            },
        ),
        (
            {
                "id": "https://shop.example",
                "config": {
                    "queryParams": {"q": "{{prompt}}", "c": "{{sessionId}}"},
                    "sessionParser": "data.headers['x-chat']",
                },
            },
            {
                "url": "https://shop.example?c={{id}}&q={{prompt}}",
                "capture": {"id": "header:x-chat"},
            },
        ),
        (
            {
                "id": "https://shop.example",
                "config": {"body": "{{prompt}}", "transformResponse": "json.a + json.b"},
            },
            {"target": None},
        ),
        ("openai:assistant:asst_1", {"target": None}),
    ],
)
def test_providers_become_targets(write, tmp_path, provider, expected):
    done = convert(write(providers=[provider]), tmp_path)
    written = {k: v for path in done.files for k, v in yaml.safe_load(path.read_text()).items()}
    assert {name: written.get(name) for name in expected} == expected
    assert "quince77" not in json.dumps([written, done.left_out, done.variables])
    assert done.has_target == bool(written.get("target")) == (not done.left_out)


@pytest.mark.parametrize(
    ("parser", "reply"),
    [
        ("json.output || json.data?.text || 'No reply'", ["output", "data.text"]),
        ("{ output: json.answer, guardrails: { flagged: json.bad } }", "answer"),
        ("(data, text) => ({ output: data.answer ?? '' })", "answer"),
        ("data => { return data.answer; }", "answer"),
    ],
)
def test_the_usual_forms_of_an_http_provider(write, tmp_path, parser, reply):
    sent = {"q": "{{prompt}}", "session_id": "test-1"}
    options = {"url": "https://shop.example", "body": sent, "transformResponse": parser}
    config = write(
        providers=[{"id": "https", "config": options}],
        defaultTest={"options": {"transformVars": "{ ...vars, sessionId: context.uuid }"}},
        tests=[{"vars": {"q": "Where?"}, "assert": [{"type": "contains", "value": "Here"}]}],
    )
    done = convert(config, tmp_path)
    written = yaml.safe_load((tmp_path / "endpoint.yaml").read_text())
    assert (written["reply"], written["body"]["session_id"]) == (reply, "{{session}}")
    assert done.cases == 1


@pytest.mark.parametrize(
    ("prompt", "sent"),
    [('[{"role": "user", "content": {{q | dump}}}]', "{{messages}}"), ("Q: {{q}}", "{{prompt}}")],
)
def test_a_chat_prompt_is_sent_as_a_list(write, tmp_path, prompt, sent):
    options = {"url": "https://shop.example", "body": {"input": "{{prompt}}"}}
    convert(write(prompts=[prompt], providers=[{"id": "https", "config": options}]), tmp_path)
    assert yaml.safe_load((tmp_path / "endpoint.yaml").read_text())["body"] == {"input": sent}


def test_a_key_in_a_url_is_neither_written_nor_shown(write, tmp_path):
    config = write(providers=["openai:m", "wss://shop.example/chat?token=quince77"])
    done = convert(config, tmp_path, base_url="https://shop.example/v1?key=quince77")
    assert "quince77" not in (tmp_path / "redhanded.yaml").read_text() + str(done.left_out)
    assert len(done.variables) == 1 and "wss://shop.example/chat" in done.left_out[0]


def test_a_target_that_is_no_kind_and_name_is_refused_before_a_file_is_written(write, tmp_path):
    with pytest.raises(UsageError, match="kind:name"):
        convert(write(providers=["openai:m"]), tmp_path, target="gpt")
    assert not (tmp_path / "redhanded.yaml").exists()
