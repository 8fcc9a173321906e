"""Who may see what."""

from accounts.models import User


def was_removed(game_id: str, user: User) -> bool:
    return user.former_seats.filter(game_id=game_id, removed=True).exists()


def knows_of(game_id: str, user: User) -> bool:
    """Whether this person has been invited to the table, or has sat at it. They need no link to sit down."""
    return user.invitations.filter(game_id=game_id).exists() or user.former_seats.filter(game_id=game_id).exists()
