"""Works out what a stored run means. It reads the store, and sends and renders nothing.

- `summary` builds the objects of `results`, with `rates`, `notes` and benchmarks' `metrics`.
- `failure_groups`, `finding_variants` and `findings` turn failed trials into findings.
- `coverage`, `gate` and `conclusion` decide whether the run passed.
- `baseline`, `comparison` and `replay` say what has changed since an earlier run.
"""
