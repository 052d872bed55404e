"""Tally which articles agree with, deny or only discuss the claims that a desk tracks."""
