"""The figures that benchmarks' papers report. docs/guides/benchmarks.md defines them."""
