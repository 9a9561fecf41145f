"""The API calls that concern models, what they find, and exports."""
