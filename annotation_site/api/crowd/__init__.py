"""The API calls that concern annotators, their checks and their pay."""
