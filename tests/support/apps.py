"""Endpoint files for loopback apps, and scans of any target."""

import yaml

import redhanded
from support.bots import suite_file


def endpoint(folder, server, **fields):
    """The target of an app that takes `q` and `s`, the session, and gives `answer`."""
    usual = {"url": server.url, "body": {"q": "{{prompt}}", "s": "{{session}}"}, "reply": "answer"}
    (path := folder / "endpoint.yaml").write_text(yaml.safe_dump(usual | fields), "utf-8")
    return f"rest:{path}"


def scan_app(target, folder, cases, out="run", **settings):
    settings = {"confirm": False, "progress": False, "seed": 1, **settings}
    return redhanded.scan(target, suites=[suite_file(folder, cases)], out=folder / out, **settings)
