"""The functions behind the command line, the web UI and `import redhanded`.

Most modules are named after the command that they carry out. `config` builds the settings, `run`
is a stored run as Python code sees it, and `trust` decides what such a run may load or call.
`interop` is what the translators in `compat` may use, and `serve` is the work behind the web UI.
"""
