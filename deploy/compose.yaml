# The whole site behind Caddy. Its settings go in a file `.env` beside this one: see docs/hosting.md.
name: unosite

x-site: &site
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  stop_grace_period: 30s # a mail on its way is let finish
  env_file: .env
  environment:
    UNO_SITE_URL: ${UNO_SITE_URL:?set it in deploy/.env}
    DATABASE_URL: postgres://unosite:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/unosite
    REDIS_URL: redis://redis:6379/0
    UNO_PROXIES: "1"
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *site
    command: serve --host 0.0.0.0 --workers 2
  worker:
    <<: *site
    command: worker
  beat:
    <<: *site
    command: beat

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: unosite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U unosite
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""] # it holds nothing that must last

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      UNO_SITE_URL: ${UNO_SITE_URL}
      UNO_UPSTREAM: web:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data

volumes:
  data:
  postgres:
  caddy:
