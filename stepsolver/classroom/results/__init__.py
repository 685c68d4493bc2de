"""What comes of marking: the review file, the report, the gradebook and the feedback."""
