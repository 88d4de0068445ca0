"""`bvlab preview`: an exported site, on this computer alone."""

import argparse
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class _Files(SimpleHTTPRequestHandler):
    # Python would ask the system, and on some Windows machines that calls a script plain text.
    extensions_map = {  # noqa: RUF012
        ".html": "text/html",
        ".js": "text/javascript",
        ".json": "application/json",
        ".wasm": "application/wasm",
    }

    def log_message(self, format: str, *args: object) -> None:
        pass


def file_server(folder: Path, port: int) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(_Files, directory=str(folder)))


def preview(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("bvlab preview", description="Serves an exported site.")
    parser.add_argument("folder", type=Path, help="as `bvlab export` wrote it")
    parser.add_argument("--port", type=int, help="default: 8000, or any that is free")
    options = parser.parse_args(arguments)
    if not (options.folder / "index.html").is_file():
        raise ValueError(f"{options.folder} holds no site. Write one with: bvlab export FOLDER")
    for port in (8000, 0) if options.port is None else (options.port,):
        try:
            server = file_server(options.folder, port)
        except (OSError, OverflowError):
            continue
        with server:
            print(f"The site is at http://127.0.0.1:{server.server_port}/", flush=True)
            return server.serve_forever()
    raise ValueError(f"--port {options.port} is in use, or is no port. Name another.")
