"""AVISE's command line, files and Python classes. A SET is AVISE's word for a suite.

`registry`, `pipelines`, `connectors`, `evaluators`, `reportgen`, `models` and `utils` mirror
AVISE's modules. `command` reads the flags, and `planning` makes a `job` of them, with a target
(`targets`) and a suite (`catalogue`, `set_files`, `suites`). `judges` decides a user's cases,
`custom_set` and `adversarial` drive the adaptive runs, and `results` reads a run back. `plugins`
names what a stored run needs in order to resume.
"""
