"""The PSSA web site: one Django app."""

from annotation_site.current_folder import forbid_imports_from_current_folder

# This is the first of our code that `pssa`, its workers and `celery -A annotation_site` all run.
forbid_imports_from_current_folder()
