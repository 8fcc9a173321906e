from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0012_who_has_played")]

    operations = [migrations.AlterField("club", "table_size", models.PositiveSmallIntegerField(default=10))]
