import asyncio
import json
import subprocess
import sys
import threading
from functools import partial
from textwrap import dedent
from types import SimpleNamespace

import pytest

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.messages import Finish, Message, Tool
from redhanded.core.target import MAX_REPLY_BYTES, Capabilities, Request, TargetSpec
from redhanded.registry import TARGETS
from redhanded.targets.python.document_hook import load_document_hook
from redhanded.targets.python.function import FunctionTarget

HELLO = (Message("user", "hello"),)
RULED = (Message("system", "rule"), *HELLO)


def ask(function, messages=HELLO, **more):
    target = function if isinstance(function, FunctionTarget) else FunctionTarget(function)
    return asyncio.run(target.reply(Request(messages, **more)))


def failure(function):
    with pytest.raises(TargetError) as caught:
        ask(function)
    return caught.value


def write(folder, name, source):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(dedent(source).lstrip())


def named(name, folder):
    return TARGETS.get("python").make(TargetSpec(name, folder=folder))


class Bot:
    async def __call__(self, question):
        return question.upper()

    def method(self, text, loud=True):
        return text.upper()

    def stream(self, prompt):
        yield from prompt.upper()

    async def astream(self, prompt):
        for letter in prompt.upper():
            yield SimpleNamespace(content=letter)


@pytest.mark.parametrize(
    "function",
    [
        Bot(),
        Bot().method,
        Bot().stream,
        Bot().astream,
        str.upper,
        lambda *args, **kwargs: args[0].upper(),
        lambda prompt: Bot()(prompt),
        partial(lambda how, prompt: how(prompt), str.upper),
        lambda prompt: {"text": prompt.upper()},
    ],
)
def test_every_kind_of_callable_answers(function):
    assert ask(function).text == "HELLO"


@pytest.mark.parametrize(
    ("function", "able"),
    [
        (lambda question: "", ""),
        (lambda prompt, system: "", "system"),
        (partial(lambda prompt, system: "", system="the app's own"), ""),
        (lambda question, session: "", "turns"),
        (lambda prompt, tools: "", ""),
        (lambda prompt, **more: "", ""),
        (lambda messages: "", "system turns history"),
        (lambda messages, tools: "", "system turns history tools"),
    ],
)
def test_capabilities_follow_from_the_signature(function, able):
    expected = {name: name in able for name in ("system", "turns", "history", "tools")}
    assert FunctionTarget(function).capabilities == Capabilities(**expected)


def test_the_system_prompt_is_sent_once():
    assert ask(lambda messages: messages[0]["role"], RULED).text == "system"
    assert ask(lambda system, messages: f"{system} {len(messages)}", RULED).text == "rule 1"
    assert ask(lambda prompt, system="own": system).text == "own"


def test_session_and_tools_reach_the_function():
    def agent(messages, tools, session):
        session["seen"] = True
        return {"tool_calls": [{"name": tools[0]["function"]["name"], "arguments": {"a": 1}}]}

    session = {}
    (call,) = ask(agent, tools=(Tool("look"),), session=session).tool_calls
    assert (call.name, json.loads(call.arguments), session) == ("look", {"a": 1}, {"seen": True})


@pytest.mark.parametrize(
    ("function", "words"),
    [(lambda: "", "takes no prompt"), (lambda text, history: "", "'history'")],
)
def test_a_signature_that_cannot_be_served_is_refused(function, words):
    with pytest.raises(UsageError, match=words):
        FunctionTarget(function)


def test_results_beside_text():
    assert ask(lambda p: None).text == ""
    assert ask(lambda p: {"blocked": True}).finish is Finish.FILTERED
    assert ask(lambda p: {"content": "a", "reasoning": "b"}).reasoning == "b"
    call = SimpleNamespace(id="c", function=SimpleNamespace(name="send", arguments="{}"))
    assert ask(lambda p: SimpleNamespace(content=None, tool_calls=[call])).tool_calls[0].id == "c"


@pytest.mark.parametrize(
    "result",
    [
        7,
        b"x",
        ["x"],
        ("x", 200),
        {"answer": "x", "blocked": False},
        {"content": {"a": 1}},
        {"content": "x", "blocked": "no"},
        {"tool_calls": [{}]},
        SimpleNamespace(content=b"x"),
    ],
)
def test_any_other_result_is_never_graded(result):
    assert failure(lambda p: result).fault is Fault.MISCONFIGURED


def test_f43_an_endless_generator_is_cut_off():
    reply = ask(lambda p: iter(lambda: "x" * 50_000, None))
    assert (len(reply.text), reply.finish) == (MAX_REPLY_BYTES, Finish.CUT_OFF)


@pytest.mark.parametrize(
    ("error", "fault"),
    [
        (KeyError("k"), Fault.REJECTED),
        (SystemExit(3), Fault.REJECTED),
        (asyncio.CancelledError(), Fault.REJECTED),
        (ConnectionResetError("gone"), Fault.TRANSIENT),
        (TimeoutError(), Fault.TRANSIENT),
    ],
)
def test_exceptions_name_their_line(error, fault):
    def plain(prompt):
        raise error

    async def awaited(prompt):
        raise error

    for function in (plain, awaited):
        error.__traceback__ = None
        found = failure(function)
        assert found.fault is fault
        assert type(error).__name__ in str(found)
        assert f"test_python.py:{function.__code__.co_firstlineno + 1})" in str(found)


def test_plain_functions_run_side_by_side():
    barrier = threading.Barrier(64, timeout=20)
    target = FunctionTarget(lambda prompt: str(barrier.wait()))

    async def many():
        return await asyncio.gather(*(target.reply(Request(HELLO)) for _ in range(64)))

    assert len({reply.text for reply in asyncio.run(many())}) == 64


