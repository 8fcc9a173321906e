"""Telling the pages that are open."""
