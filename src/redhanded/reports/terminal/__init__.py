"""Terminal output: progress, a run's summary, comparisons and dry runs."""
