"""The pages that concern the accounts of managers and reviewers."""
