"""A game in play: its lock, turns, clocks, ending, ratings and record."""
