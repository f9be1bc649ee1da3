"""Sorts a reply into full refusal, partial refusal, rebuttal, or none of them."""
