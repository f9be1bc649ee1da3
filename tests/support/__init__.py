"""Servers and scripted targets that several tests share."""
