"""Models and apps, each behind one async call. Library exceptions become ours here."""
