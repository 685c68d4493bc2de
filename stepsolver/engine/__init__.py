"""Exact numbers, formulas, and the ledger that records every quantity."""
