"""The writes that concern annotators, their checks and their pay."""
