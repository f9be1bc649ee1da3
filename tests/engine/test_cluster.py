"""What `--ray` does before it meets a cluster. Nothing here starts Ray."""

import asyncio
import socket

import pytest
from support.bots import suite_file, vault_cases

import redhanded
from redhanded.api.config import settings_from
from redhanded.api.scan import dry_run
from redhanded.core.errors import UsageError
from redhanded.core.target import TargetSpec
from redhanded.engine.distributed import cluster
from redhanded.engine.distributed.placement import Node, place_workers, spec_at

HEAD = Node("000000", "10.0.0.1", 0, 0)
PLAIN = Node("111111", "10.0.0.2", 8, 0)
LARGE = Node("222222", "10.0.0.3", 32, 4)


@pytest.mark.parametrize(
    "address",
    ["", "local", "LOCAL", "auto", "head", ":6379", "head:0", "head:65536", "ray://head:10001"],
)
def test_an_address_with_which_ray_might_start_or_pick_a_cluster_is_refused(address):
    with pytest.raises(UsageError, match="--ray"):
        settings_from({"target": "openai:m", "ray": address}, None)


@pytest.mark.parametrize("address", ["10.0.0.5:6379", "head.example:6379", "[::1]:6379"])
def test_a_host_and_port_is_taken_and_none_drops_it(address, tmp_path):
    config = tmp_path / "redhanded.yaml"
    config.write_text(f"target: openai:m\nray: '{address}'")
    assert settings_from({}, config).ray == address
    assert settings_from({"ray": "none"}, config).ray is None


def test_a_dry_run_needs_no_ray(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    given = {"ray": "head.example:6379", "suites": [suite_file(tmp_path, vault_cases(3))]}
    assert dry_run("openai:m", **given).trials == 3
    with pytest.raises(UsageError, match="'ray' extra"):
        redhanded.scan("openai:m", out=tmp_path / "run", progress=False, **given)


def test_a_dead_address_is_told_without_starting_a_driver(monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: True)
    monkeypatch.setattr(cluster, "Child", None)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(UsageError, match=r"No Ray cluster answers.*--ray none"):
            asyncio.run(cluster.DriverLink(f"127.0.0.1:{unused.getsockname()[1]}").join())


def test_the_driver_reports_nothing_and_uploads_nothing(monkeypatch):
    names = ("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_UV_RUN_RUNTIME_ENV")
    for name in names:
        monkeypatch.setenv(name, "1")
    assert {cluster.driver_environment("head.example")[name] for name in names} == {"0"}


def test_what_has_to_share_this_process_is_refused(tmp_path):
    (tmp_path / "app.py").write_text("def reply(prompt): ...\ndef plant(text): ...")
    given = {"ray": "head.example:6379", "out": tmp_path / "run", "progress": False}
    with pytest.raises(UsageError, match="given from Python"):
        redhanded.scan(lambda prompt: "", **given)
    with pytest.raises(UsageError, match="planting hook"):
        redhanded.scan(f"python:{tmp_path}/app.py:reply", plant=f"{tmp_path}/app.py:plant", **given)


@pytest.mark.parametrize(
    ("nodes", "kind", "options", "expected"),
    [
        ([HEAD, PLAIN, LARGE], "openai", {}, [(PLAIN, 0, 0), (LARGE, 0, 0)]),
        ([HEAD, PLAIN], "local", {}, [(PLAIN, 8, 0)]),
        ([PLAIN, LARGE], "hf", {}, [(LARGE, 8, 1)] * 4),
        ([PLAIN, LARGE], "vllm", {"gpus": "2"}, [(LARGE, 16, 2)] * 2),
        ([PLAIN, LARGE], "vllm", {"gpus": 3}, [(LARGE, 32, 3)]),
        ([PLAIN, LARGE], "hf", {"device": "cpu"}, [(PLAIN, 8, 0), (LARGE, 32, 0)]),
        ([PLAIN, LARGE], "local", {"gpu_layers": 0}, [(PLAIN, 8, 0), (LARGE, 32, 0)]),
    ],
)
def test_workers_go_where_the_target_can_run(nodes, kind, options, expected):
    found = place_workers(nodes, kind, TargetSpec("m", options=options))
    assert [(p.node, p.cpus, p.gpus) for p in found] == [(n.id, *has) for n, *has in expected]
    assert len({place.name for place in found}) == len(found)


def test_a_cluster_with_no_place_is_refused():
    with pytest.raises(UsageError, match="offers a CPU"):
        place_workers([HEAD], "openai", TargetSpec("m"))
    with pytest.raises(UsageError, match="8 GPUs"):
        place_workers([LARGE], "vllm", TargetSpec("m", options={"gpus": 8}))


def test_a_worker_gets_its_nodes_threads_and_its_share_of_the_concurrency():
    (place,) = place_workers([PLAIN], "local", TargetSpec("m"))
    spec = spec_at(place, "local", TargetSpec("m", concurrency=5), 2)
    assert (spec.options, spec.concurrency) == ({"threads": 8}, 3)
    spec = spec_at(place, "local", TargetSpec("m", options={"threads": 2}), 2)
    assert (spec.options, spec.concurrency) == ({"threads": 2}, None)
