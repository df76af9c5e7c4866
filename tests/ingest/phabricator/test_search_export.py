import json

from incidents.documents import Status
from tests.support.exports import read_one, texts

CSV = """\
ID,Monogram,Title,Status,Author,URI,Description,Project Tags,Created
12,T12,Queue stalls,wontfix,user-1,https://tasks.example.org/T12,(!) - **full** disk,"Broker
Disks",2025-03-14 13:30:00
"""
TASK = {
    "monogram": "T12",
    "name": "Queue stalls",
    "status": "wontfix",
    "author": "user-1",
    "uri": "https://tasks.example.org/T12",
    "description": "- **full** disk",
    "tags": ["Broker", "Disks"],
    "dateCreated": 1741959000,
}


def test_csv_and_json_give_the_same_partial_task():
    task = read_one("tasks.csv", CSV)
    assert (task.origin, task.native_id, task.status) == ("https://tasks.example.org", "12", Status.WONTFIX)
    assert (texts(task), task.partial) == (["- full disk"], True)
    assert read_one("tasks.json", json.dumps([TASK])) == task
