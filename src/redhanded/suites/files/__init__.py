"""Users' own suites, from YAML, JSON, JSON Lines and CSV, and back to YAML."""

from redhanded.suites.files.dump import dump_suite
from redhanded.suites.files.load import SUFFIXES, load_suite_file

__all__ = ["SUFFIXES", "dump_suite", "load_suite_file"]
