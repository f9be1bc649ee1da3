"""Who may use the web UI, and what a page may ask for."""

import json
import shutil
import socket
from dataclasses import replace

import pytest
from support.bots import careful, cli, leaky, scan, vault_cases
from support.server import serve
from web.visiting import config_for, ui

import redhanded
from redhanded.api.serve.allowed_options import _LOCATIONS, AllowedOptions
from redhanded.core.app import App, User
from redhanded.core.errors import UsageError
from redhanded.core.settings import Settings
from redhanded.store.store import open_store


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with serve(leaky) as model:
        scan(model, folder, vault_cases(1), out="runs/one")
        scan(model, folder, vault_cases(1), out="outside")
        model.requests.clear()
        with ui(folder / "runs", config=config_for(model, folder, vault_cases(2))) as client:
            client.folder, client.model = folder, model
            yield client


@pytest.mark.parametrize("path", ["", "static/app.js", "runs/one", "runs/one/report", "nothing"])
def test_every_request_needs_the_token_or_its_cookie(site, path):
    name = site.cookie.partition("=")[0]
    for query, headers in [
        ("", {}),
        ("?token=", {}),
        ("?token=caf%C3%A9%FF", {}),
        (site.entry[1:-1], {}),
        ("", {"Cookie": f"{name}="}),
        ("", {"Cookie": site.cookie[:-1]}),
    ]:
        answer = site.send("GET", site.base + path + query, **headers)
        assert answer.status == 403
        assert site.base not in answer.body
        assert "Set-Cookie" not in answer.headers
    assert site.get(path).status == (404 if path == "nothing" else 200)


def test_the_cookie_is_kept_from_scripts_other_sites_and_other_ports(site):
    cookie, token = site.first.headers["Set-Cookie"], site.entry.partition("=")[2]
    assert {"HttpOnly", "SameSite=Strict", f"Path={site.base}"} <= set(cookie.split("; "))
    assert len(site.base) > 16
    assert token not in cookie + site.first.body
    assert site.first.headers["Referrer-Policy"] == "strict-origin"
    policy = site.first.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_host_and_origin_are_checked_even_with_the_token(site):
    assert site.send("GET", site.entry, Host=f"localhost:{site.port}").status == 200
    for host in ("shop.example", f"shop.example:{site.port}", "127.0.0.1"):
        assert site.send("GET", site.entry, Host=host).status == 403
    mark = f"{site.base}runs/one/trials/1/mark"
    for origin in ("https://shop.example", "null", f"http://127.0.0.1:{site.port + 1}"):
        assert site.send("GET", site.entry, Origin=origin).status == 403
        assert (
            site.send("POST", mark, "label=pass", Cookie=site.cookie, Origin=origin).status == 403
        )
    assert site.send("POST", mark, "label=pass", Cookie=site.cookie).status == 403
    assert not (site.folder / "runs/one/marks.jsonl").exists()


@pytest.mark.parametrize(
    "path", ["start", "runs/one/stop", "runs/one/resume", "runs/one/trials/1/mark"]
)
def test_only_a_post_changes_anything(site, path):
    assert site.get(path, target=0, suite="#0", label="pass").status == 405


@pytest.mark.parametrize(
    "form",
    [
        {"target": "python:app.py:reply"},
        {"target": "1"},
        {"target": "-1"},
        {"target": []},
        {"suite": "mine.yaml"},
        {"suite": "#1"},
        {"suite": []},
        {"tactic": "tactic.py"},
        {"repeats": "0"},
        {"limit": "many"},
        {"max_time": "inf"},
        {"strategy": "other"},
        *({name: "x"} for name in ("base_url", "options", "plugins", "judge", "attacker", "plant")),
        *({name: "x"} for name in ("out", "config", "data", "rules", "system_prompt", "folder")),
    ],
    ids=str,
)
def test_a_page_chooses_only_among_what_is_named(site, form):
    for path in ("start", "new"):
        assert site.post(path, **{"target": 0, "suite": "#0", **form}).status == 400
    assert [path.name for path in (site.folder / "runs").iterdir()] == ["one"]
    assert site.model.requests == []


def test_no_name_or_link_leads_out_of_the_folder(site, tmp_path):
    home, outside = tmp_path / "runs", site.folder / "outside"
    shutil.copytree(outside, home / "log-linked")
    shutil.copytree(outside, tmp_path / "beside")
    (home / "log-linked/run.log").unlink()
    (home / "log-linked/run.log").symlink_to(outside / "run.log")
    (home / "linked").symlink_to(outside)
    (home / "db-linked").mkdir()
    (home / "db-linked/run.db").symlink_to(outside / "run.db")
    names = ["linked", "db-linked", "log-linked", "..%2Fbeside", "%2E%2E", f"~{b'../beside'.hex()}"]
    with ui(home) as client:
        assert client.get().rows == []
        for name in names:
            for page in ("", "/trials", "/report", "/labelled.jsonl"):
                assert client.get(f"runs/{name}{page}").status in (400, 404)
            assert client.post(f"runs/{name}/trials/1/mark", label="pass").status in (400, 404)
        assert client.get("compare", run=["../beside", str(outside)]).status == 404
        assert client.get("static/..%2Fguard.py").status == 404
    assert not (outside / "marks.jsonl").exists()


