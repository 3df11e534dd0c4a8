"""Locations without their credentials.

A password may hold any character unescaped, so no URL parser can be trusted to find its end. Where a text can be a
password or something harmless, it goes.
"""

import re

_SCHEME = re.compile(r"(?<![\w+.-])([\w+.-]*)://")
_WITHOUT_USERS = ("file", "local", "zip", "tar", "libarchive")
# In Azure's form, container@account.service.core.windows.net, the @ ends no credential.
_AZURE = ("abfs", "abfss", "wasb", "wasbs", "az", "adl")
_CONTAINER = re.compile(r"(?:[a-z0-9][a-z0-9-]{1,62}|\$(?:root|web|logs)|[\w-]+(?=@onelake\.))@[\w.-]+(?:[/?]|$)")
_USER = re.compile(r"(?!\[)[^:/]*:")
_TOKEN = re.compile(r"^[^/?#]*@")
_PARAMETER = re.compile(r"\?[^=]*=|;\s*(?i:pwd|password)=")
_QUERY = re.compile(r"\?|;\s*(?i:pwd|password)=")
_WEB_ADDRESS = re.compile(r"(?:[^/?#]*@)?([\w.-]+(?::\d+)?/[^?@]*)\?[\w.-]+=")


def redact(location: str) -> str:
    """A location without the user-info and the query string of any URL in it."""
    kept, rest, start = "", location, None
    while found := _SCHEME.search(rest):
        kept, rest = kept + rest[: found.end()], rest[found.end() :]
        start = start or len(kept)
        if (scheme := found[1].lower()) not in _WITHOUT_USERS:
            rest = _without_user(rest, scheme)
    whole = kept + rest
    query = _QUERY.search(whole, start) if start else None
    return whole[: query.start()] if query else whole


def _without_user(address: str, scheme: str) -> str:
    if scheme in _AZURE and _CONTAINER.match(address):
        return address
    before, at, after = address.rpartition("@")
    if not at or not _USER.match(before):
        return _TOKEN.sub("", address)
    if not _PARAMETER.search(before):
        return after
    # The last @ either ends a password or stands in a parameter, so there may be a secret on each side of it.
    web = _WEB_ADDRESS.match(address) if scheme in ("http", "https") else None
    return web[1] if web else "…"
