"""The three phrases of a caption, and the sentence that they make."""

from typing import Literal, NamedTuple

Slot = Literal["place", "person", "action"]
SLOTS: tuple[Slot, ...] = ("place", "person", "action")

# What the template writes after each phrase.
PARTICLES: dict[Slot, str] = {"place": "で", "person": "が", "action": ""}

# What the guidelines ask for when a worker cannot tell.
FALLBACKS: dict[Slot, tuple[str, ...]] = {"place": ("部屋", "屋内", "屋外"), "person": ("人",)}


class Phrases(NamedTuple):
    place: str
    person: str
    action: str

    @property
    def sentence(self) -> str:
        return f"{self.place}{PARTICLES['place']}{self.person}{PARTICLES['person']}{self.action}"

    def by_slot(self) -> dict[Slot, str]:
        return dict(zip(SLOTS, self, strict=True))
