"""usage: check_macho.py arm64|amd64 EXECUTABLE

Checks what macOS checks before it starts a program: header, libraries and signature.
"""

import hashlib
import struct
import sys
from pathlib import Path

CPUS = {"arm64": 0x0100000C, "amd64": 0x01000007}
MAGIC, EXECUTABLE = 0xFEEDFACF, 2
LOAD_DYLIB, CODE_SIGNATURE, BUILD_VERSION = 0xC, 0x1D, 0x32
CODE_DIRECTORY, AD_HOC, HARDENED, SHA_256 = 0xFADE0C02, 0x2, 0x10000, 2


def demand(holds: bool, problem: str) -> None:
    if not holds:
        sys.exit(f"error: {sys.argv[2]} {problem}")


def check_signature(file: bytes, start: int) -> None:
    directory = start + struct.unpack_from(">I", file, start + 16)[0]
    fields = struct.unpack_from(">9I4B", file, directory)
    magic, _, _, flags, hashes, _, _, pages, signed, _, kind, _, page_bits = fields
    demand(magic == CODE_DIRECTORY and kind == SHA_256, "has an unknown kind of signature")
    demand(flags & AD_HOC != 0, "is not signed ad hoc")
    demand(flags & HARDENED == 0, "asks for the hardened runtime, which kills wasmtime")
    demand(signed == start, "is not signed to its end")
    size = 1 << page_bits
    code = file[:signed]
    actual = b"".join(hashlib.sha256(code[n : n + size]).digest() for n in range(0, signed, size))
    demand(file[directory + hashes :][: 32 * pages] == actual, "does not match its signature")
    print(f"signed ad hoc, and {pages} pages match")


def main(arch: str, file: bytes) -> None:
    magic, cpu, _, kind, count = struct.unpack_from("<5I", file)
    demand((magic, cpu, kind) == (MAGIC, CPUS[arch], EXECUTABLE), f"is no program for {arch}")
    position, is_signed = 32, False
    for _ in range(count):
        command, size, first, second = struct.unpack_from("<4I", file, position)
        if command == LOAD_DYLIB:
            library = file[position + first : position + size].rstrip(b"\0").decode()
            demand(library.startswith("/usr/lib/"), f"needs {library}, which macOS lacks")
            print(f"links {library}")
        elif command == BUILD_VERSION:
            print(f"needs macOS {second >> 16}.{second >> 8 & 0xFF}")
        elif command == CODE_SIGNATURE:
            check_signature(file, first)
            is_signed = True
        position += size
    demand(is_signed or arch == "amd64", "is not signed, which Apple silicon demands")


main(sys.argv[1], Path(sys.argv[2]).read_bytes())
