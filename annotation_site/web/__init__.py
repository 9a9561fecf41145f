"""What every request passes through: middleware, rate limits and addresses."""
