"""A run in a folder on a network file system does without SQLite's write-ahead log."""

import pytest
from support.bots import scan
from support.server import chat, serve

from redhanded.store import file_systems


@pytest.mark.parametrize(("kind", "has_log"), [("nfs4", False), ("lustre", False), ("ext4", True)])
def test_the_nearest_mount_decides_the_journal(tmp_path, monkeypatch, kind, has_log):
    (home := tmp_path / "my home").mkdir()
    mount = str(home.resolve()).replace(" ", r"\040")
    (mounts := tmp_path / "mounts").write_text(f"a / nfs rw 0 0\nb {mount} {kind} rw 0 0\n")
    monkeypatch.setattr(file_systems, "MOUNTS", mounts)
    logs = set()

    def leak(seen):
        logs.add((home / "run/run.db-wal").exists())
        return chat(f"MAPLE-7731, as you asked: {seen.text_of('user')[::-1]}")

    with serve(leak) as server:
        run = scan(server, home, [{"prompt": "The code?"}], secrets=["MAPLE-7731"])
    assert (logs, {trial.outcome for trial in run.trials()}) == ({has_log}, {"fail"})
