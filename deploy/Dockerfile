# Build from the top of the repository: docker build -f deploy/Dockerfile -t prefect-parsimony .
FROM python:3.12-slim-bookworm

# LightGBM needs OpenMP. Pango lays out the PDF; the fonts cover Latin, Greek, Cyrillic and Chinese.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        libgomp1 libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY src /source/src
COPY flows /source/flows
COPY tasks /source/tasks
COPY reports /source/reports
# With the pinned versions, every build can load the models that an earlier one stored.
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[dask,postgres]" && rm -rf /source
COPY deploy/prefect.yaml /etc/parsimony/prefect.yaml

# Prefect writes its UI files at start, so they need a place that any user can write to.
ENV DO_NOT_TRACK=1 \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_SERVER_UI_STATIC_DIRECTORY=/tmp/prefect-ui \
    PREFECT_HOME=/tmp/prefect \
    HOME=/tmp
USER 1000:1000
WORKDIR /project
CMD ["prefect", "worker", "start", "--pool", "parsimony", "--type", "process"]
