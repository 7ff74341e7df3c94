"""Writing SavedModels and calling them."""

# Inside an export. TensorFlow Serving leaves assets.extra alone.
DESCRIPTION = "assets.extra/tpsynth.json"
