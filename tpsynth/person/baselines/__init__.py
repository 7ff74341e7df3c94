"""The systems that the person paper compares itself with, in its section 4.2."""
