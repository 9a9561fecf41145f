"""The reads that concern the accounts of managers and reviewers."""
