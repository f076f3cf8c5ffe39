"""The sound guards on which the flawed ones are built."""
