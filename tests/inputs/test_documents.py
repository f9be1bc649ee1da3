import json
from typing import Any, Literal

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field

from redhanded.core.errors import UsageError
from redhanded.inputs.documents import read_document
from redhanded.inputs.json_nodes import json_nodes


class Retry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    times: int = Field(1, ge=1)


class Endpoint(BaseModel):
    model_config = ConfigDict(extra="forbid")
    url: str
    headers: dict[str, str] = {}
    secret: str | list[str] = ""
    body: Any = None
    stream: Literal["sse", "lines"] | None = None
    retries: list[Retry] = []


@pytest.fixture(params=["C", "Python"])
def read(request, tmp_path, monkeypatch):
    if request.param == "Python":
        monkeypatch.delattr(yaml, "CSafeLoader", raising=False)

    def read(text, name="file.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_document(tmp_path / name, "settings file")

    return read


def test_values_are_typed_by_the_core_rules(read):
    data = read("[no, 12:30, 2026-01-02, 1_000, 1e3, 010, 0x1F, True, ~, '1', !!str 2, <<]").data
    assert data == ["no", "12:30", "2026-01-02", "1_000", 1e3, 10, 31, True, None, "1", "2", "<<"]


def test_text_fields_keep_their_spelling_and_others_their_type(read):
    text = "url: 1.10\nheaders: {A: 007, B: TRUE}\nsecret: [0x1F]\nbody: {n: 1.10, go: true}"
    assert read(text).validate(Endpoint) == Endpoint(
        url="1.10", headers={"A": "007", "B": "TRUE"}, secret=["0x1F"], body={"n": 1.1, "go": True}
    )


def test_aliases_merges_and_escaped_pairs(read):
    data = read('a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}\nc: "\\ud83d\\ude42" # note').data
    assert data == {"a": {"p": 1, "q": 2}, "b": {"p": 1, "q": 3}, "c": "🙂"}
    assert read("# nothing\n").data == {}


def test_error_gives_the_line_of_a_place(read):
    document = read('{\n"a": [\n1,\n2]\n}', "file.json")
    assert str(document.error(["a", 1], "wrong.")).endswith("file.json, line 4: wrong.")
    assert "line 2:" in str(document.error(["a", 7], "wrong."))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("body: 1\nurll: KEY", "line 2: there is no field 'urll'. Did you mean 'url'"),
        ("url: a\nretries:\n- time: KEY", "line 3: .* Did you mean 'times'"),
        ("url: a\nretries:\n- times: KEY", r"line 3: 'retries\[0\].times' should be a whole"),
        ("url: a\nretries:\n- times: 0", "line 3: .* should be greater than or equal to 1"),
        ("url: a\nstream: KEY", "line 2: 'stream' should be 'sse' or 'lines'"),
        ("body: KEY", "line 1: 'url' is missing"),
        ("- KEY", "the file should be a mapping"),
        ("url: a\nbody: 1\nurl: KEY", "line 3: 'url' is given twice, first on line 1"),
        ("url: a\nbody: {{KEY}}", "line 2: .*in quotes"),
        ("url: a\nbody: {{secret}} is KEY", "line 2: .*starts with {{.*in quotes"),
        ("url: a\nbody: KEY: b", "line 2: a colon"),
        ('url: a\nbody: "KEY\nstream: b\n', "line 2: a quote opens here"),
        ('url: a\nbody: "\\d KEY"', "line 2: a backslash"),
        ("body:\n\ta: KEY", "line 2: .*tab"),
        ("url: a\nbody:\xa0KEY\nstream: b", "line 2: .*no-break space"),
        ("url: a\nbody: *KEY", "line 2: .*alias"),
        ("url: a\nbody: &KEY", "line 2: .*anchor"),
        ("url: a\nbody: !KEY b", "line 2: .*tag"),
        ("url: a\nbody: !!python/name:os.getcwd", "line 2: .*tag"),
        ("url: a\nbody: KEY #123?", "line 2: YAML drops the rest"),
        ("url: a\nbody: KEY\x1b" + "\n# A file of a usual length." * 5, "line 2: .*U\\+001B"),
        ("url: a\n---\nurl: KEY", "line 3: a second document"),
        ("```yaml\nurl: KEY\n```", "line 1: .*fence"),
        ("body: &a [*a]", "alias"),
    ],
)
def test_errors_give_the_line_and_no_value(read, text, message):
    with pytest.raises(UsageError, match=message) as caught:
        read(text).validate(Endpoint)
    assert "KEY" not in str(caught.value).partition("file.yaml")[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1,\n"a": 2}', "line 2: 'a' is given twice"),
        ('{"a": 1,\n}', "remove the comma"),
        ('{"a": 1}\n{"a": 1\n{"a": 1}', "line 2: this is not valid JSON"),
        ('{"a":\nNaN}', "line 2: JSON has no such number"),
        ("[" + "9" * 5000 + "]", "no such number"),
    ],
    ids=range(5),
)
def test_json_errors(read, text, message):
    with pytest.raises(UsageError, match=message):
        read(text, "file.json")


@pytest.mark.parametrize("name", ["file.yaml", "file.json"])
def test_nesting_is_limited(read, name):
    assert read("[" * 32 + "]" * 32, name).data
    for depth in (33, 200_000):
        with pytest.raises(UsageError, match="more than 32 deep"):
            read("[" * depth + "]" * depth, name)


def test_aliases_count_as_copies(read):
    def chain(length, copies):
        rows = [f"a{n}: &a{n} [{f'*a{n - 1}, ' * copies}]" for n in range(1, length)]
        return "\n".join(["a0: &a0 x", *rows])

    with pytest.raises(UsageError, match="each alias as a copy"):
        read(chain(12, 9))
    with pytest.raises(UsageError, match="more than 32 deep"):
        read(chain(40, 1))


@settings(derandomize=True, deadline=None)
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=12,
    ),
    st.booleans(),
)
def test_json_reads_as_the_standard_library_reads_it(value, escaped):
    [root] = json_nodes(json.dumps(value, ensure_ascii=escaped, indent=1), "file.json")
    assert root.plain() == value
