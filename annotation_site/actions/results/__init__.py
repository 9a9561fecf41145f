"""The writes that concern models, what they find, and exports."""
