"""Text Guided Person Image Synthesis, Stage I: from text to pose."""
