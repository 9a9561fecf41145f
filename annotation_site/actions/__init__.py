"""Every write, shared by pages, API and commands. A refusal is a ValidationError, worded for the user."""
