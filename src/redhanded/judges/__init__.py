"""From a transcript to a verdict, with evidence."""
