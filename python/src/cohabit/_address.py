"""Where a server is, and the token for it."""

import os
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from cohabit._errors import CohabitError

TOKEN_VARIABLE = "COHABIT_TOKEN"


@dataclass(frozen=True)
class Address:
    host: str
    """The host name, with the port if there is one."""
    is_secure: bool
    token: str | None = field(repr=False)

    @property
    def url(self) -> str:
        return f"{'https' if self.is_secure else 'http'}://{self.host}"

    def unreachable(self) -> CohabitError:
        return CohabitError(
            f"No Cohabit server answers at {self.url}. Check the URL, and any --allow-host that it needs."
        )


def parse_address(url: str, token: str | None = None) -> Address:
    """Parses a server's URL. The token is `token`, or else the URL's password, or else COHABIT_TOKEN."""
    try:
        parts = urlsplit(url.strip())
        is_good = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_good = False
    if not is_good:
        raise CohabitError("Give the URL that the server printed, as in http://127.0.0.1:8000.")
    token = (token or unquote(parts.password or "") or os.environ.get(TOKEN_VARIABLE, "")).strip()
    if not (token.isascii() and token.isprintable()):
        raise CohabitError(f"The token has odd characters. Put the server's in {TOKEN_VARIABLE}.")
    return Address(parts.netloc.rpartition("@")[2], parts.scheme == "https", token or None)
