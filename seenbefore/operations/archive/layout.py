"""What an archive holds. It is JSON lines:

    {"format": "seenbefore", "version": 1, "schema": [...], "key_check": "..."}
    {"table": "incidents.Source", "columns": ["id", ...]}
    [1, ...]
    {"rows": 1}

Rows keep their ids, so links in old messages still lead to the same pages. `schema` names the latest
migration of each app, from which a later release knows these tables and how to bring them up to date.
"""

from django.apps import apps
from django.db.models import Model

FORMAT = "seenbefore"
VERSION = 1

# Models, or whole apps, whose rows are rebuilt or do not outlive a move. What analysis derived is
# exported all the same: copying it is many times quicker than deriving it again.
LEFT_OUT = {"incidents.TermSnapshot", "operations", "auth", "axes", "contenttypes", "sessions"}


def exported_models() -> list[type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if not {model._meta.label, model._meta.app_label} & LEFT_OUT]


def columns_of(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]
