"""The measurements of `tpsynth benchmark`."""
