# docs/running.md says how to use this. The two secrets have no default: they come from the file .env.
name: linkserver

x-linkserver: &linkserver
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://linkserver@database:5432/linkserver
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a long random one in .env}  # not in the URL, where some characters break it
    REDIS_URL: redis://broker:6379/0
    LINKSERVER_SECRET_KEY: ${LINKSERVER_SECRET_KEY:?Put a long random one in .env}
  env_file:  # any other setting
    - path: .env
      required: false
  depends_on:
    migrate: {condition: service_completed_successfully}
  logging: &logging
    driver: local  # it rotates

x-pulse: &pulse
  # A live process keeps touching a file there.
  test: [CMD-SHELL, 'find "$$LINKSERVER_HOME/pulses" -type f -mmin -2 | grep -q .']
  interval: 30s
  start_period: 60s

services:
  database:
    image: postgres:18
    command:  # as linkserver/embedded/stores.py, which gives the reasons
      - postgres
      - --shared_buffers=256MB
      - --work_mem=32MB
      - --client_connection_check_interval=1s
      - --random_page_cost=1.1
      - --jit=off
    shm_size: 256mb
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      POSTGRES_USER: linkserver
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a long random one in .env}
    volumes: [database:/var/lib/postgresql]
    healthcheck:
      # Over TCP, which the image opens only once it has made the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=linkserver]
      interval: 5s
      start_period: 120s
    logging: *logging

  broker:
    image: redis:8
    command: [redis-server, --save, ""]  # the reaper sends again whatever a restart loses
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    logging: *logging

  migrate:
    <<: *linkserver
    command: [linkserver, service, migrate]
    restart: "no"
    volumes: [backups:/var/lib/linkserver/backups]
    depends_on:
      database: {condition: service_healthy}
      broker: {condition: service_healthy}

  web:
    <<: *linkserver
    command: [linkserver, service, web, --host, 0.0.0.0, --port, "${LINKSERVER_PORT:-8000}"]
    ports: ["${LINKSERVER_ADDRESS:-127.0.0.1}:${LINKSERVER_PORT:-8000}:${LINKSERVER_PORT:-8000}"]
    volumes: [backups:/var/lib/linkserver/backups]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:${LINKSERVER_PORT:-8000}/health/")
      interval: 30s
      start_period: 60s

  # It has no port and no volume, so `--scale worker=N` works.
  worker:
    <<: *linkserver
    command: [linkserver, service, worker]
    stop_signal: SIGQUIT  # it does not finish its chunks: they are taken up again
    healthcheck: *pulse

  reaper:
    <<: *linkserver
    command: [linkserver, service, reaper]
    healthcheck: *pulse

volumes:
  database:
  backups:
