"""Fetches a file over HTTP, waits and tries again when a server is busy, and says why it failed."""

import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress

Result = TypeVar("Result")

_TIMEOUT_SECONDS = 30
_BUSY = (429, 500, 502, 503, 504)
_PAUSES = (1, 2, 4, 8)  # seconds before each new try, where the server asks for no pause of its own
_LONGEST_PAUSE = 120


class DownloadError(DataError):
    """A download failed. `cause` says why, in a few words."""

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(url, cause)
        self.url, self.cause = url, cause

    def __str__(self) -> str:
        return f"Could not download {self.url}: {self.cause}."


def download(url: str, path: Path, label: str, progress: Progress, largest: int) -> None:
    """Write the file at `url` to `path`, which is a scratch file: a failure leaves part of it.

    Raises:
        DownloadError: The transfer failed, or the file has more than `largest` bytes.
    """
    import requests

    def transfer() -> None:
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as answer:
            answer.raise_for_status()
            size, done = _length(answer.headers.get("Content-Length")), 0
            with path.open("wb") as file:
                for chunk in answer.iter_content(1 << 16):
                    done += file.write(chunk)
                    if max(done, size or 0) > largest:
                        raise DownloadError(url, f"it is over {largest / 1e6:,.0f} MB, the limit")
                    progress(label, done, size if size and done < size else None)
            progress(label, done, done)

    progress(label, 0, None)
    with _as_download_error(url):
        with_retries(transfer)


def remote_size(url: str) -> int | None:
    """The bytes that a download would have, if the server tells. Raises DownloadError."""
    import requests

    def ask() -> int | None:
        answer = requests.head(url, allow_redirects=True, timeout=_TIMEOUT_SECONDS)
        answer.raise_for_status()
        return _length(answer.headers.get("Content-Length"))

    with _as_download_error(url):
        return with_retries(ask)


def with_retries(request: Callable[[], Result]) -> Result:
    """Call `request` again while its error holds a `response` that says the server is busy."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    for usual_pause in _PAUSES:
        try:
            return request()
        except Exception as error:  # requests and the hub's client share no narrower base
            answer = getattr(error, "response", None)
            if answer is None or answer.status_code not in _BUSY:
                raise
            pause: float = usual_pause
            with suppress(InvalidHeader):
                pause = Retry().parse_retry_after(answer.headers.get("Retry-After", "none"))
            if pause > _LONGEST_PAUSE:
                raise
        time.sleep(pause)
    return request()


def failure_cause(error: BaseException) -> str:
    """A few words on why a request failed, from the errors that led to this one."""
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    for each in chain:
        if (answer := getattr(each, "response", None)) is not None:
            pause = answer.headers.get("Retry-After")
            return f"HTTP {answer.status_code}" + (f", Retry-After: {pause}" if pause else "")
        if isinstance(each, ssl.SSLCertVerificationError):
            return f"the server's certificate is not trusted: {each.verify_message}"
        if isinstance(each, TimeoutError):
            return "the server did not answer in time"
    reasons = [getattr(each, "strerror", None) for each in reversed(chain)]
    return str(next(filter(None, reasons), "the transfer failed"))


@contextmanager
def _as_download_error(url: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise DownloadError(url, failure_cause(error)) from None


def _length(header: str | None) -> int | None:
    return int(header) if header and header.isdecimal() else None
