"""The runner, and what it asks of a model."""
