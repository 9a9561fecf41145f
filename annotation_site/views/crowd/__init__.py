"""The pages that concern annotators, their checks and their pay."""
