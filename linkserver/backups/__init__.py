"""Backing up, restoring and migrating the whole database."""
