import os

SITE_VARIABLES = [
    "DATABASE_URL",
    "REDIS_URL",
    "PSSA_DATA_DIR",
    "PSSA_STORAGE_URL",
    "PSSA_URL",
    "PSSA_SECRET_KEY",
    "PSSA_ENCODER",
    "PSSA_MECAB_DICTIONARY",
]


def clean_environment(**variables):
    """For a child process that must not inherit this one's site."""
    dropped = [*SITE_VARIABLES, "DJANGO_SETTINGS_MODULE"]
    dropped += [name for name in os.environ if name.startswith("AWS_")]
    return {name: value for name, value in os.environ.items() if name not in dropped} | variables
