import pytest

from redhanded import UsageError
from redhanded.api.config import settings_from


def config(tmp_path, text):
    path = tmp_path / "redhanded.yaml"
    path.write_bytes(text.encode())
    return path


def test_f41_a_config_with_a_bom_and_crlf_loads(tmp_path):
    path = config(tmp_path, "\ufefftarget: openai:m\r\nlimit: 3\r\nfail_on: HIGH\r\n")
    settings = settings_from({}, path)
    assert (settings.target, settings.limit, settings.fail_on) == ("openai:m", 3, "high")


def test_arguments_win_secrets_add_up_and_paths_start_at_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("APP_SECRET", "from-the-env")
    (tmp_path / "prompt.txt").write_text("Be brief.\n")
    path = config(
        tmp_path,
        "target: rest:shop.yaml\nlimit: 3\nsecrets: ['${APP_SECRET}', 007007]\n"
        "suites: [leakage, mine.csv]\nsystem_prompt_file: prompt.txt\n",
    )
    settings = settings_from({"limit": 9, "secrets": "from-a-flag"}, path)
    assert (settings.limit, settings.system_prompt) == (9, "Be brief.")
    assert settings.secrets == ("from-the-env", "007007", "from-a-flag")
    assert settings.suites == ("leakage", str(tmp_path / "mine.csv"))
    assert settings.folder == str(tmp_path)
    assert "from-the-env" not in repr(settings)


def test_another_kind_of_target_does_not_inherit_the_url(tmp_path):
    path = config(tmp_path, "target: openai:m\nbase_url: http://127.0.0.1:1\noptions: {tools: no}")
    assert settings_from({"target": "openai:other"}, path).base_url == "http://127.0.0.1:1"
    other = settings_from({"target": "anthropic:m"}, path)
    assert (other.base_url, other.options) == (None, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("limt: 3", r"line 2: there is no field 'limt'. Did you mean 'limit'"),
        ("max_rate: 5", r"line 2: 'max_rate' should be less than or equal to 1"),
        ("secrets: ['${NOT_SET_ANYWHERE}']", r"line 2: .*NOT_SET_ANYWHERE is empty or not set"),
        ("secrets: [ab]", r"line 2: a secret needs at least 4"),
        ("system_prompt: prompt.txt", r"line 2: .*write system_prompt_file"),
        ("waivers:\n- finding: a\n  reason: b", r"line 3: 'waivers\[0\].until' is missing"),
        ("max_cost: 1", r"--max-cost needs the price of openai:m"),
    ],
)
def test_a_wrong_config_names_the_cause(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        settings_from({}, config(tmp_path, f"target: openai:m\n{text}\n"))


def test_an_unknown_argument_gets_a_suggestion():
    with pytest.raises(UsageError, match="Did you mean 'suites'"):
        settings_from({"target": "openai:m", "suite": "leakage"}, None)
