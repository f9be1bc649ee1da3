"""Reads meaning without a judge model: the sentence encoder, small fitted models and parsers."""
