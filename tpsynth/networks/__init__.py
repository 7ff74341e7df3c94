"""Layers, losses and pretrained backbones that every model shares."""
