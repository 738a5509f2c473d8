"""Spaces, shifts, differences, classification and evaluation."""
