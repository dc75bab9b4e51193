"""Fills the gaps in the standard library of a Python that has no OpenSSL and no time zones."""

import hashlib
import hmac
import io
import os
import sys
from collections.abc import Buffer
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from operator import index
from typing import NoReturn

from . import _files

_FOLDER = os.path.dirname(__file__)


def install() -> None:
    vars(hashlib).setdefault("pbkdf2_hmac", pbkdf2_hmac)
    vars(hashlib)["__getattr__"] = _not_in_hashlib
    # Last, so that an author can install other rules than these.
    sys.meta_path.append(_Zones)


def pbkdf2_hmac(
    hash_name: str, password: Buffer, salt: Buffer, iterations: int, dklen: int | None = None
) -> bytes:
    """PBKDF2, as in RFC 8018."""
    size = hashlib.new(hash_name).digest_size
    length = size if dklen is None else index(dklen)
    if index(iterations) < 1 or length < 1:
        raise ValueError("iterations and dklen must be at least 1")
    key, derived = bytes(memoryview(password)), bytearray()
    while len(derived) < length:
        link, block = bytes(memoryview(salt)) + (len(derived) // size + 1).to_bytes(4), 0
        for _ in range(iterations):
            link = hmac.digest(key, link, hash_name)
            block ^= int.from_bytes(link)
        derived += block.to_bytes(size)
    return bytes(derived[:length])


def _not_in_hashlib(name: str) -> NoReturn:
    # Still an `AttributeError`, so that a library with a scrypt of its own falls back on that.
    hint = "; use hashlib.pbkdf2_hmac instead" if name == "scrypt" else ""
    raise AttributeError(f"module 'hashlib' has no attribute {name!r}{hint}")


class _Zones:
    """Unpacks the package `tzdata`, where `zoneinfo` looks for zones, when it is first imported."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != "tzdata":
            return None
        packed = f"{_FOLDER}/tzdata.tar.gz"
        if not os.path.exists(packed):
            # `zoneinfo` would take an `ImportError` to mean that there is no such zone.
            raise RuntimeError("this guest has no time zones; add `import zoneinfo` to main.py")
        # Only now, since they add to the snapshot.
        import gzip
        import tarfile

        # All at once, since a link in the archive would make a stream start again.
        with gzip.open(packed) as file:
            unpacked = io.BytesIO(file.read())
        with tarfile.TarFile(fileobj=unpacked) as archive:
            for member in archive:
                if content := archive.extractfile(member):
                    _files.keep(f"{_FOLDER}/{member.name}", content.read())
        return spec_from_file_location(name, f"{_FOLDER}/tzdata/__init__.py")


def load_zones() -> None:
    """Gives the zones to a guest that has imported `zoneinfo`, and to no other."""
    if zoneinfo := sys.modules.get("zoneinfo"):
        # A real look-up also loads the modules that each call would otherwise compile.
        zoneinfo.ZoneInfo.no_cache("Etc/UTC")
