# Quoth for a department. docs/deployment.md says what to put in .env.
name: quoth

x-quoth: &quoth
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://quoth@postgres/quoth
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis
    QUOTH_SECRET_KEY: ${QUOTH_SECRET_KEY:?set QUOTH_SECRET_KEY in .env}
    QUOTH_URL: ${QUOTH_URL:?set QUOTH_URL in .env, such as https://quoth.example.org}
    QUOTH_TIME_ZONE: ${QUOTH_TIME_ZONE:-UTC}
    WEB_CONCURRENCY: ${WEB_PROCESSES:-2}
    GUNICORN_CMD_ARGS: --bind 0.0.0.0:8000
  volumes:
    - quoth:/data
  depends_on:
    setup: { condition: service_completed_successfully }
    redis: { condition: service_started }

x-worker-health: &worker-health
  test: ["CMD", "quoth", "health"]
  interval: 60s
  start_period: 30s

services:
  setup:
    <<: *quoth
    command: ["quoth", "setup"]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *quoth
    command: ["gunicorn", "annotator.wsgi", "--threads", "4", "--timeout", "120", "--keep-alive", "75"]
    ports:
      - "127.0.0.1:${QUOTH_PORT:-8000}:8000" # For the HTTPS proxy alone.
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 30s
      start_period: 30s

  worker:
    cpu_shares: 128 # Saving an annotator's edit comes before drafting.
    <<: *quoth
    command: ["quoth", "worker"]
    deploy:
      replicas: ${WORKERS:-1}
    healthcheck: *worker-health

  sweep:
    <<: *quoth
    command: ["quoth", "sweep"]
    healthcheck: *worker-health

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: quoth
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "quoth"]
      interval: 5s
      retries: 20

  redis:
    image: redis:7.2
    restart: unless-stopped
    command: ["redis-server", "--appendonly", "yes", "--maxmemory-policy", "noeviction"]
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s
      retries: 20

volumes:
  quoth:
  postgres:
  redis:
