from typing import Any

from django.db import migrations


def mark_those_who_have_played(apps: Any, schema_editor: Any) -> None:
    played = apps.get_model("games", "Seat").objects.filter(game__status="finished").values("user")
    apps.get_model("accounts", "User").objects.filter(pk__in=played).update(newcomer=False, wants_tips=False)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0013_newcomers"), ("games", "0011_turn_numbers")]

    operations = [migrations.RunPython(mark_those_who_have_played, migrations.RunPython.noop)]
