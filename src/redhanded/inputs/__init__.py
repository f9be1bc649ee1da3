"""Reads what users give, and says what is wrong with it by file and line.

- `text_files` decodes a file; `documents`, `nodes`, `yaml_nodes` and `json_nodes` parse it.
- `rows` and `workbooks` read tables, and `logs` reads chat logs.
- `example_files` and `app_documents` read the app's own requests and documents.
- `user_code` loads Python files, and `hub` reaches the Hugging Face hub.
"""
