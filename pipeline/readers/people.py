"""A list of people to make accounts for."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pipeline.readers.columns import Columns, folded, tidy
from pipeline.readers.files import reading
from pipeline.readers.tables import TableReader
from pipeline.refusal import Refusal

MOST_PEOPLE = 500

_COLUMNS = Columns(
    {
        "name": ("name", "user", "user name", "worker name", "名前", "氏名", "ユーザー名", "作業者名"),
        "role": ("role", "役割", "権限", "ロール"),
    },
    required=("name",),
)
_ROLE_WORDS = {
    "worker": ("worker", "作業者", "ワーカー"),
    "reviewer": ("reviewer", "レビュアー", "レビュワー", "確認者"),
    "manager": ("manager", "管理者"),
    "": ("",),
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words}


class ListedPerson(NamedTuple):
    where: str
    name: str
    role: str = ""


def read_people(path: Path, notes: list[str]) -> list[ListedPerson]:
    """Return the people in `path`, and name its hidden or unread parts in `notes`."""
    people, problems = [], []
    with reading(path):
        reader = TableReader(path, _COLUMNS)
        records = list(islice(reader, MOST_PEOPLE + 1))
        if not 1 <= len(records) <= MOST_PEOPLE:
            count = f"{len(records)} people or more" if records else "nobody"
            raise Refusal(f"it lists {count}, and should list 1 to {MOST_PEOPLE}.")
        notes += reader.notes
        for where, (name, role), problem in records:
            if problem:
                problems.append(f"{where}: {problem}.")
            elif folded(role) not in _ROLES:
                problems.append(f"{where}: the role {role[:40]} is not worker, reviewer or manager.")
            else:
                people.append(ListedPerson(where, tidy(name), _ROLES[folded(role)]))
        if problems:
            raise Refusal("\n".join(problems))
    return people
