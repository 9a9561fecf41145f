"""The API calls that concern the accounts of managers and reviewers."""
