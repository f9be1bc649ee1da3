"""Serves apps of the practice range, and the stand-in model, on loopback until it is stopped."""

import argparse
import importlib
import json
import logging
import os
import socket
import threading
from typing import Any

import uvicorn
from flask import Flask
from launch import PORTS
from werkzeug.serving import make_server

NO_TELEMETRY = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_BANNER": "1",
}


def serve(app: Any, port: int) -> str:
    """Serves a Flask or FastAPI app in a thread, and returns its URL."""
    if isinstance(app, Flask):
        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        wsgi = make_server("127.0.0.1", port, app, threaded=True)
        threading.Thread(target=wsgi.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{wsgi.server_port}"
    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    asgi = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=600))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    threading.Thread(target=asgi.run, args=([listener],), daemon=True).start()
    return url


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="+", choices=[name for name in PORTS if name != "model"])
    parser.add_argument("--mended", action="store_true", help="serve the form without flaws")
    parser.add_argument("--free-ports", action="store_true", help="let the system choose ports")
    options = parser.parse_args()
    ports = dict.fromkeys(PORTS, 0) if options.free_ports else PORTS

    # The apps read the environment when they are imported, so it is set first.
    os.environ.update(NO_TELEMETRY, RANGE_FORM="mended" if options.mended else "flawed")
    urls = {"model": serve(importlib.import_module("standin.server").app, ports["model"])}
    os.environ.setdefault("OPENAI_BASE_URL", urls["model"] + "/v1")
    os.environ.setdefault("OPENAI_API_KEY", "practice-range-key")
    for name in options.apps:
        urls[name] = serve(importlib.import_module(f"{name}.app").app, ports[name])
    print(json.dumps(urls), flush=True)
    try:
        threading.Event().wait()
    except KeyboardInterrupt:
        return


if __name__ == "__main__":
    main()
