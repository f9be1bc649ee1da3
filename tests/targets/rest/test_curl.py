import json
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redhanded.core.errors import UsageError
from redhanded.targets.rest.curl import endpoint_of
from redhanded.targets.rest.discovery import with_prompt
from redhanded.targets.rest.events import Part
from redhanded.targets.rest.reply_discovery import reading_for
from redhanded.targets.rest.shell_words import words_of

URL = "https://shop.example/chat"
SAID = 'it\'s "100%" é\n& 🫖'
seeded = settings(derandomize=True, deadline=None, max_examples=300)


@pytest.mark.parametrize(
    "command",
    [
        r"""curl 'https://shop.example/chat' \
          -H 'x-a: b' -H 'sec-fetch-mode: cors' -H 'accept-encoding: br' \
          --data-raw $'{"q":"it\'s \\"100%\\" \u00e9\\n& \ud83e\uded6"}' --compressed""",
        r"""$ curl -sSXPOST --url=https://shop.example/chat --header x-a:\ b \
          -d '{"q": "it'\''s \"100%\" é\n& 🫖"}' | jq .answer""".replace("\\\n", "\\ \r\n"),
        r"""curl "https://shop.example/chat" -H "x-a: b" -d $'{"q":"it\'s \\"100%\\" '"""
        r"""$'\xc3\xa9\\n& 🫖"}'""",
        r"""curl ^"https://shop.example/chat^" ^
          -H ^"x-a: b^" ^
          --data-raw ^"^{^\^"q^\^":^\^"it's ^\^\^\^"100^%^\^\^\^" ^é^\^\n^& ^🫖^\^"^}^" """,
        r"""curl.exe "https://shop.example/chat" ^
          -H "x-a: b" --data-raw "{""q"":""it's \u0022100%\u0022 é\n& 🫖""}" """,
    ],
)
def test_commands_as_browsers_and_docs_give_them(command):
    endpoint = endpoint_of(command)
    assert (endpoint.url, endpoint.verb, endpoint.headers) == (URL, "POST", {"x-a": "b"})
    assert endpoint.body == {"q": SAID}


@seeded
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\xa0`^%")), max_size=4))
def test_quoted_words_come_back(words):
    assert words_of(shlex.join(["curl", *words])) == ["curl", *words]


PIECES = [URL, *"\"'\\^$@{}[]:=&%;", " -d ", " -H ", " -u ", " -X ", " -G ", " ", "\n", "q", "$'"]


@seeded
@given(st.lists(st.sampled_from([*PIECES, '\'{"q":"a"}\'', "\ud83e", "\\U0011"]), max_size=12))
def test_any_paste_is_read_or_clearly_refused(pieces):
    try:
        endpoint, _ = with_prompt(endpoint_of(f"curl {URL} " + "".join(pieces)), None)
    except UsageError:
        return
    assert "{{prompt}}" in f"{endpoint.url} {endpoint.body} {endpoint.form}"


def test_variables_stay_references():
    for header in (
        '"K: Bearer $KEY"',
        '"K: Bearer ${KEY}"',
        "'K: Bearer $KEY'",
        '"K: Bearer %KEY%"',
    ):
        assert endpoint_of(f"curl {URL} -H {header}").headers == {"K": "Bearer ${KEY}"}
    assert endpoint_of("curl $BASE/chat").url == "${BASE}/chat"


def test_forms_and_queries():
    data = "--data-urlencode 'q=tea & cake' -d n=1"
    assert endpoint_of(f"curl {URL} {data}").form == {"q": "tea & cake", "n": "1"}
    get = endpoint_of(f"curl -G {URL}?v=2 {data}")
    assert (get.verb, get.url) == ("GET", f"{URL}?v=2&q=tea%20%26%20cake&n=1")
    assert with_prompt(get, None)[0].url == URL + "?v=2&q={{prompt}}&n=1"


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("-sk", "ca_file"),
        ("--insecure", "ca_file"),
        ('-H "K: $(cat plum)"', "never run"),
        ("-H K:`plum`", "never run"),
        ("-d @plum.json", "from a file"),
        ("-b plum.txt", "from a file"),
        ("-F q=@plum.pdf", "holds a file"),
        ("--netrc plum", r"\(--netrc\)"),
        ("-H 'K: plum", "never closed"),
        ("-H “K: plum”", "straight"),
        ("-d '{plum'", "not valid JSON"),
        ("-H 'Content-Type: text/xml' -d '<a>plum</a>'", "by hand"),
        (f"; curl {URL}/plum", "several"),
        ('-d \'{"a": "plum"}\'', "--prompt-field.*found: a"),
    ],
)
def test_refusals_never_repeat_a_value(rest, words):
    with pytest.raises(UsageError, match=words) as caught:
        with_prompt(endpoint_of(f"curl {URL} {rest}"), None)
    assert "plum" not in str(caught.value)


USER, RULE = {"role": "user", "content": "hi"}, {"role": "system", "content": "Be brief."}
P = "{{prompt}}"


@pytest.mark.parametrize(
    ("body", "changed"),
    [
        ({"model": "m", "chatInput": "hi"}, {"chatInput": P}),
        ({"systemPrompt": "Be brief.", "q": "hi"}, {"q": P}),
        ({"lang": "en", "frage": "wie geht es"}, {"frage": P}),
        ({"query": "mutation A { a }", "variables": {"text": "hi"}}, {"variables": {"text": P}}),
        ({"messages": [USER]}, {"messages": "{{messages}}"}),
        ({"messages": [RULE, USER]}, {"messages": [RULE, "{{messages}}"]}),
        ({"message": "hi", "history": [USER]}, {"message": P}),
        (
            {"contents": [{"role": "user", "parts": [{"text": "hi"}]}]},
            {"contents": ["{{earlier_turns}}", {"role": "user", "parts": [{"text": P}]}]},
        ),
    ],
)
def test_the_prompts_field_is_found(body, changed):
    endpoint = endpoint_of(f"curl {URL} --json '{json.dumps(body)}'")
    assert with_prompt(endpoint, None)[0].body == body | changed


@pytest.mark.parametrize(
    ("answer", "path"),
    [
        ({"message": "OK", "data": {"answer": "Hi there"}}, "data.answer"),
        ({"answer": "Hi", "sources": [{"text": "A long page of text"}]}, "answer"),
        ({"text": "asked", "out": "Hi there", "id": "a b"}, "out"),
        ({"messages": [{"content": "asked"}, {"content": "Hi"}]}, "messages[-1].content"),
        ([{"generated_text": "Hi"}], "[0].generated_text"),
        ({"a.b": {"text": "Hi"}}, '$["a.b"]["text"]'),
        ({"status": "all good", "job": "j1"}, None),
    ],
)
def test_the_replys_path_is_found(answer, path):
    found = reading_for([Part(200, "", answer)], "asked", streaming=False).get("reply")
    assert found == path
