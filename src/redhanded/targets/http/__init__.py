"""The one HTTP client, and what every target that uses it shares. Only `client` loads aiohttp."""
