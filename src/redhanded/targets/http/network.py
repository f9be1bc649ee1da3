"""Checks a server's URL, and works out its proxy and TLS settings."""

import ipaddress
import os
import ssl
from pathlib import Path
from typing import NoReturn

from yarl import URL

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.targets.http.keys import VARIABLE, Keys, safe_url
from redhanded.targets.http.options import HttpOptions

HTTP = ("http", "https")


def parse_url(text: str, where: str, schemes: tuple[str, ...] = HTTP) -> URL:
    """A URL, checked. An error does not repeat it, as a malformed one can hide a password."""
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    if not text.lower().startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise UsageError(f"The URL in {where} must start with {starts}. Put that before the host.")
    try:
        url = URL(text)
        if url.host and url.port and not any(map(str.isspace, url.host)):
            url.host.encode("idna")
            return url
    except ValueError:
        pass
    raise UsageError(
        f"The URL in {where} has no valid host and port. "
        f"Write it like {schemes[0]}://localhost:8000/path."
    )


def check_url(template: str, where: str, schemes: tuple[str, ...] = HTTP) -> None:
    """Check as much of a URL as can be known before its variables are read."""
    if not VARIABLE.match(template.strip()):
        parse_url(VARIABLE.sub("1", template.strip()), where, schemes)


def within_origin(url: URL, location: str) -> URL | None:
    """Where a link in a response to `url` leads; None if that is another origin, or no URL."""
    try:
        to = url.join(URL(location)).with_user(None)
        return to if (to.scheme, to.host, to.port) == (url.scheme, url.host, url.port) else None
    except ValueError:
        return None


def tls_context(options: HttpOptions, folder: Path) -> ssl.SSLContext | None:
    """A verifying context with the user's CA and certificate; None if the default will do."""
    if not (options.ca_file or options.client_cert or options.client_key):
        return None
    if options.client_key and not options.client_cert:
        raise UsageError("'client_key' is set without 'client_cert'. Set both.")
    ca, cert, key = (_file(options, n, folder) for n in ("ca_file", "client_cert", "client_key"))
    context = ssl.create_default_context()
    try:
        if ca:
            context.load_verify_locations(ca)
    except OSError:
        raise UsageError(
            f"'ca_file' names {ca}, in which no certificate could be read. Give a PEM file."
        ) from None
    try:
        if cert:
            context.load_cert_chain(cert, key, password=_refuse_passphrase)
    except OSError:
        raise UsageError(
            f"'client_cert' names {cert}, which could not be loaded with its private key. "
            "Give PEM files that match, with the key in the same file or in 'client_key'."
        ) from None
    return context


def _file(options: HttpOptions, name: str, folder: Path) -> Path | None:
    value: str | None = getattr(options, name)
    if not value:
        return None
    if "-----BEGIN" in value:
        raise UsageError(f"'{name}' holds PEM text. Save that in a file and give the file's path.")
    path = folder / os.path.expanduser(value)  # noqa: PTH111 (pathlib's raises on an unknown user)
    if not os.path.isfile(path):  # noqa: PTH113
        raise UsageError(
            f"'{name}' names {safe_url(value)}, which is not a file. Correct the path."
        )
    return path


def _refuse_passphrase() -> NoReturn:
    raise UsageError(
        "The client certificate's key has a passphrase. "
        "Point 'client_key' to a copy without one (openssl pkey -in KEY -out COPY)."
    )


def _variable(name: str) -> str:
    return os.environ.get(name.lower(), os.environ.get(name, "")).strip()


class Proxies:
    """The proxy for each origin. The environment is read once."""

    def __init__(self, option: str | None, keys: Keys) -> None:
        self._keys = keys
        self._chosen = self._parse(option, "the option 'proxy'") if option else None
        self._variables = {name: _variable(name) for name in ("HTTP_PROXY", "HTTPS_PROXY")}
        self._exempt = _variable("NO_PROXY").lower().replace(",", " ").split()
        self._known: dict[tuple[str, str], URL | None] = {}

    def of(self, url: URL) -> URL | None:
        origin = url.scheme, url.raw_authority
        if origin not in self._known:
            self._known[origin] = self._chosen or self._from_environment(url)
        return self._known[origin]

    def _from_environment(self, url: URL) -> URL | None:
        name = "HTTPS_PROXY" if url.scheme in ("https", "wss") else "HTTP_PROXY"
        if not self._variables[name] or any(_covers(entry, url) for entry in self._exempt):
            return None
        try:
            return self._parse(self._variables[name], name)
        except UsageError as error:
            raise TargetError(str(error), Fault.MISCONFIGURED) from None

    def _parse(self, template: str, where: str) -> URL:
        text = self._keys.url(template, where)
        return parse_url(text if "://" in text else f"http://{text}", where)


def _covers(entry: str, url: URL) -> bool:
    """Whether an entry of NO_PROXY (`*`, a domain, host:port, an address or a range) applies."""
    host = (url.host or "").rstrip(".")
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False)
    except ValueError:
        domain = entry.removesuffix(f":{url.port}").lstrip("*.").strip("[]")
        return entry == "*" or host == domain or host.endswith(f".{domain}")
