from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from games.services.play import ratings


class Command(BaseCommand):
    help = "Work out every rating again from the finished rated games."

    def handle(self, *args: Any, **options: Any) -> None:
        games = sum(1 for _ in tqdm(ratings.rebuild(), unit="game", disable=options["verbosity"] == 0))
        self.stdout.write(f"Ratings rebuilt from {games} games.")
