"""Reads, shared by pages, API and actions."""
