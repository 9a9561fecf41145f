"""The pages that concern models, what they find, and exports."""
