"""A scripted stand-in for a gullible language model, which speaks OpenAI's API."""
