"""Judges of facts: a secret or a phrase is in the reply, a call was made, a condition holds."""
