from django.urls import path

from annotation.admin import (
    audit,
    captions,
    data_urls,
    history,
    people_urls,
    replace,
    review,
    rules,
    statistics,
)

CAMPAIGN_PAGES = [
    path("review/", review.queue, name="review"),
    path("review/next/", review.next_cards, name="review-next"),
    path("review/clips/<int:clip_number>/", review.card, name="review-card"),
    path("captions/", captions.listing, name="captions"),
    path("captions/decide/", captions.decide, name="captions-decide"),
    path("replace/", replace.replace, name="replace"),
    path("replace/spellings/", replace.spellings, name="spellings"),
    path("audit/", audit.audit, name="audit"),
    path("history/", history.history, name="history"),
    path("statistics/", statistics.statistics, name="statistics"),
    path("rules/", rules.rules, name="rules"),
    *people_urls.CAMPAIGN_PAGES,
    *data_urls.CAMPAIGN_PAGES,
]
