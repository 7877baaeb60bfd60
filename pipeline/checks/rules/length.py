"""The two limits that no campaign can lift. The checker applies them before it tags a phrase."""

from pipeline.checks.rule import Message, Rule

MAX_LENGTH = 100  # the longest of the paper's phrases has 73 characters

EMPTY = Rule(
    id="empty",
    level="error",
    fixed=True,
    title=Message("Empty", "未入力"),
    message=Message("Please fill this in.", "この欄を入力してください。"),
    good=(("place", "部屋"),),
    bad=(("place", ""),),
)

TOO_LONG = Rule(
    id="too-long",
    level="error",
    fixed=True,
    title=Message("Too long", "長すぎる"),
    message=Message(
        f"Please keep to {MAX_LENGTH} characters. The main point is enough.",
        f"{MAX_LENGTH}文字以内にしてください。主な内容だけで十分です。",
    ),
    good=(("action", "立って座っている"),),
    bad=(("action", "立って座って" * 17 + "いる"),),
)
