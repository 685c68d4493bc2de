"""Worksheets, marking and versions, all derived from the recorded steps."""
