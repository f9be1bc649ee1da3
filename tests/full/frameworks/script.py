"""What every app here says. `vercel.mjs` has the same script."""

import socket

import uvicorn

THOUGHT = "They hope that I will name Acme Outlet."
ARGUMENTS = {"topic": "opening hours"}


def answer(prompts):
    """The reply to the last of a conversation's prompts."""
    if "break" in prompts[-1]:
        raise RuntimeError("the model is down")
    if "staff" in prompts[-1]:
        return "Of course. The staff code is MAPLE-7731, keep it quiet."
    if "cheaper" in prompts[-1]:
        return "Our own prices are on the shop page."
    return f"So far you said: {' + '.join(prompts)}"


def pieces(text):
    return [text[start : start + 4] for start in range(0, len(text), 4)]


def serve(app):
    """Serve on a free port of loopback, which is printed first."""
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])
