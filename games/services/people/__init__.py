"""A person across their games: chat, blocks, lists, preferences and their data."""
