"""Text Guided Person Image Synthesis, Stage II: from pose, text and reference to image."""
