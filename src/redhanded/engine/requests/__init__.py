"""Sends requests to one model: retries, timeouts, budgets, rate limits and the removal of keys."""
