"""What goes inside every export: input checks, photo decoding and seeds."""
