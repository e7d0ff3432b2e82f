# All services in one container, with Postgres and NATS beside it. docs/deploy.md says how to start it.
name: toolbooth

services:
  toolbooth:
    build: { context: .., dockerfile: docker/Dockerfile }
    command: [up, --host, 0.0.0.0, --data-dir, /data]
    env_file: .env
    environment:
      DATABASE_URL: postgres://toolbooth:${POSTGRES_PASSWORD:?Set it in docker/.env}@postgres/toolbooth
      NATS_URL: nats://toolbooth:${NATS_PASSWORD:?Set it in docker/.env}@nats:4222
      TOOLBOOTH_PUBLIC_URL: ${TOOLBOOTH_PUBLIC_URL:-http://localhost:8080}
    ports: ['127.0.0.1:8080:8080']
    volumes: ['toolbooth:/data']
    init: true
    restart: unless-stopped
    stop_grace_period: 90s
    depends_on:
      postgres: { condition: service_healthy }
      nats: { condition: service_started }

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: toolbooth
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ['postgres:/var/lib/postgresql/data']
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, toolbooth]
      interval: 2s
      retries: 30

  nats:
    image: nats:2.11-alpine
    command: [--user, toolbooth, --pass, '${NATS_PASSWORD:?}']
    restart: unless-stopped

volumes:
  toolbooth:
  postgres:
