"""Celery on Redis where REDIS_URL is set, else on a broker inside the `serve` process."""

from typing import Any

from seenbefore.settings.environment import env

REDIS_URL = env.str("REDIS_URL", "")

# Separate queues, so that a single alert overtakes a storm and neither waits for a slow remote.
QUEUES = ("alerts", "bulk", "collect", "notify", "read", "sync", "uploads")

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = (
    {"socket_connect_timeout": 1, "socket_timeout": 5} if REDIS_URL else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_DEFAULT_QUEUE = "sync"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_QUEUES: dict[str, dict[str, Any]] = {name: {} for name in QUEUES}
CELERY_TASK_ROUTES = {
    "incidents.alerts.tasks.match_alerts": {"queue": "alerts"},
    "incidents.alerts.tasks.sweep_alerts": {"queue": "alerts"},
    "incidents.alerts.tasks.*": {"queue": "bulk"},
    "incidents.collectors.tasks.*": {"queue": "collect"},
    "incidents.reader.tasks.*": {"queue": "read"},
    "incidents.notifications.tasks.*": {"queue": "notify"},
    "ingest.files.tasks.*": {"queue": "uploads"},
    # Not on notify, where a slow mail server would hold up the answers to alerts.
    "incidents.digests.tasks.*": {"queue": "sync"},
}
# Celery would reconnect for every task, which costs more than most tasks do.
CELERY_DB_REUSE_MAX = 1000
CELERY_WORKER_ENABLE_REMOTE_CONTROL = bool(REDIS_URL)
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# The schedule holds only sweeps, and rows say what is due, so beat needs no file.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
