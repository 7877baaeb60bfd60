"""Generated links and result tables, in the forms that crowd platforms use."""

import re

PROLIFIC = {"platform": "prolific", "return_url": "http://127.0.0.1:9/complete?cc=STUDY1"}


def fill_placeholders(link, participant_id, session_id=""):
    """Substitute values into a study's link, as Prolific does."""
    values = {"PROLIFIC_PID": participant_id, "STUDY_ID": "57d1", "SESSION_ID": session_id}
    return re.sub(r"\{\{%(\w+)%\}\}", lambda match: values[match[1]], link)


def build_prolific_export(*rows):
    """Each row is (submission id, participant id)."""
    lines = [f"{submission},{participant},AWAITING REVIEW,STUDY1" for submission, participant in rows]
    return "\n".join(["Submission id,Participant id,Status,Completion code", *lines])


def build_crowdworks_export(*rows, approved_at=""):
    """Each row is (task id, name, worker number, code)."""
    lines = [
        f"{task_id},{name},https://crowdworks.jp/public/employees/{number},{approved_at},{code}"
        for task_id, name, number, code in rows
    ]
    return "\n".join(["作業ID,作業者,作業者ページURL,承認日時,1. 完了コードを入力してください", *lines])


def get_verdicts(manager, pasted="", **upload):
    """Check codes, and return the verdicts in the order of the rows."""
    page = manager.post("admin:codes", {"codes": pasted, **upload}).text
    rows = re.findall(r'<td class="number">(\d+)</td>.*?<span class="badge[^>]*>([^<]+)', page, re.DOTALL)
    return [verdict for _, verdict in sorted(rows, key=lambda row: int(row[0]))]
