"""Cycle Text2Face."""
