"""What the site does by itself as time passes."""
