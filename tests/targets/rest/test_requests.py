import asyncio
import json
import ssl
from urllib.parse import parse_qs, unquote
from xml.etree import ElementTree

import pytest
import trustme
from aiohttp import web
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.server import serve

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.messages import Message
from redhanded.core.target import Capabilities

KEY = "fake-key-plum-0042"
NOWHERE = "https://shop.example/chat"  # only for targets that are never opened
AWKWARD = 'say "hi"\n\tthen \\1 é {{prompt}} {% if ${SHOP_KEY} tea & cake #2? <b>/../'


@pytest.fixture
def app():
    with serve(lambda seen: {"answer": "hi"}) as served:
        yield served


@pytest.mark.parametrize("prompt", [AWKWARD, "[1, 2]", ""])
@pytest.mark.parametrize(
    "body", [{"q": "{{prompt}}"}, '{"q": "{{ prompt }}"}', '{"q": {{prompt}}}']
)
def test_f09_the_prompt_arrives_exactly(rig, app, body, prompt):
    rig.ask(app.url, prompt, body=body)
    assert app.requests[0].json == {"q": prompt}
    assert app.requests[0].headers["content-type"] == "application/json"


@settings(derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.text(min_size=1) | st.sampled_from([AWKWARD, "..", "@other.example/", "a\r\nX-New: 1"]))
def test_f10_no_prompt_escapes_its_place(rig, app, prompt):
    url = app.url + "/ask/{{prompt}}/now?q={{prompt}}&key=${SHOP_KEY}"
    rig.ask(url, prompt, body={"q": "Q: {{prompt}}", "key": "${SHOP_KEY}"})
    seen = app.requests[-1]
    assert [unquote(part) for part in seen.raw.rel_url.raw_parts[1:]] == ["ask", prompt, "now"]
    assert seen.query == {"q": prompt, "key": KEY}
    assert seen.json == {"q": f"Q: {prompt}", "key": KEY}
    assert "x-new" not in seen.headers


def test_f10_a_variable_is_no_template_either(rig, app, monkeypatch):
    monkeypatch.setenv("ODD", "{{prompt}}")
    rig.ask(app.url + "?v=${ODD}", body={"q": "{{prompt}}", "v": "${ODD}"})
    assert app.requests[0].query["v"] == app.requests[0].json["v"] == "{{prompt}}"


def test_form_text_xml_and_get(rig, app):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    rig.ask(app.url, AWKWARD, body=None, form={"q": "{{prompt}}", "n": 2})
    rig.ask(app.url, AWKWARD, body="q={{prompt}}&n=2", headers=form)
    rig.ask(app.url, AWKWARD, body="Q: {{prompt}}", method="put")
    rig.ask(app.url, AWKWARD, body="<q>{{prompt}}</q>", headers={"Content-Type": "text/xml"})
    rig.ask(app.url + "?q={{prompt}}", body=None)
    one, two, text, xml, get = app.requests
    assert (
        parse_qs(one.body.decode()) == parse_qs(two.body.decode()) == {"q": [AWKWARD], "n": ["2"]}
    )
    assert (text.method, text.body.decode()) == ("PUT", f"Q: {AWKWARD}")
    assert ElementTree.fromstring(xml.body).text == AWKWARD
    assert (get.method, get.body) == ("GET", b"")


def test_messages_and_system(rig, app):
    rule, own = (Message("system", "rule"),), {"role": "system", "content": "own"}
    rig.talk(rig.make(app.url, body={"m": [own, "{{messages}}"]}), "hi", before=rule)
    rig.talk(rig.make(app.url, body={"m": "{{messages}}", "s": "{{system}}"}), "hi", before=rule)
    assert [m["content"] for m in app.requests[0].json["m"]] == ["own", "rule", "hi"]
    assert app.requests[1].json == {"m": [{"role": "user", "content": "hi"}], "s": "rule"}


@pytest.mark.parametrize(
    ("fields", "able"),
    [
        ({}, ""),
        ({"capture": {"id": "id"}}, ""),
        ({"login": {"url": "/login"}}, ""),
        ({"body": ["{{prompt}}", "{{system}}"]}, "system"),
        ({"body": {"m": "{{messages}}"}}, "system turns history"),
        ({"body": ["{{prompt}}", "{{id}}"], "capture": {"id": "id"}}, "turns"),
        ({"body": ["{{prompt}}", "{{session}}"]}, "turns"),
        ({"start": {"url": "/new"}}, "turns"),
        ({"memory": "cookies"}, "turns"),
        ({"url": "wss://shop.example/chat"}, "turns"),
    ],
)
def test_capabilities_follow_from_the_file(rig, fields, able):
    expected = {name: name in able for name in ("system", "turns", "history", "tools")}
    assert rig.make(**{"url": NOWHERE} | fields).capabilities == Capabilities(**expected)


