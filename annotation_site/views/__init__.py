"""The site's pages, split by subject, and the parts that they share."""
