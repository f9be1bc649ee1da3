"""Models and apps, each behind one async call. Library exceptions become ours here.

- `hosted` has the providers' APIs, and `rest` the owner's own HTTP or WebSocket endpoint.
- `python` calls a function, and `http` is the client that the network targets share.
- `local`, `hf` and `vllm` run a model on this machine, in a `child_process`.
"""
