"""Fetches one file into the cache: whole and checked, or not at all."""

import hashlib
import os
import urllib.request
import uuid
from contextlib import suppress
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError, URLError

from redhanded.core.formatting import excerpt
from redhanded.inputs.rows import MAX_DATA_BYTES

TIMEOUT = 15.0  # seconds of silence


class DownloadError(Exception):
    """A download failed. The message is a clause that says why."""


def download(url: str, to: Path, sha256: str = "", token: str = "") -> None:
    partial = to.with_name(f".{uuid.uuid4().hex}.part")
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        got = _save(url, partial, token)
        if sha256 and got != sha256:
            raise DownloadError(f"what came has the sha256 {got}, and not {sha256}")
        partial.replace(to)
    except HTTPError as error:
        error.close()
        raise DownloadError(f"the server answered {error.code}") from None
    except IncompleteRead:
        raise DownloadError("the connection broke off") from None
    except (HTTPException, ValueError):  # whose text may hold a proxy's password
        raise DownloadError("the address, the proxy or the answer is malformed") from None
    except OSError as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise DownloadError(excerpt(str(cause), 160)) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _save(url: str, path: Path, token: str) -> str:
    if not url.lower().startswith(("http://", "https://")):
        raise DownloadError("its address does not start with http:// or https://")
    request = urllib.request.Request(url, headers={"User-Agent": "redhanded"})
    if token:  # large files are redirected to another host, which must not see it
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    digest, size = hashlib.sha256(), 0
    # A new opener, since the shared one keeps the proxies of its first use.
    with urllib.request.build_opener().open(request, timeout=TIMEOUT) as response:
        if response.headers.get_content_type() == "text/html":
            raise DownloadError("a web page came in its place, perhaps from a proxy")
        promised = response.length or 0
        with path.open("wb") as file:
            while chunk := response.read(2**18):
                size += len(chunk)
                if max(size, promised) > MAX_DATA_BYTES:
                    raise DownloadError(f"it is over the limit of {MAX_DATA_BYTES // 2**20} MB")
                digest.update(chunk)
                file.write(chunk)
            file.flush()
            os.fsync(file.fileno())
    if size < max(promised, 1):
        raise IncompleteRead(b"")
    return digest.hexdigest()
