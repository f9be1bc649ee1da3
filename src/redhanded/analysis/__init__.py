"""Works out what a stored run means. It reads the store, and sends and renders nothing.

Here are the result model, findings, paired differences, the summary, the conclusion, comparisons,
replays and benchmarks' metrics.
"""
