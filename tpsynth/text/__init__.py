"""Word tokenizer, and sentence encoders in TF Hub format."""

MINILM = "all-MiniLM-L6-v2"
