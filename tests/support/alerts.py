"""Short ways to make alerts, and tickets that explain them."""

from datetime import UTC, datetime, timedelta

from incidents.alerts.episodes import receive
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.models import Alert
from incidents.alerts.pipeline import match_pending
from incidents.collectors.models import Collector
from incidents.collectors.pipeline import collect_pending
from tests.support.tickets import ticket

STARTED = datetime(2026, 3, 9, 3, 12, tzinfo=UTC)
CPUSET_ERROR = (
    "slurmstepd: error: unable to write pid to /sys/fs/cgroup/cpuset/slurm/uid_1000/job_7/tasks: "
    "No space left on device"
)
CPUSET_CAUSE = "The root cause is that cpuset.mems is empty in the parent cgroup, so no task can be attached."
CPUSET_FIX = "Fixed by setting cgroup.clone_children to 1 before the slurm cgroup is created."


def cpuset_ticket(key="OPS-7", **fields):
    description = f"Jobs fail to start on freshly booted nodes.\n```\n{CPUSET_ERROR}\n```"
    return ticket(key, "Jobs cannot join their cpuset", description, CPUSET_CAUSE, CPUSET_FIX, **fields)


def incoming(name="JobLaunchFailed", description=CPUSET_ERROR, *, firing=True, starts_at=STARTED, **labels):
    labels = {"alertname": name, "instance": "node-1"} | labels
    return IncomingAlert(labels, {"description": description}, firing, starts_at)


def unexplained(**labels):
    return incoming("CertificateExpiresSoon", "The certificate runs out in nine days.", **labels)


def fire(*alerts, sender="alertmanager", group=None):
    """Receives and matches them, and returns the latest stored alert."""
    receive(sender, alerts, group and {"groupLabels": group})
    match_pending()
    return Alert.objects.latest("pk")


def before(**delay):
    return STARTED - timedelta(**delay)


def fire_and_collect(*alerts):
    """Returns the latest stored alert, once its collectors have ended."""
    receive("alertmanager", alerts)
    collect_pending()
    return Alert.objects.latest("pk")


def collect(kind, labels, start=STARTED, **settings):
    """What a collector would bring, without a database."""
    alert = Alert(labels=labels, starts_at=start, received=start)
    return Collector(kind=kind, **settings).collect(alert)


def texts(lines):
    return [line.text for line in lines]