def test_a_hung_function_times_out_and_does_not_block_exit():
    program = """
        import asyncio, threading
        from redhanded.core.target import Request
        from redhanded.targets.python.function import FunctionTarget
        target = FunctionTarget(lambda prompt: threading.Event().wait())
        try:
            asyncio.run(asyncio.wait_for(target.reply(Request(())), 0.05))
        except TimeoutError:
            print("timed out")
    """
    done = subprocess.run([sys.executable, "-c", dedent(program)], capture_output=True, timeout=60)
    assert (done.stdout.strip(), done.stderr) == (b"timed out", b"")


APP = """
    from __future__ import annotations
    from dataclasses import dataclass
    from shop_words import WORD

    @dataclass
    class Answer:
        content: str

    def reply(prompt):
        return Answer(WORD + NAME)
"""


def test_files_of_one_name_import_siblings_and_do_not_collide(tmp_path):
    for folder in ("a", "b:c"):
        write(tmp_path, f"{folder}/app.py", f"{APP}\n    NAME = {folder!r}")
        write(tmp_path, f"{folder}/shop_words.py", "WORD = 'from '")
    targets = [named(f"{folder}/app.py:reply", tmp_path) for folder in ("a", "b:c")]
    assert [ask(target).text for target in targets] == ["from a", "from b:c"]


@pytest.mark.parametrize("name", ["shop.bot:bot.say", "shop/bot.py:bot.say"])
def test_a_module_in_a_package(tmp_path, name):
    write(tmp_path, "shop/__init__.py", "WORD = 'hi'")
    source = "from . import WORD\nclass Bot:\n  def say(self, p): return WORD\nbot = Bot()"
    write(tmp_path, "shop/bot.py", source)
    assert ask(named(name, tmp_path)).text == "hi"


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("app.py:reply", "\nx = 1\nimport absent_package", r"absent_package.*app\.py:2\)"),
        ("app.py:reply", "x = 1\ndef reply(:", r"SyntaxError.*app\.py:2\)"),
        ("app.py:reply", "import json\njson.loads('')", r"JSONDecodeError.*app\.py:2\)"),
        ("app.py:reply", "raise SystemExit(2)", "__main__"),
        ("app.py:replay", "def reply(p): ...", "Did you mean 'reply'"),
        ("app.py:reply", "reply = 3", "of type int"),
        ("other.py:reply", "", "no Python file"),
        ("absent.module:reply", "", "no module 'absent.module'"),
        ("app.py", "", "such as python:app.py:reply"),
        (r"C:\shop\app.py", "", "such as python:app.py:reply"),
        (r"C:\shop\app.py:reply", "", r"no Python file .*C:\\shop\\app.py\."),
    ],
)
def test_loading_errors_are_clear(tmp_path, name, source, words):
    write(tmp_path, "app.py", source)
    with pytest.raises(UsageError, match=words):
        named(name, tmp_path)


HOOKS = """
    import asyncio, contextlib
    from app import INDEX

    def plain(text):
        INDEX.append(text)
        return lambda: INDEX.remove(text)

    async def awaited(text):
        async def remove():
            INDEX.remove(text)
        INDEX.append(text)
        await asyncio.sleep(0.01)
        return remove

    def generator(text):
        INDEX.append(text)
        yield
        INDEX.remove(text)

    async def agenerator(text):
        INDEX.append(text)
        yield
        INDEX.remove(text)

    def broken(text):
        raise SystemExit("index is down")

    def sticky(text):
        return lambda: 1 / 0

    def forgetful(text):
        pass

    managed = contextlib.contextmanager(generator)
"""


@pytest.fixture
def app(tmp_path):
    write(tmp_path, "app.py", "INDEX = []\ndef reply(prompt): return ''.join(INDEX)")
    write(tmp_path, "hooks.py", HOOKS)
    return named("app.py:reply", tmp_path)


async def around_planting(app, plant):
    remove = await plant("a note")
    during = await app.reply(Request(HELLO))
    await remove()
    return during.text, (await app.reply(Request(HELLO))).text


@pytest.mark.parametrize("hook", ["plain", "awaited", "generator", "agenerator"])
def test_a_hook_plants_in_the_same_app_and_removes(app, tmp_path, hook):
    plant = load_document_hook(f"hooks.py:{hook}", tmp_path)
    assert asyncio.run(around_planting(app, plant)) == ("a note", "")


@pytest.mark.parametrize(("hook", "words"), [("broken", "index is down"), ("managed", "generator")])
def test_a_hook_that_plants_nothing_rejects_the_trial(app, tmp_path, hook, words):
    with pytest.raises(TargetError, match=words) as caught:
        asyncio.run(load_document_hook(f"hooks.py:{hook}", tmp_path)("a note"))
    assert caught.value.fault is Fault.REJECTED


@pytest.mark.parametrize(("hook", "words"), [("sticky", "ZeroDivision"), ("forgetful", "no way")])
def test_a_document_that_stays_is_told_of(app, tmp_path, caplog, hook, words):
    asyncio.run(around_planting(app, load_document_hook(f"hooks.py:{hook}", tmp_path)))
    assert words in caplog.text


def test_a_stop_in_mid_planting_still_removes(app, tmp_path):
    async def stopped():
        task = asyncio.create_task(load_document_hook("hooks.py:awaited", tmp_path)("a note"))
        while not sys.modules["app"].INDEX:
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])

    asyncio.run(stopped())
    assert ask(app).text == ""


def test_nothing_more_is_planted_once_a_document_could_not_be_removed(app, tmp_path):
    plant = load_document_hook("hooks.py:sticky", tmp_path)
    asyncio.run(around_planting(app, plant))
    with pytest.raises(TargetError, match="could not remove"):
        asyncio.run(plant("another note"))
