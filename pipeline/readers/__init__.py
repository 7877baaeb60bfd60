"""Files as people bring them: caption tables, source tables and clip lists."""
