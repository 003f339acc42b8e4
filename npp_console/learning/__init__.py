"""Fitting and scoring models, and the papers' studies."""
