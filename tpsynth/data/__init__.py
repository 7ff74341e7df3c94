"""Readers, the record type, TFRecord shards and the training input."""
