"""Providers' APIs, each a small adapter over `base.Hosted`."""
