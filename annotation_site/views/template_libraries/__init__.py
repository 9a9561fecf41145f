"""The filters and tags that every template can use. `settings.TEMPLATES` loads them as built-ins."""
