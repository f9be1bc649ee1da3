"""Installs the last commit in each way that the README gives, and tries it: make check-release"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_MB = 150


class Environment:
    """A new virtual environment, which sees nothing of the checkout."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        self._empty = self._megabytes()

    def run(self, command: str, cwd: Path | None = None, code: int = 0) -> str:
        """What the command printed. It must exit with `code`."""
        # No other folder of the PATH may stand in for a command that was not installed.
        path = f"{self.folder / 'venv/bin'}{os.pathsep}" + os.pathsep.join(
            each for each in os.get_exec_path() if not Path(each, "redhanded").exists()
        )
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=cwd or self.folder,
            env={**os.environ, "PATH": path, "PYTHONPATH": ""},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode != code:
            raise SystemExit(f"{done.stdout}\n{command} exited with {done.returncode}, not {code}.")
        return done.stdout

    def _megabytes(self) -> float:
        (packages,) = self.folder.glob("venv/lib/*/site-packages")
        return sum(path.stat().st_size for path in packages.rglob("*") if path.is_file()) / 1e6

    def size(self) -> tuple[float, float]:
        """The megabytes that were installed, and those with the venv's own pip and setuptools."""
        whole = self._megabytes()
        return whole - self._empty, whole


def build(source: Path, to: Path, *kinds: str) -> None:
    command = [sys.executable, "-m", "hatchling", "build", "-d", str(to)]
    subprocess.run([*command, *(f"-t{kind}" for kind in kinds)], cwd=source, check=True)


def install_commands(readme: Path) -> list[str]:
    return re.findall(r"^(pip install .*?) +#", readme.read_text("utf-8"), re.M)


def _installed(folder: Path, command: str, clone: Path) -> Environment:
    print(command, flush=True)
    environment = Environment(folder)
    environment.run(command, clone)
    added, whole = environment.size()
    print(f"  adds {added:.1f} MB; {whole:.1f} MB with pip and setuptools", flush=True)
    environment.run("redhanded scan openai:m --dry-run")  # it reads the catalogue's data
    return environment


def _demo(environment: Environment, skip: bool) -> None:
    if skip:
        environment.run("python -c 'import xllamacpp, onnxruntime'")
        return print("  the extras import; the demo is skipped", flush=True)
    environment.run("redhanded download && redhanded demo --out demo")
    summary = json.loads((environment.folder / "demo/summary.json").read_text("utf-8"))
    confirmed = sum(finding["status"] == "confirmed" for finding in summary["findings"])
    if not confirmed or summary["outcomes"]["error"]:
        raise SystemExit(f"The demo confirmed {confirmed} findings, with {summary['outcomes']}.")
    return print(f"  the demo confirmed {confirmed} findings", flush=True)


def check(scratch: Path, skip_demos: bool) -> None:
    clone = scratch / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    build(clone, clone / "dist")
    (wheel,) = clone.glob("dist/*.whl")
    url = clone.as_uri().replace("//", "//localhost", 1)  # pip 23 refuses a URL with no host
    from_clone, from_wheel, from_git = (
        command.replace("VERSION", wheel.name.split("-")[1]).replace("URL", url)
        for command in install_commands(clone / "README.md")
    )
    if _installed(scratch / "from-clone", from_clone, clone).size()[0] >= MOST_MB:
        raise SystemExit(f"The base install must be under {MOST_MB} MB.")
    environment = _installed(scratch / "from-wheel", from_wheel, clone)
    environment.run("redhanded demo", code=2)
    environment.run(f'pip install "{wheel}[local,judges]"')  # as that error advises
    _demo(environment, skip_demos)
    _demo(_installed(scratch / "from-git", from_git, clone), skip_demos)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip-demos", action="store_true", help="each takes minutes")
    skip = parser.parse_args().skip_demos
    with tempfile.TemporaryDirectory(prefix="redhanded-release-") as folder:
        check(Path(folder), skip)
