"""The reads that concern models, what they find, and exports."""
