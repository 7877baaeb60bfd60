from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from annotation.services.addresses import SIGN_IN_PATH
from annotation.views import (
    accounts,
    crowd,
    home,
    joining,
    my_captions,
    operations,
    pay,
    practice,
    terms,
    work,
)

WORKERS_PAGES = [
    path("write/", work.work, name="work"),
    path("write/batch/", crowd.batch, name="batch"),
    path("write/consent/", terms.agree, name="consent"),
    path("write/changes/", terms.guideline_changes, name="guideline-changes"),
    path("write/practice/", practice.practice_round, name="practice"),
    path("write/practice/<int:question_id>/", practice.question, name="practice-question"),
    path("mine/", my_captions.my_captions, name="my-captions"),
    path("pay/", pay.my_pay, name="my-pay"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", operations.healthz),
    path("metrics", operations.metrics),
    path("language/", login_not_required(set_language), name="language"),
    path("sign-in/", accounts.sign_in_by_password, name="sign-in"),
    path(f"{SIGN_IN_PATH}<str:secret>", accounts.sign_in_by_link),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("password/", accounts.password, name="password"),
    path("join/<str:secret>", joining.join, name="join"),
    path("crowd/<str:secret>", crowd.arrive, name="crowd"),
    path("campaigns/<str:slug>/", include(WORKERS_PAGES)),
]
