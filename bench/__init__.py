"""The benchmark: `make bench`. Its method and figures are in docs/speed.md."""
