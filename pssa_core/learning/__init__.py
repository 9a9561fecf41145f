"""Models that tell the rare class from the rest."""
