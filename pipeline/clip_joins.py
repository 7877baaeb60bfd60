"""Match arriving videos with the clips that a caption import created without one."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from pipeline.readers.clip_names import ClipNames, label_of


@dataclass
class ClipJoins:
    clip_names: dict[str, str] = field(default_factory=dict)  # by video id
    # Clips that stay without a video, each with the videos that it could be.
    unresolved: dict[str, list[str]] = field(default_factory=dict)


def find_joins(
    video_ids: Collection[str], has_video: Mapping[str, bool], directory_name: str = ""
) -> ClipJoins:
    """Join a video and a clip if one's id is the end of the other's, and neither has another candidate.

    `video_ids` are those of the imported directory, which is called `directory_name`. `has_video` has an
    entry for each clip of the campaign.
    """
    joins = ClipJoins()
    waiting = [name for name, is_playable in has_video.items() if not is_playable and name not in video_ids]
    if not waiting:
        return joins
    # In DIR/001.mp4, a DIR that is one of the campaign's labels says which 001 is meant.
    root = f"{directory_name}/" if directory_name and directory_name in set(map(label_of, has_video)) else ""
    ids = {name: name for name, is_playable in has_video.items() if is_playable and name not in video_ids}
    ids |= {root + video_id: video_id for video_id in video_ids}
    videos, clips = ClipNames(ids), ClipNames(has_video)
    # A clip that was created from a Label Studio export has the name of its upload.
    videos_by_clip = {
        name: {ids[path] for path in videos.find(name) or videos.find_upload(name)} for name in waiting
    }
    clips_by_video: dict[str, set[str]] = defaultdict(set)
    for name, candidates in videos_by_clip.items():
        for video_id in candidates:
            clips_by_video[video_id].add(name)
    for video_id in video_ids:
        for name in clips.find(root + video_id) if video_id not in has_video else ():
            clips_by_video[video_id].add(name)
            if name in videos_by_clip:
                videos_by_clip[name].add(video_id)
    for name, candidates in videos_by_clip.items():
        if not candidates and (similar := videos.similar_to(name)):
            candidates = {ids[similar]}
        elif len(candidates) == 1:
            [video_id] = candidates
            if video_id not in has_video and clips_by_video[video_id] == {name}:
                joins.clip_names[video_id] = name
                continue
        if any(video_id in video_ids for video_id in candidates):
            joins.unresolved[name] = sorted(candidates)
    return joins
