"""Judges of meaning, such as a refusal or a false claim. They use a reader or the judge model."""
