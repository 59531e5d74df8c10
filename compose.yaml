# A team on one machine. docs/deployment.md says what to put in .env.
name: mimo-console

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-build: &build
  context: .
  args:
    DEBIAN_IMAGE: ${DEBIAN_IMAGE:-debian:bookworm-slim}

x-console: &console
  <<: *service
  build: *build
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  env_file:
    - path: .env
      required: false
  environment:
    MIMO_URL: ${MIMO_URL:?set it to the console's https:// address}
    MIMO_SECRET_KEY: ${MIMO_SECRET_KEY:?make one with openssl rand -hex 32}
    DATABASE_URL: postgres://mimo:${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}@postgres/mimo
    REDIS_URL: redis://:${REDIS_PASSWORD:?make one with openssl rand -hex 32}@redis/0
    MIMO_FILES_DIR: /srv/files
    MIMO_ENGINE_NAME: main
    DOCKER_HOST: unix:///run/engine/docker.sock
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-web: &web
  <<: *console
  cpu_shares: 8192 # keystrokes come before the sandboxes' work
  networks: [front, back]
  volumes:
    - files:/srv/files
    - engine-socket:/run/engine
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
    interval: 10s
    start_period: 5m

services:
  proxy:
    <<: *service
    image: ${CADDY_IMAGE:-caddy:2}
    networks: [front]
    ports: ["80:80", "443:443"]
    environment:
      MIMO_URL: ${MIMO_URL:?}
      MIMO_WEB_ADDRESSES: web-1:8000 web-2:8000
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
      interval: 10s

  web-1: *web
  web-2: *web

  worker:
    <<: *console
    command: [worker]
    # The engine's own host name and its folder let the worker measure that disk.
    hostname: sandboxes
    networks: [back]
    volumes:
      - worker-home:/var/lib/mimo
      - files:/srv/files
      - engine-socket:/run/engine
      - engine-data:/var/lib/docker:ro
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
      engine: {condition: service_healthy}
    healthcheck:
      test: [CMD, mimo-console, shell, --no-imports, --command, "from apps.sandboxes.models import Engine; exit(Engine.objects.get(pk='main').obstacle or 0)"]
      interval: 1m
      start_period: 30m  # it first builds the samples' images

  engine:
    <<: *service
    build:
      <<: *build
      target: engine
    privileged: true
    init: true
    hostname: sandboxes
    networks: [pulls]
    stop_grace_period: 1m
    volumes:
      - engine-socket:/run/engine
      - engine-data:/var/lib/docker
    healthcheck:
      test: [CMD, docker, version]
      interval: 10s
      start_period: 2m

  postgres:
    <<: *service
    image: ${POSTGRES_IMAGE:-postgres:15}
    networks: [back]
    shm_size: 256m
    environment:
      POSTGRES_USER: mimo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mimo]
      interval: 5s
      start_period: 2m

  # It keeps nothing: every job is a row in PostgreSQL.
  redis:
    <<: *service
    image: ${REDIS_IMAGE:-redis:7}
    user: redis
    networks: [back]
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

networks:
  front:
  back:
  pulls:

volumes:
  certificates:
  database:
  engine-data:
  engine-socket:
  files:
  worker-home:
