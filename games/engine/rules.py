"""The options a table can choose, and the two presets."""

from dataclasses import dataclass, replace
from typing import Literal

MIN_PLAYERS = 2
MAX_PLAYERS = 10
HAND_SIZE = 7


@dataclass(frozen=True, slots=True)
class Rules:
    """Every option. The defaults are the ``house`` preset."""

    stacking: Literal["off", "same", "mixed"] = "same"
    pairs: bool = True
    opening: Literal["plain", "effects"] = "plain"
    challenge: bool = False
    catch_window: Literal["open", "next_move"] = "open"
    draw: Literal["one", "until_playable"] = "one"
    seven_zero: bool = False
    target: int = 0


HOUSE = Rules()
OFFICIAL = replace(
    HOUSE, stacking="off", pairs=False, opening="effects", challenge=True, catch_window="next_move", target=500
)
PRESETS = {"house": HOUSE, "official": OFFICIAL}

# The values of every option but ``target``, which is any whole number from 0.
CHOICES: dict[str, tuple[str, ...] | tuple[bool, ...]] = {
    "stacking": ("off", "same", "mixed"),
    "pairs": (False, True),
    "opening": ("plain", "effects"),
    "challenge": (False, True),
    "catch_window": ("open", "next_move"),
    "draw": ("one", "until_playable"),
    "seven_zero": (False, True),
}