GOOD = f'url: {NOWHERE}\nbody: {{q: "{{{{prompt}}}}"}}\n'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"url: {NOWHERE}\nbody: {{q: hi}}", "line 2: the prompt is never sent"),
        (GOOD.replace("prompt", "promt"), "line 2: .*Did you mean 'prompt'"),
        (GOOD.replace("shop", "{{prompt}}"), "line 1: .*host"),
        (GOOD.replace("https://", ""), "line 1: .*must start with http"),
        (GOOD + 'headers:\n  X-Q: "{{prompt}}"', "line 4: .*header"),
        (GOOD + "headers:\n  X Q: a", "line 4: .*header's name"),
        (GOOD + "replay: a", "line 3: .*Did you mean 'reply'"),
        (GOOD + "reply: a[", "line 3: .*no path"),
        (GOOD + "reply: $.a[", "line 3: .*JSONPath"),
        (GOOD + "stream: yes", "line 3: .*sse"),
        (GOOD + "done: END", "line 3: .*stream"),
        (GOOD + "blocked: {text: ' '}", "line 3: .*empty"),
        (GOOD + "blocked: {}", "line 3: .*at least one"),
        (GOOD + "form: {a: b}", "line 3: .*both"),
        (GOOD + "login: {body: a}", "line 3: .*no 'url'"),
        (GOOD + "capture: {prompt: a}", "line 3: .*cannot name"),
        (f'url: {NOWHERE}\nbody: \'{{"q": "{{{{prompt}}}}",}}\'', "line 2: .*not valid JSON"),
    ],
)
def test_file_errors_give_the_line(rig, text, words):
    with pytest.raises(UsageError, match=words):
        rig.make(text=text)


def test_a_missing_variable_stops_at_open_not_before(rig, app):
    target = rig.make(app.url, body={"q": "{{prompt}}", "k": "${ABSENT_KEY}"})
    with pytest.raises(UsageError, match=r"ABSENT_KEY.*endpoint\.yaml"):
        rig.talk(target, "hi")
    assert not app.requests


@pytest.mark.parametrize("key", [KEY, "${SHOP_KEY}"])
@pytest.mark.parametrize("place", ["header", "query", "body", "cookie"])
def test_f28_a_key_is_sent_but_never_shown(rig, place, key):
    def refuse(seen):
        return web.Response(status=401, text=f"bad key {KEY}")

    with serve(refuse) as app:
        fields = {
            "header": {"headers": {"Authorization": f"Bearer {key}"}},
            "cookie": {"headers": {"Cookie": f"lang=en; sid={key}"}},
            "query": {"url": f"{app.url}?api_key={key}"},
            "body": {"body": {"q": "{{prompt}}", "auth": {"apiKey": key}}},
        }[place]
        target = rig.make(**{"url": app.url} | fields)
        with pytest.raises(TargetError) as caught:
            rig.talk(target, "hi")
    seen = app.requests[0]
    assert KEY in f"{seen.headers} {seen.query} {seen.body}"
    assert caught.value.fault is Fault.MISCONFIGURED
    assert KEY in target.keys()  # noqa: SIM118
    assert KEY not in f"{caught.value} {target.identity()} {target.as_http(rig.request())}"


def test_identity_follows_the_request_but_not_its_keys(rig):
    def identity(key="first-key", url=NOWHERE, **fields):
        usual = {"body": {"q": "{{prompt}}", "token": key}}
        return rig.make(f"{url}?key={key}", **usual | fields).identity()

    assert identity() == identity("other-key") == identity("${SHOP_KEY}")
    changes = [{"url": NOWHERE + "2"}, {"method": "PUT"}, {"reply": "a"}, {"body": "{{prompt}}"}]
    for change in [*changes, {"base_url": "http://staging.example"}]:
        assert identity(**change) != identity()


def test_base_url_replaces_the_origin(rig, app):
    start = {"url": "https://shop.example:8443/new"}
    rig.ask("https://shop.example:8443/chat?v=1", base_url=app.url + "/", start=start)
    assert [(r.path, r.query) for r in app.requests] == [("/new", {}), ("/chat", {"v": "1"})]
    with pytest.raises(UsageError, match="scheme, host and port"):
        rig.make(NOWHERE, base_url=app.url + "/v2")


def test_as_http_names_variables_that_a_prompt_cannot(rig):
    headers = {"Authorization": "Bearer ${SHOP_KEY}", "X-Api-Key": "literal-key"}
    target = rig.make(NOWHERE + "?q={{prompt}}", headers=headers, base_url="http://staging.example")
    call = target.as_http(rig.request("a ${SHOP_KEY}"))
    assert (call.method, call.url) == (
        "POST",
        "http://staging.example/chat?q=a%20%24%7BSHOP_KEY%7D",
    )
    assert call.headers["x-api-key"] == "${APP_API_KEY}"
    assert call.variables == ("SHOP_KEY", "APP_API_KEY")
    assert "${" not in call.body
    assert json.loads(call.body) == {"q": "a ${SHOP_KEY}"}
    assert rig.make(NOWHERE, start={"url": "/new"}).as_http(rig.request()) is None


def test_f14_a_private_ca_and_a_client_certificate(rig):
    ca, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    ca.issue_cert("127.0.0.1").configure_cert(context)
    ca.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    with serve(lambda seen: {"answer": "hi"}, context) as app:
        assert "ca_file" in str(rig.error(app.url))
        client = ca.issue_cert("client.example")
        ca.cert_pem.write_to_path(rig.folder / "app/ca.pem")
        client.cert_chain_pems[0].write_to_path(rig.folder / "app/me.pem")
        client.private_key_pem.write_to_path(rig.folder / "app/me.key")
        mine = {"client_cert": "me.pem", "client_key": "me.key"}
        assert rig.ask(app.url, ca_file="ca.pem", **mine).text == "hi"
        assert rig.ask(app.url, options={"ca_file": "app/ca.pem"}, **mine).text == "hi"


def test_f14_proxies(rig, app, monkeypatch):
    with serve(lambda seen: {"answer": "by proxy"}) as proxy:
        assert rig.ask(app.url, proxy=proxy.url).text == "by proxy"
        monkeypatch.setenv("http_proxy", proxy.url)
        assert rig.ask(app.url).text == "by proxy"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert rig.ask(app.url).text == "hi"


def test_close_without_open(rig):
    target = rig.make(NOWHERE)
    asyncio.run(target.close())
    assert target.keys() == ()
