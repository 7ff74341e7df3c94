"""The registry of models, the catalogue of shipped ones, export and load."""

# Inside an export. TensorFlow Serving leaves assets.extra alone.
DESCRIPTION = "assets.extra/tpsynth.json"
