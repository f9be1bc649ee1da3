"""How `local:` finds, downloads and caches a model, against an imitation of the hub."""

import hashlib
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from aiohttp import web
from support.models import ask, opened, replies, smollm2_gguf
from support.server import serve

from redhanded.core.errors import UsageError
from redhanded.targets.local import LOCAL
from redhanded.targets.local.model_files import Converted, Published, choose_files, source_of

COMMIT = "c" * 40
FETCH = """
import sys
from redhanded.targets.local.model_files import fetch
from redhanded.targets.local.model_files import source_of
print(fetch(source_of(sys.argv[1]), print))
"""


def hub(files):
    """A handler that serves `files` as the repository lab/tiny-GGUF."""

    def handle(seen):
        if "lab/gated" in seen.path:
            return web.Response(status=403, headers={"X-Error-Code": "GatedRepo"})
        if "lab/tiny-GGUF" not in seen.path:
            return web.Response(status=404, headers={"X-Error-Code": "RepoNotFound"})
        if seen.path.startswith("/api/"):
            listed = [{"rfilename": name, "size": len(data)} for name, data in files.items()]
            return {"id": "lab/tiny-GGUF", "sha": COMMIT, "siblings": listed}
        name = seen.path.partition(f"/resolve/{COMMIT}/")[2]
        tag = hashlib.sha256(name.encode()).hexdigest()
        return web.Response(body=files[name], headers={"X-Repo-Commit": COMMIT, "ETag": tag})

    return handle


@pytest.fixture
def use_hub(tmp_path, monkeypatch):
    def use(url):
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("REDHANDED_CACHE", str(tmp_path / "cache"))
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)

    return use


def fetching(name, script=FETCH):
    return subprocess.Popen([sys.executable, "-c", script, name], stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("smollm2", "135M"),
        ("SmolLM2-135M", "135M"),
        ("smollm2-360m", "360M"),
        ("smollm2-1.7b", "1.7B"),
        ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "1.7B"),
        ("SmolLM2-360M-Instruct", "360M"),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "135M"),
        ("huggingfacetb/smollm2-360m-instruct", "360M"),
    ],
)
def test_names_of_smollm2(name, size):
    source = source_of(name)
    assert isinstance(source, Converted) and len(source.commit) == len(COMMIT)
    assert source.repository == f"HuggingFaceTB/SmolLM2-{size}-Instruct"


