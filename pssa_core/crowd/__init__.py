"""Working with a paid crowd: screening, agreement, aggregation and payment."""
