"""How the adaptive plan fills a block: its cues, its steering, and its rules for picking posts."""
