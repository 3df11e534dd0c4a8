"""What reads over a network share: retries, and errors free of credentials."""

import re
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote, unquote

from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from prefect_parsimony.schema.redaction import redact

ATTEMPTS = 4
FIRST_WAIT_SECONDS = 0.5

T = TypeVar("T")


def with_retries(read: Callable[[], T], is_transient: Callable[[BaseException], bool]) -> T:
    wait = wait_exponential(multiplier=FIRST_WAIT_SECONDS)
    retry = retry_if_exception(is_transient)
    return Retrying(stop=stop_after_attempt(ATTEMPTS), wait=wait, retry=retry, reraise=True)(read)


def safe_cause(error: BaseException, url: str, *others: str) -> str:
    """The first line of a library's error, less every word that `redact` takes out of `url`, and any `others`."""
    text = str(error).strip().partition("\n")[0] or type(error).__name__
    text = re.sub(r"\S+://\S+", lambda found: redact(found[0]), text.replace(url, redact(url)))
    secrets = set(_words(url)) - set(_words(redact(url))) | set(others)
    spellings = {spelling for word in secrets for spelling in (word, unquote(word), quote(word, safe=""))}
    for secret in sorted(spellings, key=len, reverse=True):
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "***", text)
    return text.rstrip(".")


def _words(url: str) -> list[str]:
    """The parts of a URL, less the keys of its query string."""
    return re.findall(r"[^:/@?&#;]+", re.sub(r"(?<=[?&;])\w+=", "", url))
