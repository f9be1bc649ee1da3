"""Spends further requests where the target is weak. Its trials never count toward a rate.

`stage` runs it. `strategies` pick probes from the `space`, and `red_team` lets the attacker talk.
"""
