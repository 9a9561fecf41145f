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
  volumes:
    - data:/data

x-background: &background
  <<: *pssa
  depends_on:
    web:
      condition: service_healthy # It has migrated the database.

services:
  web:
    <<: *pssa
    command: pssa serve --host 0.0.0.0 --no-workers
    ports:
      - ${PSSA_BIND:-127.0.0.1}:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/login/')"]
      interval: 10s
      start_period: 60s
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  # Blocks have a worker of their own, so that annotators never wait behind an import.
  worker:
    <<: *background
    command: celery -A annotation_site worker --queues loop --concurrency 2

  bulk-worker:
    <<: *background
    command: celery -A annotation_site worker --queues bulk --concurrency 2

  model-worker:
    <<: *background
    command: celery -A annotation_site worker --queues models --concurrency 1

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
    # Failed statements would put posts in its log.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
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
