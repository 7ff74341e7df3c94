"""What users do with a model: many pictures, data sets, edits and sweeps."""
