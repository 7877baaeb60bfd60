"""Finding captions by text or clip name. It needs no word boundaries, so one character is enough."""

import unicodedata
from collections.abc import Sequence

from django.db import connection
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from annotation.models import Campaign, Caption, Clip
from pipeline.media.folder import is_video, without_extension
from pipeline.readers.clip_names import parts_of
from pipeline.text.normalise import normalise
from pipeline.text.template import SLOTS, Phrases

# PostgreSQL refuses an index entry of over 2,704 bytes. Only an imported caption can be this long.
INDEXED_CHARACTERS = 500
# A shorter text, such as the T of Tシャツ, is part of most clip names.
MIN_NAME_FRAGMENT_LENGTH = 3


def indexed_sentence(phrases: Phrases) -> str:
    """What a caption's `sentence` holds. Pages and releases build theirs from the phrases."""
    return phrases.sentence[:INDEXED_CHARACTERS]


def holds(field: str, text: str) -> Q:
    """Exactly this text. On SQLite, `contains` is slower and ignores letter case."""
    if connection.vendor == "sqlite":
        return Q(GreaterThan(StrIndex(F(field), Value(text)), 0))
    return Q((f"{field}__contains", text))


def _holds_in_any_case(field: str, text: str) -> Q:
    return holds(field, text) if text.lower() == text.upper() else Q((f"{field}__icontains", text))


def find_clips_by_name(campaign: Campaign, text: str) -> QuerySet[Clip]:
    """Return the clips whose name contains `text`. A short text must be the whole name, or its last part."""
    name = "/".join(parts_of(text))
    name = without_extension(name) if is_video(name) else name
    # An IME types Latin letters and digits in full width.
    spellings = {name, unicodedata.normalize("NFKC", name)}
    if len(name) < MIN_NAME_FRAGMENT_LENGTH:
        matches = [Q(name__iexact=each) | Q(name__iendswith=f"/{each}") for each in spellings]
    else:
        matches = [_holds_in_any_case("name", each) for each in spellings]
    return Clip.with_hidden.filter(Q(*matches, _connector=Q.OR), campaign=campaign)


def build_search_condition(campaign: Campaign, text: str) -> Q:
    """Match the captions that have each space-separated word of `text` in their sentence or clip name."""
    words = dict.fromkeys(text.split())
    found = Q(*(_match_sentence(campaign, word) | _match_clip_name(campaign, word) for word in words))
    # A clip's name may itself contain spaces.
    return found | _match_clip_name(campaign, text) if len(words) > 1 else found


def _match_sentence(campaign: Campaign, word: str) -> Q:
    """Reads only the index of sentences, and the phrases of the few whose sentence is yet to be built."""
    word = normalise(word) or word
    in_a_phrase = Q(*(_holds_in_any_case(slot, word) for slot in SLOTS), _connector=Q.OR)
    unbuilt = Caption.with_hidden.filter(in_a_phrase, campaign=campaign, assessed_under=0)
    found = _holds_in_any_case("sentence", word)
    return found | Q(sentence="", pk__in=unbuilt) if unbuilt.exists() else found


def _match_clip_name(campaign: Campaign, text: str) -> Q:
    """Empty if no name matches: the index of sentences lacks the clip, so the condition is expensive."""
    clips = find_clips_by_name(campaign, text)
    return Q(clip__in=clips) if clips.exists() else Q()


def count_matches(first_page: Sequence[Caption], page_size: int, captions: QuerySet[Caption]) -> int:
    """Of captions that are ordered by id. It goes on from their first page, so that each is read once."""
    if len(first_page) < page_size:
        return len(first_page)
    beyond = "pk__lt" if captions.query.order_by == ("-pk",) else "pk__gt"
    return page_size + captions.filter(**{beyond: first_page[-1].pk}).count()
