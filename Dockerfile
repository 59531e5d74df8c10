# The last stage is the console, for `serve` and `worker`. `--target engine` is a container engine for it.
ARG DEBIAN_IMAGE=debian:bookworm-slim

FROM ${DEBIAN_IMAGE} AS engine
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates docker.io \
    && rm -rf /var/lib/apt/lists/*
COPY deploy/engine.sh /usr/local/bin/engine
# `container` tells dockerd to leave AppArmor to the machine.
ENV container=docker DOCKER_HOST=unix:///run/engine/docker.sock
VOLUME /var/lib/docker
CMD ["engine"]

FROM ${DEBIAN_IMAGE} AS python
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3 \
    && rm -rf /var/lib/apt/lists/*

FROM python AS build
RUN apt-get update && apt-get install --yes --no-install-recommends npm python3-venv
RUN python3 -m venv /opt/mimo-console
ENV PATH=/opt/mimo-console/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
# The dependencies come first, so that a change to the source does not install them again.
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" \
    | pip install --constraint constraints.txt --requirement /dev/stdin
COPY . .
RUN pip install --no-deps .

FROM python AS console
RUN groupadd --gid 10001 mimo \
    && useradd --uid 10001 --gid mimo --home-dir /var/lib/mimo --no-log-init mimo \
    && install --directory --owner mimo --group mimo --mode 700 /var/lib/mimo /srv/files
COPY --from=build /opt/mimo-console /opt/mimo-console
ENV PATH=/opt/mimo-console/bin:$PATH MIMO_HOME=/var/lib/mimo
USER 10001:10001
WORKDIR /var/lib/mimo
VOLUME /var/lib/mimo
EXPOSE 8000
ENTRYPOINT ["mimo-console"]
CMD ["serve", "--host", "0.0.0.0"]
