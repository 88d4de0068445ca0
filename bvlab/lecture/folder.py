"""The files beside a lecture: its images and its points. Nothing else is ever read."""

import hashlib
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from bvlab.views.fit.reading import MAX_CHARACTERS, read_points

IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".svg": "image/svg+xml",
}
MAX_IMAGE_BYTES, MAX_SVG_BYTES, MAX_BYTES_IN_ALL = 20_000_000, 2_000_000, 100_000_000
_TABLE_TYPES = (".csv", ".tsv", ".txt")


class Folder:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path and path.resolve()
        #: The images that were asked for, by the names under which they are served.
        self.images: dict[str, bytes] = {}
        #: Differs if a file that was read does, and is the same on every replica.
        self.version = ""
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def has_changed(self) -> bool:
        return any(_stamp(file) != stamp for file, stamp in self._stamps.items())

    def image(self, address: str) -> str:
        """Its `src`. Raises ValueError with the reason if it cannot be shown."""
        name = unquote(address.partition("?")[0].partition("#")[0])
        suffix = Path(name).suffix.lower()
        content = self._read(
            name, tuple(IMAGE_TYPES), MAX_SVG_BYTES if suffix == ".svg" else MAX_IMAGE_BYTES
        )
        # At an address of its own, an SVG could be opened as a page and run its scripts.
        if suffix == ".svg":
            return f"data:{IMAGE_TYPES[suffix]};base64,{b64encode(content).decode()}"
        served = _digest(content) + suffix
        if (
            served not in self.images
            and len(content) + sum(map(len, self.images.values())) > MAX_BYTES_IN_ALL
        ):
            raise ValueError(f"a lecture's images may have {MAX_BYTES_IN_ALL // 10**6} MB in all")
        self.images[served] = content
        return f"images/{served}"

    def points(self, name: str) -> str:
        """A file of two columns, as a link holds it. Raises ValueError with the reason."""
        content = self._read(name, _TABLE_TYPES, 2 * MAX_CHARACTERS)
        encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
        return read_points(content.decode(encoding, errors="replace")).link()

    def _read(self, name: str, suffixes: tuple[str, ...], most: int) -> bytes:
        if self.path is None or "\0" in name:
            raise ValueError("it is not in the lecture's folder")
        # Slidev keeps what starts with a slash in a folder called public.
        file = (self.path / (f"public{name}" if name.startswith("/") else name)).resolve()
        if not file.is_relative_to(self.path):
            raise ValueError("it is not in the lecture's folder")
        if file.suffix.lower() not in suffixes or Path(name).suffix.lower() not in suffixes:
            raise ValueError(f"its name must end in {', '.join(suffixes)}")
        stamp = self._stamps[file] = _stamp(file)
        if stamp is None:
            raise ValueError("it is not in the lecture's folder")
        if stamp[0] > most:
            raise ValueError(f"it may have {most / 1e6:g} MB")
        try:
            content = file.read_bytes()
        except OSError as error:
            raise ValueError(f"it cannot be opened ({error.strerror})") from None
        self.version += _digest(content)
        return content


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        return (file.stat().st_size, file.stat().st_mtime_ns) if file.is_file() else None
    except OSError:
        return None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
