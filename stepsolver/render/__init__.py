"""Writers that spell a document in one format each. They know no statistics."""
