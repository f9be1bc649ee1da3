"""Reads text for the judges and the reports, and gives no verdict itself.

It normalises, splits sentences, detects the language, tells quoting from saying, matches phrases
and numbers, and finds and masks secrets.
"""
