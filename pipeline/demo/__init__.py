"""The demo campaign's clips, drawn from shapes, and their model-written captions."""

from pipeline.demo.clips import DemoClip, write_demo_clips

__all__ = ["DemoClip", "write_demo_clips"]
