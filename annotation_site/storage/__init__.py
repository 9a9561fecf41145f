"""The stored files, and the cache of what is worked out from the posts."""
