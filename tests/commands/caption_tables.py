"""Generated caption tables, and campaigns to import them into."""

from annotation.models import Caption
from annotation.services.campaigns import open_campaign
from annotation.services.clips import NewClip, add_clips
from pipeline.readers.clip_names import label_of

HEADER = "clip,place,person,action,worker"


def create_clips(*names, slug="default"):
    campaign = open_campaign(slug)
    add_clips(
        campaign, [NewClip(name, label_of(name), sha256=f"{index:064}") for index, name in enumerate(names)]
    )
    return campaign


def write_table(directory, *rows, header=HEADER, name="captions.csv"):
    (directory / name).write_text("\n".join([header, *rows, ""]), encoding="utf-8")
    return directory / name


def get_captions(*fields):
    return list(Caption.objects.order_by("pk").values_list(*fields))
