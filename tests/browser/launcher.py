"""`unosite serve` without chance: seats stay in the order they were taken, and the seed is read from a file."""

import random
import sys
from pathlib import Path
from unittest import mock

import django

from unosite import serve


def main(seed_file, *arguments):
    django.setup()
    with (
        mock.patch("games.services.play.turns.secrets") as deals,
        mock.patch("games.services.play.turns.random") as bots,
    ):
        deals.token_hex = lambda _size: Path(seed_file).read_text()
        bots.Random = lambda: random.Random(0)
        return serve.main(arguments)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
