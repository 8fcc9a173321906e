"""A table before the deal: opening it, invitations, the waiting room and the lobby."""
