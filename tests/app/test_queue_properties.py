"""Whatever people do, in whatever order, slots add up and the campaign can be finished."""

import random

import pytest

from annotation.models import COUNTED, Clip, Decision
from tests.support.lab import GOOD, Lab, let_leases_lapse


def act(chance, lab, workers, manager, ever_held):
    worker = chance.choice(workers)
    ever_held[worker] += worker.claim()
    captions = lab.captions()
    move = chance.choice(["submit"] * 4 + ["skip", "report", "lapse", "reject", "approve", "undo", "import"])
    # Not always the current one: old tabs send late and repeated requests.
    assignment = chance.choice(ever_held[worker][-4:] or [None])
    if move == "submit" and assignment:
        assert worker.submit(assignment).status_code in (200, 201, 409)
    elif move in ("skip", "report") and assignment:
        assert worker.api(f"assignments/{assignment}/{move}", {"cause": "broken"}).status_code == 200
    elif move == "lapse":
        let_leases_lapse()
    elif move in ("reject", "approve") and captions:
        assert manager.decide(move, chance.choice(captions), reason="違う").status_code == 201
    elif move == "undo" and (decisions := list(Decision.objects.order_by("pk"))):
        assert manager.undo(chance.choice(decisions).pk).status_code in (201, 409)
    elif move == "import" and chance.random() < 0.3:
        lab.imported([(chance.randrange(len(lab.clips)), GOOD._replace(place="庭"), worker.user.username)])


@pytest.mark.parametrize("seed", range(6))
def test_a_team_of_exactly_five_always_finishes(db, seed):
    chance = random.Random(seed)
    random.seed(seed)
    lab = Lab(clips=4)
    workers = [lab.person(f"w{number}") for number in range(5)]
    manager = lab.person("manager", "manager")
    ever_held = {worker: [] for worker in workers}
    for _ in range(70):
        act(chance, lab, workers, manager, ever_held)
        lab.check_slots()

    for clip in Clip.objects.filter(state="reported"):
        manager.decide("keep", clip=clip.pk)
    while busy := [(worker, held[0]) for worker in workers if (held := worker.claim())]:
        for worker, assignment in busy:
            assert worker.submit(assignment).status_code == 201
    for clip in lab.clips:
        names = clip.captions.filter(status__in=COUNTED).values_list("worker__name", flat=True)
        assert sorted(names) == [f"w{number}" for number in range(5)]
