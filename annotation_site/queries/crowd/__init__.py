"""The reads that concern annotators, their checks and their pay."""
