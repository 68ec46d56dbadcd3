"""BERT for people who have a file of text and an ordinary computer."""

__version__ = "0.1.0"
