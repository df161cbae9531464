"""Turns a tuning record into report.html and a summary for the terminal."""
