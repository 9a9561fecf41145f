"""The API calls that concern a project, its plan and its loop."""
