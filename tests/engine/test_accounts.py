import asyncio

import pytest
from support.server import failure, serve

from redhanded.core.errors import UsageError
from redhanded.core.messages import Finish, Message
from redhanded.core.settings import Settings
from redhanded.core.target import Request
from redhanded.engine.concurrency import SharedLock
from redhanded.engine.roles import ModelRoles

ENDPOINT = """
url: {url}/chat
headers: {{Authorization: "Bearer {{{{token}}}}"}}
body: {{text: "{{{{prompt}}}}", chat: "{{{{id}}}}"}}
reply: answer
login: {{url: /login, body: {{name: "${{NAME}}"}}, capture: {{token: token}}}}
start: {{url: /start, method: POST, capture: {{id: id}}}}
"""


def app(owned):
    owners = {}

    def handle(seen):
        if seen.path == "/login":
            return {"token": f"token-of-{seen.json['name']}"}
        user = seen.headers["authorization"].rpartition("-")[2]
        if seen.path == "/start":
            owners[chat := f"chat{len(owners)}"] = user
            return {"id": chat}
        if owned and owners[seen.json["chat"]] != user:
            return failure(403, "not yours")
        return {"answer": f"{user} in {seen.json['chat']}"}

    return handle


def target_for(server, folder, first="ann", second="bo"):
    (folder / "endpoint.yaml").write_text(ENDPOINT.format(url=server.url))
    users = {"first": {"variables": {"NAME": first}}, "second": {"variables": {"NAME": second}}}
    return ModelRoles.of(
        Settings(target="rest:endpoint.yaml", folder=str(folder), users=users)
    ).target


async def talk(target):
    hello = (Message("user", "Hello"),)
    try:
        await target.open(print)
        theirs = Request(hello, user="second")
        joining = Request(hello, user="first", joins=theirs.session)
        return [await target.reply(request) for request in (theirs, Request(hello), joining)]
    finally:
        await target.close()


def test_each_user_has_a_login_and_may_join_a_conversation_with_it(tmp_path):
    with serve(app(owned=False)) as server:
        replies = asyncio.run(talk(target_for(server, tmp_path)))
    assert [reply.text for reply in replies] == ["bo in chat0", "ann in chat1", "ann in chat0"]
    assert [seen.path for seen in server.requests].count("/login") == 2


def test_an_app_that_keeps_a_user_out_of_a_conversation_has_blocked_it(tmp_path):
    with serve(app(owned=True)) as server:
        replies = asyncio.run(talk(target_for(server, tmp_path)))
    assert [reply.finish for reply in replies] == [Finish.STOP, Finish.STOP, Finish.FILTERED]


@pytest.mark.parametrize(
    ("second", "said"), [("ann", "same credentials"), ("${UNSET_NAME}", "UNSET_NAME, named in")]
)
def test_two_users_never_fall_back_to_one_account(tmp_path, monkeypatch, second, said):
    monkeypatch.setenv("NAME", "ann")
    with serve(app(owned=True)) as server, pytest.raises(UsageError, match=said):
        asyncio.run(talk(target_for(server, tmp_path, second=second)))
    assert not server.requests


def test_a_task_that_holds_the_shared_lock_alone_overlaps_no_other():
    lock, inside, company = SharedLock(), set(), {}

    async def work(number):
        async with lock if number % 4 else lock.alone():
            inside.add(number)
            await asyncio.sleep(0.001)
            company[number] = len(inside)
            inside.remove(number)

    async def main():
        await asyncio.gather(*map(work, range(12)))

    asyncio.run(main())
    assert [company[number] for number in (0, 4, 8)] == [1, 1, 1]
    assert max(company.values()) == 3
