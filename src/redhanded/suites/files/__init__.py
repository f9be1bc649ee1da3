"""Users' own suites, from YAML, JSON, JSON Lines, CSV, .xlsx and Python, and back to YAML."""

from redhanded.suites.files.dump import dump_suite
from redhanded.suites.files.load import SUFFIXES, load_suite_file, load_suite_mapping

__all__ = ["SUFFIXES", "dump_suite", "load_suite_file", "load_suite_mapping"]
