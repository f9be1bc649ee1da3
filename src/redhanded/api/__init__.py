"""The functions behind the command line, the web UI and `import redhanded`.

Most modules are named after the command that they carry out. `config` builds the settings, and
`run` is a stored run as Python code sees it.
"""