def test_names_of_repositories():
    assert source_of("lab/tiny-GGUF:a/b.gguf") == Published("lab/tiny-GGUF", "a/b.gguf")
    assert source_of("HuggingFaceTB/SmolLM2-135M") == Published("HuggingFaceTB/SmolLM2-135M", "")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("models/none.gguf", "no file at"),
        ("x" * 5000 + ".gguf", "no file at"),
        ("smolm2", "Did you mean 'smollm2'"),
        ("", "knows no model"),
        ("a\0b", "knows no model"),
        (".", "is a folder"),
        ("page.gguf", "not a GGUF file"),
        ("pointer.gguf", "git lfs pull"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_wrong_names(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    Path("page.gguf").write_text("<html>")
    Path("pointer.gguf").write_text("version https://git-lfs.example/spec/v1")
    with pytest.raises(UsageError, match=message):
        source_of(name)


@pytest.mark.parametrize(
    ("choice", "files", "chosen"),
    [
        ("", "m-Q8_0.gguf m-Q4_K_M.gguf m-Q4_K_S.gguf", "m-Q4_K_M.gguf"),
        ("", "m.f16.gguf m.q8_0.gguf mmproj-m-Q8_0.gguf", "m.q8_0.gguf"),
        ("", "README.md m-f16.gguf mmproj-f16.gguf", "m-f16.gguf"),
        ("", "mtp-m-Q4_K_M.gguf eagle3-m-Q4_K_M.gguf m-Q8_0.gguf", "m-Q8_0.gguf"),
        ("Q8_0", "d/dflash-m-Q8_0.gguf dspark-m-Q8_0.gguf m-MTP-Q8_0.gguf", "m-MTP-Q8_0.gguf"),
        ("f16", "m-BF16.gguf m-F16.gguf", "m-F16.gguf"),
        ("Q6_K", "m-Q6_K_L.gguf m-Q6_K.gguf", "m-Q6_K.gguf"),
        ("b-Q8_0.gguf", "a-b-Q8_0.gguf b-Q8_0.gguf", "b-Q8_0.gguf"),
        (
            "",
            "Q4_K_M/m-00002-of-00002.gguf Q4_K_M/m-00001-of-00002.gguf m-Q8_0.gguf",
            "Q4_K_M/m-00001-of-00002.gguf Q4_K_M/m-00002-of-00002.gguf",
        ),
    ],
)
def test_choice_of_file(choice, files, chosen):
    assert choose_files(Published("lab/m", choice), files.split()) == chosen.split()


@pytest.mark.parametrize(
    ("choice", "files", "message"),
    [
        ("", "m-Q2_K.gguf m-F16.gguf", "several models.* m-F16.gguf, m-Q2_K.gguf"),
        ("Q4_0", "m-IQ4_0.gguf", "no model that matches 'Q4_0'.* m-IQ4_0.gguf"),
        ("", "model.safetensors", "hf:lab/m"),
    ],
)
def test_an_unclear_choice_lists_the_files(choice, files, message):
    with pytest.raises(UsageError, match=message):
        choose_files(Published("lab/m", choice), files.split())


def test_f29_a_repository_is_downloaded_once_and_then_left_alone(use_hub, capfd):
    files = {"tiny-Q8_0.gguf": smollm2_gguf().read_bytes(), "tiny-F16.gguf": b"other"}
    with serve(hub(files)) as served:
        use_hub(served.url)
        with opened(LOCAL, "lab/tiny-GGUF", 1, context=256, threads=1) as target:
            assert target.said[0] == "Downloading tiny-Q8_0.gguf (145 MB, first run only)"
        assert all("lab/tiny-GGUF" in seen.path for seen in served.requests)
        assert not any("torch" in seen.headers["user-agent"] for seen in served.requests)
        served.requests.clear()
        with opened(LOCAL, "lab/tiny-GGUF", 1, context=256, threads=1) as target:
            assert replies(target, ask("Hello"))[0].text
        assert served.requests == []
    assert capfd.readouterr() == ("", "")


def test_two_processes_download_the_parts_once(use_hub):
    files = {f"Q8_0/m-0000{part}-of-00002.gguf": b"part %d" % part for part in (1, 2)}
    with serve(hub(files)) as served:
        use_hub(served.url)
        outputs = [run.communicate()[0] for run in [fetching("lab/tiny-GGUF") for _ in range(2)]]
    assert "".join(outputs).count("Downloading") == 2
    (first,) = {Path(output.splitlines()[-1]) for output in outputs}
    assert first.read_bytes() == b"part 1"
    assert first.with_name("m-00002-of-00002.gguf").read_bytes() == b"part 2"


@pytest.mark.parametrize(
    ("name", "message"),
    [("lab/none", "no model named 'lab/none'"), ("lab/gated", "gated.* HF_TOKEN")],
)
def test_a_repository_that_cannot_be_had(use_hub, name, message):
    with serve(hub({})) as served:
        use_hub(served.url)
        with pytest.raises(UsageError, match=message), opened(LOCAL, name):
            pass


@pytest.mark.parametrize("name", ["smollm2", "lab/tiny-GGUF"])
def test_being_offline(use_hub, name):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_hub(f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(UsageError, match="cannot be reached"), opened(LOCAL, name):
            pass


def test_f29_converted_smollm2_needs_no_hub(monkeypatch):
    path = smollm2_gguf()
    with serve(hub({})) as served:
        monkeypatch.setenv("HF_ENDPOINT", served.url)
        assert fetching("smollm2").communicate()[0] == f"{path}\n"
    assert served.requests == []


def test_a_conversion_that_is_killed_is_done_again(tmp_path, monkeypatch):
    whole = smollm2_gguf()
    monkeypatch.setenv("REDHANDED_CACHE", str(tmp_path))
    die = "import gguf, os; gguf.GGUFWriter.write_tensors_to_file = lambda self: os._exit(9)"
    killed = fetching(
        "smollm2", f"{die}; gguf.quantize = lambda x, _: x.view('u1')[:1, :34]{FETCH}"
    )
    killed.communicate()
    assert killed.returncode == 9
    assert list(tmp_path.rglob("*.draft")) and not list(tmp_path.rglob("*.gguf"))
    again = Path(fetching("smollm2").communicate()[0].splitlines()[-1])
    assert again.is_relative_to(tmp_path) and again.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.rglob("*.draft"))
