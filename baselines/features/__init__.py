"""From videos to one image vector and one motion vector for each clip."""
