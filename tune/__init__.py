"""The tuner is C; only its report is Python."""
