"""Turns the measurements into the speed page, its pictures and the README's figures."""
