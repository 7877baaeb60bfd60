"""The modalities, and which pretrained network gives each one's features."""

IMAGE, MOTION = "image", "motion"
MODALITIES = {"I+M": (IMAGE, MOTION), "I": (IMAGE,), "M": (MOTION,)}

# The paper's motion network has no name to download it by: the user brings the file.
PRESETS: dict[str, dict[str, str | None]] = {
    "modern": {IMAGE: "google/siglip2-base-patch16-224", MOTION: "microsoft/xclip-base-patch32"},
    "paper": {IMAGE: "microsoft/resnet-152", MOTION: None},
}
DEFAULT_PRESET = "modern"
