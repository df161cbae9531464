"""Writes the C that depends on the instruction set, the register tile or the tuning record."""
