import csv
import io
import json
from datetime import UTC, datetime

import pytest
from openpyxl import Workbook

from incidents.documents import Status
from ingest.dates import DateOrder
from ingest.files import RefusalKind
from tests.support.exports import JIRA_CSV, JIRA_XML, jira_issue, read, read_one, read_path, texts


def resaved(**dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(JIRA_CSV)))
    return out.getvalue()


def test_csv_keeps_repeated_columns_and_semicolons_in_comments():
    [first, second], _ = read("a.csv", JIRA_CSV, origin="https://example.org")
    assert (first.native_id, first.url, first.partial) == ("501", "https://example.org/browse/MQ-1", True)
    assert (first.tags, first.created) == (("broker", "disk"), datetime(2025, 3, 14, 14, 5, tzinfo=UTC))
    assert texts(first) == ['It says "full":\n\n```\nENOSPC\n```', "Old segments; never pruned.", "Pruned."]
    assert (second.status, second.duplicate_of) == (Status.DUPLICATE, "MQ-1")


@pytest.mark.parametrize(
    "content",
    [
        *(JIRA_CSV.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(resaved(delimiter=";"), resaved(delimiter="\t"), resaved(quoting=csv.QUOTE_ALL)),
        JIRA_CSV.replace("\n", "\r"),
        "sep=;\nOpen bugs, March\n\n" + resaved(delimiter=";") + ";;;\n",
        JIRA_CSV.replace("14/Mar/25 2:05 PM", "3/14/2025 14:05").replace(
            "02/Apr/25 8:00 AM", "4/2/2025 8:00"
        ),
        JIRA_CSV.replace("Summary,Issue key", "Zusammenfassung,Vorgangsschlüssel").replace(
            ",501,", ",501.0,"
        ),
    ],
    ids=range(11),
)
def test_csv_that_a_spreadsheet_saved_again_reads_the_same(content):
    assert read("a.csv", content) == read("a.csv", JIRA_CSV)


@pytest.mark.parametrize("heading", ["Security Level", "Sicherheitsstufe"])
def test_a_row_with_a_security_level_is_restricted(heading):
    documents, _ = read("a.csv", f"Summary,Issue key,{heading}\nStalls,MQ-1,Staff\nStuck,MQ-2,\n")
    assert [document.restricted for document in documents] == [True, False]


def test_comments_stay_in_order_when_their_columns_are_moved():
    out = io.StringIO()
    csv.writer(out).writerows(row[::-1] for row in csv.reader(io.StringIO(JIRA_CSV)))
    [first, _], _ = read("a.csv", out.getvalue())
    assert texts(first)[1:] == ["Old segments; never pruned.", "Pruned."]


def test_dates_that_fit_either_order_are_refused_until_the_order_is_given():
    content = "Summary,Issue key,Created\nStall,MQ-1,03/04/25\n"
    _, [refusal] = read("a.csv", content)
    assert refusal.line == 2
    assert "--date-order" in refusal.cause
    assert read_one("a.csv", content, date_order=DateOrder.MONTH_FIRST).created.month == 3


def test_text_in_another_alphabet_needs_its_encoding_named():
    content = "Summary,Issue key\nОчередь стоит,MQ-1\n".encode("cp1251")
    assert "--encoding" in read("a.csv", content)[1][0].cause
    assert read_one("a.csv", content, encoding="cp1251").title == "Очередь стоит"


@pytest.mark.parametrize(
    ("row", "cause"),
    [(",MQ-3,503", "no summary"), ("Stall,MQ-3,1.3E+07", "rounded"), ("a," * 14, "15 cells")],
)
def test_a_bad_row_is_reported_with_its_line_and_the_rest_is_read(row, cause):
    documents, [refusal] = read("a.csv", f"{JIRA_CSV}{row}\nStall,MQ-4,504\n")
    assert (len(documents), refusal.line) == (3, 5)
    assert cause in refusal.cause


def test_xml_has_html_bodies_translated_words_and_control_characters():
    [first, second], refusals = read("a.xml", JIRA_XML)
    assert refusals == []
    assert (first.origin, first.status, first.resolution, first.assignee) == (
        "https://example.org/jira",
        Status.OPEN,
        "",
        "",
    )
    assert texts(first) == ["```\nfull <dev>\n```", "Still full.", "Internal."]
    assert [(entry.author, entry.private) for entry in first.entries[1:]] == [("user-1", False), ("u2", True)]
    assert (second.duplicate_of, second.restricted) == ("MQ-1", True)


def test_xml_that_jira_capped_comes_with_a_warning():
    documents, [warning] = read("a.xml", JIRA_XML.replace('total="2"', 'total="1500"'))
    assert (len(documents), warning.kind) == (2, RefusalKind.WARNING)
    assert "2 of 1500" in warning.cause


FIELDS = [
    ("Root cause", "Old segments were never pruned."),
    ("Workaround", "Prune"),
    ("Notes", "Seen on two brokers"),
]


def told(ticket):
    return [(entry.title, entry.text) for entry in ticket.entries if entry.title]


def test_text_fields_are_entries_under_their_names_by_every_route():
    headings = ",".join(f"Custom field ({name})" for name, _ in FIELDS)
    row = ",".join(text for _, text in FIELDS)
    table = f"Summary,Issue key,Project name,Custom field (Rank),{headings}\nStall,MQ-1,The big broker,0|i0007:,{row}\n"
    fields = "".join(
        f"<customfield><customfieldname>{name}</customfieldname><customfieldvalues>"
        f"<customfieldvalue>&lt;p>{text}&lt;/p></customfieldvalue></customfieldvalues></customfield>"
        for name, text in FIELDS
    )
    feed = f"<rss><item><key>MQ-1</key><summary>Stall</summary><customfields>{fields}</customfields></item></rss>"
    page = {
        "issues": [jira_issue(**{f"customfield_{index}": text for index, (_, text) in enumerate(FIELDS)})],
        "names": {f"customfield_{index}": name for index, (name, _) in enumerate(FIELDS)},
    }
    copies = [read_one("a.csv", table), read_one("a.xml", feed), read_one("a.json", json.dumps(page))]

    assert [told(copy) for copy in copies] == [FIELDS] * 3
    assert len({tuple(entry.native_id for entry in copy.entries) for copy in copies}) == 1


@pytest.mark.parametrize(
    "content",
    [
        "Zusammenfassung,Vorgangsschlüssel,Vorgangstyp,Status,Bearbeiter,Erstellt,Statuskategorie\n"
        "Stall,MQ-1,Story,Ausgerollt,user-1,14/Dez/25 2:05 PM,Fertig\n",
        "Résumé,Clé de ticket,Type de ticket,État,Personne assignée,Création,Catégorie d’état\n"
        "Stall,MQ-1,Récit,Livré,user-1,14/déc./25 2:05 PM,Terminé\n",
        "Resumen,Clave de incidencia,Tipo de Incidencia,Estado,Persona asignada,Creada\n"
        "Stall,MQ-1,Historia,Finalizada,user-1,14/dic/25 2:05 p. m.\n",
        "Resumo,Chave da item,Tipo de item,Status,Responsável,Criado,Categoria do status\n"
        "Stall,MQ-1,História,Entregue,user-1,14/dez/25 2:05 PM,Itens concluídos\n",
    ],
    ids=["de", "fr", "es", "pt"],
)
def test_a_translated_export_reads_as_the_english_one(content):
    english = "Summary,Issue key,Issue Type,Status,Assignee,Created\nStall,MQ-1,Story,Done,user-1,14/Dec/25 2:05 PM\n"
    assert read_one("a.csv", content) == read_one("a.csv", english)


def test_every_sheet_of_a_workbook_reads_like_its_csv(tmp_path):
    header, *rows = csv.reader(io.StringIO(JIRA_CSV))
    rows[0][2], rows[0][5] = 501, datetime.fromisoformat("2025-03-14 14:05")
    workbook = Workbook()
    workbook.active.append(["Made for the weekly review"])
    for row in rows:
        sheet = workbook.create_sheet()
        for cells in (["Bugs"], [], header, row):
            sheet.append(cells)
    sheet.append([None, "MQ-3"])
    workbook.save(tmp_path / "a.xlsx")

    documents, [refusal] = read_path(tmp_path / "a.xlsx")
    assert documents == read("a.csv", JIRA_CSV)[0]
    assert (refusal.line, refusal.cause) == (5, "the row has no summary")
