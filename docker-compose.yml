# Seenbefore on PostgreSQL and Redis. Settings and secrets come from .env: see docs/deployment.md.

x-app: &app
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgresql://seenbefore:${SEENBEFORE_POSTGRES_PASSWORD:?set it in .env}@postgres:5432/seenbefore
    REDIS_URL: redis://redis:6379/0
    SEENBEFORE_ALLOWED_HOSTS: web,${SEENBEFORE_ALLOWED_HOSTS:-localhost}
    SEENBEFORE_BASE_URL: ${SEENBEFORE_BASE_URL:-http://127.0.0.1:8000}
    SEENBEFORE_LOG_FORMAT: ${SEENBEFORE_LOG_FORMAT:-json}
    SEENBEFORE_SECRET_KEY: ${SEENBEFORE_SECRET_KEY:?set it in .env}
  volumes:
    - data:/data
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-slow-probe: &slow-probe
  interval: 60s
  timeout: 30s
  start_period: 60s

x-worker: &worker
  <<: *app
  healthcheck:
    <<: *slow-probe
    test: celery -A seenbefore inspect ping --timeout 10 --destination "celery@$$HOSTNAME"

services:
  migrate:
    <<: *app
    command: seenbefore migrate
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *app
    command: seenbefore serve --web-only --host 0.0.0.0 --port 8000
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: python -c "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"
      interval: 10s
      timeout: 8s
      start_period: 30s

  # One service for each queue: a storm cannot delay a single alert, nor a backfill a message.
  match-alerts:
    <<: *worker
    command: celery -A seenbefore --quiet worker --queues alerts --concurrency 2 --prefetch-multiplier 1

  match-bulk:
    <<: *worker
    command: celery -A seenbefore --quiet worker --queues bulk --concurrency 2 --prefetch-multiplier 1

  collect:
    <<: *worker
    command: celery -A seenbefore --quiet worker --queues collect --concurrency 1 --prefetch-multiplier 1

  notify:
    <<: *worker
    command: celery -A seenbefore --quiet worker --queues notify --concurrency 2 --prefetch-multiplier 1

  sync:
    <<: *worker
    command: celery -A seenbefore --quiet worker --queues sync --concurrency 2 --prefetch-multiplier 1

  uploads:
    <<: *worker
    command: celery -A seenbefore --quiet worker --queues uploads --concurrency 1 --prefetch-multiplier 1

  read:
    <<: *worker
    command: celery -A seenbefore --quiet worker --queues read --concurrency 1 --prefetch-multiplier 1

  beat:
    <<: *app
    command: celery -A seenbefore --quiet beat
    healthcheck:
      <<: *slow-probe
      test: seenbefore doctor schedule

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: seenbefore
      POSTGRES_PASSWORD: ${SEENBEFORE_POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      # Over TCP: while it sets itself up, the server answers on its socket only.
      test: pg_isready --host 127.0.0.1 --username seenbefore
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    # Nothing is saved, as the database knows what is pending.
    command: ["redis-server", "--save", ""]
    restart: unless-stopped
    healthcheck:
      test: redis-cli ping
      interval: 5s

  alertmanager:
    profiles: [trial]
    image: prom/alertmanager:v0.28.1
    environment:
      TOKEN: ${SEENBEFORE_TRIAL_TOKEN:-}
    # Alertmanager reads a token from a file only.
    entrypoint: ["sh", "-c", 'printenv TOKEN >/tmp/seenbefore.token && exec alertmanager "$$@"', "--"]
    command: --config.file=/etc/alertmanager/alertmanager.yml --storage.path=/alertmanager
    volumes:
      - ./deploy/compose/alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro
      - alertmanager:/alertmanager
    ports: ["127.0.0.1:9093:9093"]
    restart: unless-stopped
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: wget -q --spider http://127.0.0.1:9093/-/healthy

  mail:
    profiles: [trial]
    image: axllent/mailpit:v1.27
    ports: ["127.0.0.1:8025:8025"]
    restart: unless-stopped

volumes:
  alertmanager:
  data:
  postgres:
