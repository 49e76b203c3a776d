"""Installs, starts and supervises PostgreSQL, Valkey, the web server, the worker and the reaper."""
