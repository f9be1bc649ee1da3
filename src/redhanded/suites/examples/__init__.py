"""Suites that attack an app through its own requests, documents and users."""
