"""Scoring spaces against human judgement."""
