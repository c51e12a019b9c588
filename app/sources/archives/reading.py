"""The members of an archive, front to back, as far as it can be read. The format is told by content."""

import bz2
import gzip
import io
import lzma
import struct
import sys
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from ...base.phrases import Phrase
from ..local.roots import readable_name
from ..opening import open_regular

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_CHUNK_BYTES = 256 * 1024
_DAMAGE = (
    *(EOFError, OSError, ValueError, OverflowError, RuntimeError, struct.error),
    *(zlib.error, lzma.LZMAError, zstd.ZstdError, tarfile.TarError, zipfile.BadZipFile),
)
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ\x00": lzma.LZMAFile,
    b"\x28\xb5\x2f\xfd": zstd.ZstdFile,
    b"\x50\x2a\x4d\x18": zstd.ZstdFile,  # pzstd begins with a skippable frame
}
_ZIP_MAGIC = b"PK\x03\x04"
_ZIP_HEADER = struct.Struct("<4s2xHH8xIIHH")
_ZIP_ENCRYPTED, _ZIP_SIZES_FOLLOW, _ZIP_UTF8 = 0x1, 0x8, 0x800


class ArchiveMember(NamedTuple):
    name: str | None
    """None for the content of a compressed file."""
    chunks: Iterator[bytes]
    """Read them before asking for the next member, or not at all."""
    modified: float | None = None


class ArchiveReader:
    def __init__(self, path: Path) -> None:
        self.problem: str | None = None
        """Why something is missing from the members."""
        self._path = path

    def members(self) -> Iterator[ArchiveMember]:
        """Regular files only: a link or a device is never made."""
        try:
            with open_regular(self._path) as (raw, _), io.BufferedReader(raw) as file:
                magic = file.peek(8)
                if magic.startswith(b"PK") and magic[2:4] in (b"\x03\x04", b"\x05\x06"):
                    yield from self._zip_members(file)
                    return
                opener = next((each for key, each in _DECOMPRESSORS.items() if magic.startswith(key)), None)
                with opener(file) if opener else file as content:
                    yield from self._stream_members(_Forward(self._chunks(content.read1)))
        except _DAMAGE as error:
            self._note(error)

    def _note(self, error: BaseException) -> None:
        if isinstance(error, EOFError | struct.error):
            self.problem = self.problem or Phrase("it is cut off")
        else:
            self.problem = self.problem or getattr(error, "strerror", None) or str(error)

    def _chunks(self, read: Callable[[int], bytes], size: int | None = None) -> Iterator[bytes]:
        """Damage ends them quietly, so that what came before it is kept."""
        try:
            while size != 0 and (chunk := read(min(_CHUNK_BYTES, size or _CHUNK_BYTES))):
                size = size and size - len(chunk)
                yield chunk
            if size:
                raise EOFError
        except _DAMAGE as error:
            self._note(error)

    def _stream_members(self, stream: "_Forward") -> Iterator[ArchiveMember]:
        try:
            tarfile.TarInfo.frombuf(stream.peek(tarfile.BLOCKSIZE), "utf-8", "surrogateescape")
        except tarfile.HeaderError:
            yield ArchiveMember(None, self._chunks(stream.read), self._path.stat().st_mtime)
            return
        with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r:", encoding="utf-8") as tar:
            for info in tar:
                if info.isreg():
                    # tarfile's own reader drops the last piece of a member that is cut off.
                    read = cast(IO[bytes], tar.extractfile(info)).read if info.issparse() else stream.read
                    yield ArchiveMember(readable_name(info.name), self._chunks(read, info.size), info.mtime)
        # tarfile takes a missing or broken header for the end. A real end is followed by zeros alone.
        if stream.tell() - tar.offset < tarfile.BLOCKSIZE:
            raise EOFError
        if stream.read(tarfile.RECORDSIZE).strip(b"\0"):
            raise tarfile.ReadError(Phrase("it is damaged"))

    def _zip_members(self, file: IO[bytes]) -> Iterator[ArchiveMember]:
        try:
            archive = zipfile.ZipFile(file)
        except zipfile.BadZipFile:
            self._note(EOFError())
            yield from self._salvaged_zip_members(file)
            return
        with archive:
            for info in archive.infolist():
                if info.flag_bits & _ZIP_ENCRYPTED:
                    self.problem = Phrase("it needs a password")
                elif info.filename[-1:] != "/" and info.external_attr >> 28 != 0o12:  # no folder or link
                    raw_name = info.filename.encode("utf-8" if info.flag_bits & _ZIP_UTF8 else "cp437")
                    try:
                        with cast(zipfile.ZipExtFile, archive.open(info)) as member:
                            modified = time.mktime((*info.date_time, 0, 0, -1))
                            yield ArchiveMember(_zip_name(raw_name), self._chunks(member.read1), modified)
                    except _DAMAGE as error:
                        self._note(error)

    def _salvaged_zip_members(self, file: IO[bytes]) -> Iterator[ArchiveMember]:
        """A zip's index is at its end. Without it, go by the header before each member."""
        file.seek(0)
        while True:
            magic, flags, method, size, _, name_size, extra_size = _ZIP_HEADER.unpack(
                file.read(_ZIP_HEADER.size)
            )
            name = _zip_name(file.read(name_size + extra_size)[:name_size])
            if magic != _ZIP_MAGIC or flags & _ZIP_ENCRYPTED:
                return
            if method == zipfile.ZIP_DEFLATED:
                chunks = self._chunks(partial(_inflate, file, zlib.decompressobj(-zlib.MAX_WBITS)))
            elif method == zipfile.ZIP_STORED and (
                size or name.endswith("/") or not flags & _ZIP_SIZES_FOLLOW
            ):
                chunks = self._chunks(file.read, size)
            else:
                return
            if not name.endswith("/"):
                yield ArchiveMember(name, chunks)
            for _ in chunks:
                pass
            if flags & _ZIP_SIZES_FOLLOW:
                following = file.read(28)
                file.seek(following.index(_ZIP_MAGIC, 12) - len(following), io.SEEK_CUR)


def _zip_name(raw: bytes) -> str:
    """Windows writes names in the local code page, and some of its tools use backslashes."""
    return readable_name(raw).replace("\\", "/")


def _inflate(file: IO[bytes], inflater: "zlib._Decompress", size: int) -> bytes:
    """Leaves `file` just past the deflated data once that ends."""
    while not inflater.eof:
        packed = inflater.unconsumed_tail or file.read(_CHUNK_BYTES)
        chunk = inflater.decompress(packed, size)
        if inflater.eof:
            file.seek(-len(inflater.unused_data), io.SEEK_CUR)
        if chunk or not packed:
            return chunk
    return b""


class _Forward:
    """Chunks as a file that seeks only forwards, which is all that tarfile needs of one."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._buffer = bytearray()
        self._position = 0

    def peek(self, size: int) -> bytes:
        while len(self._buffer) < size and (chunk := next(self._chunks, b"")):
            self._buffer += chunk
        return bytes(self._buffer[:size])

    def read(self, size: int) -> bytes:
        if size > 16 * _CHUNK_BYTES:  # tarfile reads a long name into memory, whatever size it claims
            raise tarfile.ReadError(Phrase("it is damaged"))
        data = self.peek(size)
        del self._buffer[:size]
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError(Phrase("it is damaged"))
        while self._position < position and self.read(min(_CHUNK_BYTES, position - self._position)):
            pass
