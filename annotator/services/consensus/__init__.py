"""Comparing a novel's layers, discussing their differences in rounds, and deciding them."""
