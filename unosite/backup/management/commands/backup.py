from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from unosite.backup import database


class Command(BaseCommand):
    help = "Save the database and the secret key to a new file. The site may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        counts = database.back_up(file)
        self.stdout.write(f"Saved {counts['accounts.User']} accounts and {counts['games.Game']} games to {file}.")
        self.stdout.write(f"They came from {database.database_name()}.")
