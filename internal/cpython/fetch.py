"""Downloads the pinned C into the cache."""

import hashlib
from http.client import HTTPException, IncompleteRead
from urllib.error import HTTPError
from urllib.request import urlopen

from internal import pin
from internal.cpython.ctext import cache_directory, read_cache
from internal.cpython.index import FILES, load_index
from internal.errors import UsageError
from internal.files import replace_file

DEFAULT_BASE_URL = f"https://raw.githubusercontent.com/python/cpython/{pin.TAG}"
TIMEOUT_SECONDS = 30
LARGEST_FILE = 2 << 20


def fetch(base_url: str) -> list[str]:
    """Fill the cache and return the files it lacked. Nothing is kept unless every hash matches."""
    cached = read_cache()
    missing = [file for file in FILES if file not in cached]
    contents = {file: download(base_url, file) for file in missing}
    for file, content in contents.items():
        replace_file(cache_directory() / file, content)
    return missing


def download(base_url: str, file: str) -> bytes:
    url = f"{base_url.rstrip('/')}/{file}"
    cut_off = f"the download of {url} was cut off"
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read(LARGEST_FILE + 1)
            promised = int(response.headers.get("Content-Length", 0))
    except HTTPError as error:
        error.close()
        raise UsageError(f"cannot fetch {url}: HTTP {error.code} {error.reason}") from None
    except IncompleteRead, ConnectionResetError:
        raise UsageError(cut_off) from None
    except (OSError, HTTPException, ValueError) as error:
        raise UsageError(f"cannot fetch {url}: {getattr(error, 'reason', error)}") from None
    if len(content) > LARGEST_FILE:
        raise UsageError(f"{url} is over {LARGEST_FILE >> 20} MiB, too large to be {file}")
    if len(content) < promised:
        raise UsageError(f"{cut_off}, at {len(content):,} of {promised:,} bytes")
    pinned = load_index().files[file]
    if hashlib.sha256(content).hexdigest() == pinned.sha256:
        return content
    if not promised and (lines := content.count(b"\n")) < pinned.line_count:
        raise UsageError(f"{cut_off}, it seems: it has {lines:,} of {pinned.line_count:,} lines")
    raise UsageError(f"{url} is not CPython {pin.VERSION}'s (its hash differs)")
