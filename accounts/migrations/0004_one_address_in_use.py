"""Makes `User.email` and allauth's rows agree, where a corrected address or the admin had set them apart."""

from typing import Any

from django.db import migrations
from django.db.models import F, Q


def reconcile(apps: Any, schema_editor: Any) -> None:
    users, rows = apps.get_model("accounts", "User").objects, apps.get_model("account", "EmailAddress").objects
    # These were once in use, and the admin has replaced or removed them.
    rows.exclude(email=F("user__email")).filter(Q(primary=True) | Q(verified=True)).delete()
    # Correcting an unconfirmed address left the account with none in use.
    for row in rows.filter(user__email="").order_by("pk"):
        if not users.filter(email=row.email).exists():
            users.filter(pk=row.user_id).update(email=row.email)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_block_last_message"), ("account", "0009_emailaddress_unique_primary_email")]
    operations = [migrations.RunPython(reconcile, migrations.RunPython.noop)]
