ARG BASE=python:3.12-slim

FROM ${BASE} AS build
RUN python3 -m venv /opt/bvlab
COPY requirements.txt .
# pip trusts the system's certificates, so a build behind a proxy need only mount them.
ENV PIP_CERT=/etc/ssl/certs/ca-certificates.crt
RUN /opt/bvlab/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . /source
COPY deploy/health.py /opt/bvlab/
RUN /opt/bvlab/bin/pip install --no-cache-dir --no-deps /source \
    && /opt/bvlab/bin/pip uninstall --yes pip setuptools

FROM ${BASE}
COPY --from=build /opt/bvlab /opt/bvlab
ENV PATH=/opt/bvlab/bin:$PATH \
    PORT=8501 \
    MALLOC_ARENA_MAX=2 \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_HEADLESS=true
USER 10001:10001
EXPOSE 8501
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD python3 /opt/bvlab/health.py
ENTRYPOINT ["sh", "-c", "exec bvlab --server.port \"$PORT\" \"$@\"", "bvlab"]
