# It needs a file named .env; see docs/hosting.md.
x-pssa: &pssa
  build:
    context: .
    args:
      BERT: ${PSSA_BERT:-}
  restart: unless-stopped
  logging: &logging
    driver: local # It drops old lines, so logs cannot fill the disk.
  environment:
    DATABASE_URL: postgres://pssa:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/pssa
    REDIS_URL: redis://redis:6379/0
    PSSA_URL: ${PSSA_URL:?set PSSA_URL in .env}
    PSSA_SECRET_KEY: ${PSSA_SECRET_KEY:?set PSSA_SECRET_KEY in .env}
    PSSA_ENCODER: ${PSSA_ENCODER:-}
    HF_HOME: /data/cache/hub
    # With these in .env, the files are kept in S3, and a container's /data need not be shared.
    PSSA_STORAGE_URL:
    AWS_ENDPOINT_URL:
    AWS_REGION:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
  volumes:
    - data:/data

x-background: &background
  <<: *pssa
  depends_on:
    web:
      condition: service_healthy # It has migrated the database.

x-web: &web
  <<: *pssa
  command: pssa serve --host 0.0.0.0 --no-workers
  networks:
    default:
      aliases: [any-web] # The proxy finds every web process by this name.
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/login/')"]
    interval: 10s
    start_period: 60s
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *web
    ports:
      - ${PSSA_BIND:-127.0.0.1}:8000:8000

  # Only the proxy reaches these, since one container alone can have the port.
  extra-web:
    <<: *web
    scale: ${PSSA_EXTRA_WEB:-0}

  # Blocks have a worker of their own, so that annotators never wait behind an import.
  worker:
    <<: *background
    command: celery -A annotation_site worker --queues loop --concurrency 2
    scale: ${PSSA_LOOP_WORKERS:-1}

  bulk-worker:
    <<: *background
    command: celery -A annotation_site worker --queues bulk --concurrency 2
    scale: ${PSSA_BULK_WORKERS:-1}

  model-worker:
    <<: *background
    command: celery -A annotation_site worker --queues models --concurrency 1
    scale: ${PSSA_MODEL_WORKERS:-1}

  # Idle unless the image is built with PSSA_BERT=1.
  bert-worker:
    <<: *background
    command: nice -n 10 celery -A annotation_site worker --queues bert --pool threads --concurrency 4

  beat:
    <<: *background
    command: celery -A annotation_site beat

  # With COMPOSE_PROFILES=https. It gets and renews the certificate by itself.
  https:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    logging: *logging
    environment:
      PSSA_URL: ${PSSA_URL}
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  postgres:
    image: postgres:17
    # Failed statements would put posts in its log. Each web process takes up to 33 connections.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c max_connections=300
    logging: *logging
    restart: unless-stopped
    environment:
      POSTGRES_USER: pssa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, pssa]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    logging: *logging
    restart: unless-stopped

volumes:
  certificates:
  data:
  postgres:
