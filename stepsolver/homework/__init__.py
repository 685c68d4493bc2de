"""From a homework as plain text to the assignment file that sets it."""
