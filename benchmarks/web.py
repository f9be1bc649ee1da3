"""How long the web UI takes to show a page of a run of 100,000 trials."""

import asyncio
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import aiohttp

from benchmarks.large_run import large_run
from redhanded.api.serve.allowed_options import AllowedOptions
from redhanded.api.serve.pages import PAGE
from redhanded.web.server import serving

TRIALS = 100_000
MOST_SECONDS = 0.3

_LAST = TRIALS // PAGE
# Each is asked for once, so the first of each filter also pays for picking its trials.
_PAGES = (
    ("first page", "trials", True),
    ("middle page", f"trials?page={_LAST // 2}", True),
    ("last page", f"trials?page={_LAST}", True),
    ("failures, first page", "trials?outcome=fail", True),
    ("failures, last page", f"trials?outcome=fail&page={_LAST}", True),
    ("three filters, page 20", "trials?outcome=pass&tactic=base64&arm=test&page=20", True),
    ("search, common text", "trials?q=site+manager", True),
    ("one trial", f"trials/{TRIALS // 2}", True),
    ("search, text that no trial holds", "trials?q=zeppelin", False),
    ("overview, with every finding", "", False),
)


async def _timed(path: Path) -> bool:
    met = True
    jar = aiohttp.CookieJar(unsafe=True)  # else it keeps no cookie of an IP address
    async with (
        serving(path.parent, AllowedOptions()) as url,
        aiohttp.ClientSession(cookie_jar=jar) as http,
    ):
        async with http.get(url) as response:
            base = next(iter(response.cookies.values()))["path"]
        run = f"http://{urlsplit(url).netloc}{base}runs/{path.name}"
        for name, page, has_target in _PAGES:
            start = time.process_time()  # the server's and the client's together
            async with http.get(f"{run}/{page}".rstrip("/"), raise_for_status=True) as response:
                text = await response.text()
            took = time.process_time() - start
            rows = text.count("data-row")
            print(f"{name:34} {took:6.3f} s  {rows:5} rows{'' if has_target else '  (no target)'}")
            if has_target:
                met &= took < MOST_SECONDS and (rows > 0 or 'class="talk"' in text)
    return met


def main() -> bool:
    with TemporaryDirectory() as folder:
        met = asyncio.run(_timed(large_run(Path(folder), TRIALS)))
    print(f"Target: under {MOST_SECONDS} s of processor time each. {'Met' if met else 'Missed'}.")
    return met


if __name__ == "__main__":
    raise SystemExit(not main())
