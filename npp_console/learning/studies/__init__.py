"""The two papers behind the pipeline, repeated on the built-in plant."""
