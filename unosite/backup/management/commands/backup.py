from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from unosite.backup import database
from unosite.backup.archive import BackupError


class Command(BaseCommand):
    help = "Save the database and the secret key to a new file. The site may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            counts = database.back_up(file)
        except BackupError as error:
            raise CommandError(error) from None
        self.stdout.write(f"Saved {counts['accounts.User']} accounts and {counts['games.Game']} games to {file}.")
        self.stdout.write(f"They came from {database.database_name()}.")