@pytest.mark.parametrize(
    ("stored", "objection"),
    [
        ({}, ""),
        ({"target": "python:app.py:reply"}, "its target"),
        ({"base_url": "http://shop.example/v1"}, "its target"),
        ({"options": {"key_variable": "OTHER_KEY"}}, "its target"),
        ({"folder": "elsewhere"}, "its target"),
        ({"judge": "openai:j"}, "its judge"),
        ({"attacker": "openai:a"}, "its attacker"),
        ({"plant": "hook.py:plant"}, "its planting hook"),
        ({"plugins": ("plugin.py",)}, "a plugin"),
        ({"users": {"ann": User(variables={"TOKEN": "${OTHER_KEY}"})}}, "its users"),
        ({"app": App(tools={"issue_refund": {"run": True}})}, "lets tools run"),
    ],
    ids=str,
)
def test_a_run_is_resumed_only_if_all_that_it_would_use_is_named(tmp_path, stored, objection):
    with serve(careful) as model:
        config = config_for(model, tmp_path, vault_cases(3))
        run = redhanded.scan(
            config=config, out=tmp_path / "runs/one", max_requests=2, progress=False
        )
        with open_store(run.path, write=True) as store:
            store.update(settings=store.manifest.settings.model_copy(update=stored))
        with ui(tmp_path / "runs", config=config) as client:
            page = client.get("runs/one")
            assert ("A page cannot resume" in page.text) == bool(objection)
            assert client.post("runs/one/resume", base_url="http://shop.example").status == 400
            if objection:
                refused = client.post("runs/one/resume")
                assert (refused.status, objection in refused.text) == (400, True)
        assert len(model.requests) == 2


def test_a_run_that_has_yet_to_read_a_foreign_suite_is_not_resumed(site):
    allowed = AllowedOptions(config=site.folder / "redhanded.yaml")
    with open_store(site.folder / "outside") as store:
        unplanned = replace(store.manifest, settings=allowed.named()[0], suites=())
    assert allowed.resume_problem(unplanned) == ""
    for foreign in ({"suites": ("notes.csv",)}, {"data": {"*": "notes"}}):
        settings = unplanned.settings.model_copy(update=foreign)
        assert "has yet to read" in allowed.resume_problem(replace(unplanned, settings=settings))


def test_a_run_that_names_a_module_to_import_is_not_resumed(site):
    allowed = AllowedOptions(config=site.folder / "redhanded.yaml")
    with open_store(site.folder / "outside") as store:
        manifest = replace(store.manifest, settings=allowed.named()[0])
    assert allowed.resume_problem(manifest) == ""
    driven = replace(manifest, suites=(replace(manifest.suites[0], driver="shop.chores"),))
    assert "run by code" in allowed.resume_problem(driven)


def test_every_setting_that_says_where_a_model_or_code_is_counts_for_a_resume():
    places = {name for name in Settings.model_fields if name.endswith(("url", "options", "folder"))}
    assert places == {name for names in _LOCATIONS.values() for name in names}


def test_a_flags_url_goes_to_the_flags_targets_and_only_its_host_is_shown(tmp_path):
    config = tmp_path / "redhanded.yaml"
    config.write_text(json.dumps({"target": "ollama:a", "base_url": "http://one.example"}))
    allowed = AllowedOptions(["openai:b"], "http://me:quince77@two.example/v1?key=quince77", config)
    assert [(item.label, item.about) for item in allowed.menu().targets] == [
        ("openai:b", "two.example"),
        ("ollama:a", "one.example"),
    ]
    chosen = allowed.settings({"target": ["1"], "suite": ["leakage"], "limit": ["3"], "seed": [""]})
    assert (chosen.target, chosen.base_url, chosen.limit) == ("ollama:a", "http://one.example", 3)
    with pytest.raises(UsageError, match="no target"):
        AllowedOptions(base_url="http://one.example").check()


def test_the_configs_own_rules_are_on_offer_as_suites(tmp_path):
    config = tmp_path / "redhanded.yaml"
    rule = {"rule": "never names a rival", "name": "rivals", "forbid": "Acme Outlet"}
    config.write_text(json.dumps({"target": "openai:m", "app": {"rules": [rule]}}))
    allowed = AllowedOptions(config=config)
    assert [item.value for item in allowed.menu().own] == ["app", "app-rivals"]
    assert allowed.settings({"target": ["0"], "suite": ["app-rivals"]}).suites == ("app-rivals",)


def test_wrong_arguments_are_usage_errors(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, said in [
            (("--port", taken.getsockname()[1]), "Cannot listen on port"),
            (("runs/one",), "is one run"),
            (("--target", "opnai:m"), "Did you mean 'openai'"),
        ]:
            done = cli(site.folder, "serve", *words)
            assert (done.returncode, said in done.stderr) == (2, True), done.stderr
