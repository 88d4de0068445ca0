"""The image's health check. It connects directly, whatever proxy the environment names."""

import os
import sys
from http.client import HTTPConnection

base = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
connection = HTTPConnection("127.0.0.1", int(os.environ["PORT"]), timeout=4)
connection.request("GET", f"/{base}/_stcore/health" if base else "/_stcore/health")
sys.exit(connection.getresponse().status != 200)
