"""The writes that concern a project, its plan and its loop."""
