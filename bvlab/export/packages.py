"""The pinned packages that a site is built from. npm and pip fetch them once."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

_WASM = "pyemscripten_2026_0_wasm32"
_SECONDS_TO_FETCH = 600


@dataclass(frozen=True)
class Package:
    #: As its client takes it: with @ for npm, and with == for pip.
    name: str
    file: str
    sha256: str

    def path(self) -> Path:
        """Raises ValueError if it is not in the cache and cannot be fetched."""
        path = user_cache_path("bvlab", appauthor=False) / self.file
        if not self._is(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                self._fetch(Path(folder))
                Path(folder, self.file).replace(path)
        return path

    def _is(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256

    def _command(self) -> list[str]:
        if "==" not in self.name:
            if not (npm := shutil.which("npm")):
                raise ValueError(f"The export needs npm, to fetch {self.name}. Install Node.js.")
            return [npm, "pack", "--ignore-scripts", self.name]
        on_path = shutil.which("pip") or shutil.which("pip3") or ""
        pip = [sys.executable, "-m", "pip"] if find_spec("pip") else [on_path]
        if not pip[0]:
            raise ValueError(
                f"The export needs pip, to fetch {self.name}. Run python -m ensurepip."
            )
        target = ["--platform", _WASM, "--python-version", "3.14", "--only-binary=:all:"]
        return [*pip, "download", "--no-deps", *target, self.name]

    def _fetch(self, folder: Path) -> None:
        command = self._command()
        print(f"Fetching {self.name}", file=sys.stderr)
        try:
            subprocess.run(
                command, cwd=folder, capture_output=True, check=True, timeout=_SECONDS_TO_FETCH
            )
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
            said = (error.stderr or b"").decode(errors="replace").strip().splitlines()[-4:]
            advice = f"{self.name} could not be fetched. The first export needs the network."
            raise ValueError("\n".join([advice, *said])) from None
        if not self._is(folder / self.file):
            raise ValueError(f"What was fetched for {self.name} is not the file that bvlab pins.")


PYODIDE = Package(
    "pyodide@314.0.8",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
FONT = Package(
    "@fontsource-variable/source-sans-3@5.3.2",
    "fontsource-variable-source-sans-3-5.3.2.tgz",
    "da1a5c9149222b5b58abdaf30866bcb4ef821bacf8d4302037b6e088f3300a19",
)
#: A third of the size of the whole library, with all the kinds of chart that bvlab draws.
PLOTLY = Package(
    "plotly.js-cartesian-dist-min@4.1.1",
    "plotly.js-cartesian-dist-min-4.1.1.tgz",
    "c5f9a84666b97e571a04de689e09319869e60900e265c89eac2f71d0b5a0de88",
)
#: Pyodide's package comes without the texts of its licences.
LICENCE_TEXTS = Package(
    "spdx-license-list@6.12.0",
    "spdx-license-list-6.12.0.tgz",
    "54cc8d13086187333ca1457c8edaa06d9a412144f076aa7f7c1b59c4f3b0a1ef",
)
WHEELS = (
    Package(
        "numpy==2.6.0",
        f"numpy-2.6.0-cp314-cp314-{_WASM}.whl",
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    ),
    Package(
        "contourpy==1.4.0",
        f"contourpy-1.4.0-cp314-cp314-{_WASM}.whl",
        "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
    ),
    Package(
        "segno==1.6.6",
        "segno-1.6.6-py3-none-any.whl",
        "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7",
    ),
)
