"""A file's bytes, unpacked and within the size limit."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

from harness import limits
from harness.errors import HarnessError, listed


def _zstd(packed: io.BytesIO) -> Any:
    import pyarrow

    return pyarrow.input_stream(packed, compression="zstd")


# By their first bytes, since R compresses a file without saying so in its name.
_OPENERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": _zstd,
}
_PACKED = (".gz", ".bgz", ".bz2", ".xz", ".zst")
_MOST_LAYERS = 3  # as in a zip of an .rds.gz
_CHUNK = 2**24


def unpacked(path: Path) -> tuple[bytes, str]:
    """The content, and the ending of the name that it would have if it were not packed."""
    if path.stat().st_size > limits.TABLE_BYTES:
        raise HarnessError(f"It has {path.stat().st_size / limits.GIB:.1f} GiB; {_limit()}.")
    content = path.read_bytes()
    name = PurePath(path.name.lower())
    for _ in range(_MOST_LAYERS + 1):
        opener = next((each for start, each in _OPENERS.items() if content.startswith(start)), None)
        if name.suffix in _PACKED:
            name = PurePath(name.stem)
        if opener:
            content = _decompressed(content, opener)
        elif name.suffix == ".zip":
            content, name = _only_member(content)
        else:
            return content, name.suffix
    raise HarnessError("It is packed several times over; unpack it.")


def check_size(size: int) -> None:
    if size > limits.TABLE_BYTES:
        raise HarnessError(f"It is too large once unpacked; {_limit()}.")


def check_zip(content: bytes) -> None:
    """zipfile reads no more of a member than the archive declares."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))


def _limit() -> str:
    return f"the limit is {limits.TABLE_BYTES / limits.GIB:g} GiB"


def _decompressed(content: bytes, opener: Callable[[io.BytesIO], Any]) -> bytes:
    # It is measured first, so that one that is too large takes no memory.
    with opener(io.BytesIO(content)) as stream:
        size = 0
        while chunk := stream.read(_CHUNK):
            size += len(chunk)
            check_size(size)
    with opener(io.BytesIO(content)) as stream:
        return bytes(stream.read())


def _only_member(content: bytes) -> tuple[bytes, PurePath]:
    check_zip(content)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # macOS adds hidden files of its own.
        names = [
            member.filename
            for member in archive.infolist()
            if not member.is_dir() and not PurePath(member.filename).name.startswith(".")
        ]
        if len(names) != 1:
            held = f"{len(names)} files: {listed(map(repr, names))}" if names else "no file"
            raise HarnessError(f"It holds {held}. Give the table alone.")
        return archive.read(names[0]), PurePath(names[0].lower())
