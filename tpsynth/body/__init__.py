"""Joints, heat maps, MoveNet, framing and garments."""
