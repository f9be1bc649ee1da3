"""Statistics with no I/O: intervals, paired comparisons, permutation tests and agreement."""
