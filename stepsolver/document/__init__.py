"""What a key looks like in any format: its blocks, digits, brackets and break points."""
