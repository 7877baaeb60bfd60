"""The four guidelines that every campaign's workers follow, by language."""

GUIDELINES: dict[str, tuple[str, ...]] = {
    "ja": (
        "動画に映っているものと、起きていることだけを書きます。",
        "自分の感想や意見は書きません。",
        "場所がわからないときは「部屋」「屋内」「屋外」のどれかにします。",
        "どんな人かわからないときは「人」にします。",
    ),
    "en": (
        "Write only what you can see in the clip.",
        "Leave out what you think or feel about it.",
        "When you cannot tell the place, answer 部屋 (a room), 屋内 (indoors) or 屋外 (outdoors).",
        "When you cannot tell who it is, answer 人 (a person).",
    ),
}
