"""Writes docs/accuracy.md and its pictures. The prose is in `page.md`, beside this file."""
