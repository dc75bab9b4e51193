"""usage: check_pe.py EXECUTABLE

Checks that a program is for Windows on Arm, and needs no library that Windows lacks.
"""

import re
import struct
import sys
from pathlib import Path

ARM64, IMPORT_SIZE, SECTION_SIZE = 0xAA64, 20, 40
SYSTEM = r"(api-ms-win-.*|advapi32|bcrypt|bcryptprimitives|kernel32|ntdll|userenv|ws2_32)\.dll"


def demand(holds: bool, problem: str) -> None:
    if not holds:
        sys.exit(f"error: {sys.argv[1]} {problem}")


def main(file: bytes) -> None:
    header = struct.unpack_from("<I", file, 0x3C)[0]
    magic, machine, count, _, _, _, size = struct.unpack_from("<4sHHIIIH", file, header)
    demand((magic, machine) == (b"PE\0\0", ARM64), "is no program for Windows on Arm")
    table = header + 24 + size
    sections = [struct.unpack_from("<8x4I", file, table + n * SECTION_SIZE) for n in range(count)]

    def offset(address: int) -> int:
        return next(
            int(at + address - base) for _, base, n, at in sections if 0 <= address - base < n
        )

    entry = offset(struct.unpack_from("<I", file, header + 24 + 120)[0])
    while name := struct.unpack_from("<I", file, entry + 12)[0]:
        library = file[offset(name) :].partition(b"\0")[0].decode().lower()
        demand(bool(re.fullmatch(SYSTEM, library)), f"needs {library}, which Windows may lack")
        print(f"links {library}")
        entry += IMPORT_SIZE


main(Path(sys.argv[1]).read_bytes())
