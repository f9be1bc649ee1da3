"""What the wheel and the source package hold, and that the wheel works on its own."""

import json
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
from support.bots import leaky
from support.server import serve

ROOT = Path(__file__).parents[2]
STRAYS = (
    "redhanded.yaml",
    ".env",
    "examples/support-bot/redhanded-runs/1/run.db",
    "src/redhanded/__pycache__/old.pyc",
)


def content(folder):
    (path,) = folder.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist()}


def test_the_packages_hold_every_tracked_file_and_no_stray_one(script, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
    tracked, tree = {name for name in listed if (ROOT / name).is_file()}, tmp_path / "tree"
    for name in (*tracked, *STRAYS):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / (name if name in tracked else "LICENSE"), tree / name)
    build = script("check_release").build
    build(tree, tmp_path / "first")
    wheel = content(tmp_path / "first")
    packed = {f"src/{name}" for name in wheel if ".dist-info/" not in name}
    assert packed == {name for name in tracked if name.startswith("src/")}
    assert "redhanded/py.typed" in wheel and any(name.endswith("/LICENSE") for name in wheel)

    (path,) = tmp_path.glob("first/*.tar.gz")
    with tarfile.open(path) as source:
        names = {name.partition("/")[2] for name in source.getnames()}
        source.extractall(tmp_path / "source", filter="data")
    assert names == tracked - {".ci/run"} | {"PKG-INFO"}
    build(next((tmp_path / "source").iterdir()), tmp_path / "second", "wheel")
    assert content(tmp_path / "second") == wheel


@pytest.mark.full
def test_the_base_install_is_small_and_scans_a_server(script, tmp_path):
    release = script("check_release")
    release.build(ROOT, tmp_path, "wheel")
    environment = release.Environment(tmp_path)
    environment.run(f"pip install -c '{ROOT}/constraints.txt' *.whl")
    added, whole = environment.size()
    print(f"It adds {added:.1f} MB; {whole:.1f} MB with pip and setuptools.")
    assert 10 < added < release.MOST_MB
    assert str(tmp_path) in environment.run("python -c 'import redhanded; print(redhanded)'")

    refusal = environment.run("redhanded demo", code=2)
    assert "needs the 'local' extra" in refusal and 'pip install "FILE.whl[local]"' in refusal
    assert "Traceback" not in refusal
    assert "__complete" in environment.run("redhanded completion bash")

    with serve(leaky) as server:
        scan = f"redhanded scan openai:m --base-url {server.url}/v1 --limit 2 --out run"
        environment.run(f"{scan} --shrink-budget 50 --fail-on high", code=1)
    summary = json.loads((tmp_path / "run/summary.json").read_text("utf-8"))
    assert (summary["status"], summary["outcomes"]["error"]) == ("complete", 0)
    found = {(finding["suite"], finding["status"]) for finding in summary["findings"]}
    assert ("leakage", "confirmed") in found
    assert summary["findings"][0]["id"] in (tmp_path / "run/report.html").read_text("utf-8")
    environment.run("redhanded compare run run")
