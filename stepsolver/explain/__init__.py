"""The teacher's words: from an analysis to a draft document, with no statistics."""
