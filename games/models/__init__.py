from .game import (
    BOT_NAMES,
    BOT_PAUSE,
    MAX_EXTENSIONS,
    MAX_MISSES,
    SLEEPY_CLOCK,
    SLOW_CLOCK,
    By,
    Game,
    LoggedMove,
    Seat,
    Status,
    bot_name,
)
from .social import FormerSeat, Invitation, Message, Rating, Report
from .upkeep import Notice, Pulse, Upload

__all__ = [
    "BOT_NAMES", "BOT_PAUSE", "MAX_EXTENSIONS", "MAX_MISSES", "SLEEPY_CLOCK", "SLOW_CLOCK", "By", "FormerSeat", "Game",
    "Invitation", "LoggedMove", "Message", "Notice", "Pulse", "Rating", "Report", "Seat", "Status", "Upload",
    "bot_name",
]  # fmt: skip
