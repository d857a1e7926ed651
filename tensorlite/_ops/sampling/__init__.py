"""Random numbers that fill, or are modelled on, an existing tensor."""
