"""The writes that concern the accounts of managers and reviewers."""
