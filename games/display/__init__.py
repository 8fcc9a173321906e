"""Turns what a seat may know into words and into what the templates draw."""
