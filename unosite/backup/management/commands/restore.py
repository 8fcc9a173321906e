import os
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import User
from games.models import Game
from unosite.backup import database
from unosite.backup.archive import BackupError


class Command(BaseCommand):
    help = "Load a backup into a new, empty database of either kind, and migrate it to this release."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            heading = database.restore(file)
        except BackupError as error:
            raise CommandError(f"{error} Nothing was changed.") from None
        accounts, games = User.objects.count(), Game.objects.count()
        self.stdout.write(f"Restored {accounts} accounts and {games} games as they were at {heading['made_at']}.")
        self.stdout.write(f"They are now in {database.database_name()}.")
        if os.environ.get("UNO_SECRET_KEY", "").strip() not in ("", heading["secret_key"]):
            self.stderr.write(
                "UNO_SECRET_KEY is not the backup's key, so logins and mailed links will end. "
                "Unset it to use the backup's, which is now in the data folder."
            )
