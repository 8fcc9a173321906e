from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from games.models import Game
from games.services.play import records


class Command(BaseCommand):
    help = "Replay every stored game from its log and compare the result with its stored state."

    def handle(self, *args: Any, **options: Any) -> None:
        ids = list(Game.objects.order_by("created_at").values_list("pk", flat=True))
        differing = 0
        for game_id in tqdm(ids, unit="game", disable=options["verbosity"] == 0):
            if fault := records.fault(Game.objects.get(pk=game_id)):
                differing += 1
                self.stdout.write(f"game {game_id} differs: {fault}")
        if differing:
            raise CommandError(f"{differing} of {len(ids)} games differ from their logs.")
        self.stdout.write(f"All {len(ids)} games match their logs.")
