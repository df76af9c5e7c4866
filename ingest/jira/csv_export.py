"""Jira's CSV export. Its columns are chosen by whoever exports, so every row is a partial copy."""

import re
from collections.abc import Iterator
from datetime import datetime

from incidents.documents import Document, DocumentEntry, Status, Tracker
from ingest.exports import entries
from ingest.exports.tables import Layout, Row
from ingest.jira.mapping import field_entry, opening_entries
from ingest.markup import jira_wiki
from ingest.origins import JIRA_KEY, ticket_url
from ingest.records import InvalidRecord
from ingest.vocabulary import is_closed_word, named_resolution, status_of, ticket_type

# In English, German, French, Spanish and Portuguese, as Cloud and Data Center have named them over the years.
HEADINGS = {
    "summary": "Summary | Zusammenfassung | Résumé | Resumen | Resumo",
    "key": """Issue key | Key | Work item key | Vorgangsschlüssel | Schlüssel | Clé de ticket | Clé de demande
        | Clé | Clave de incidencia | Clave | Chave da item | Chave do item | Chave da pendência | Chave""",
    "id": """Issue id | Work item id | Vorgangs-ID | ID de ticket | ID de la incidencia | ID da item
        | ID do item""",
    "type": """Issue Type | Work type | Vorgangstyp | Type de ticket | Type de demande | Tipo de incidencia
        | Tipo de item | Tipo de pendência""",
    "status": "Status | État | Statut | Estado | Situação",
    "category": """Status Category | Statuskategorie | Catégorie d'état | Categoría de estado
        | Categoria do status""",
    "resolution": "Resolution | Lösung | Résolution | Resolución | Resolução",
    "project": "Project key | Projektschlüssel | Clé de projet | Clave del proyecto | Chave do projeto",
    "reporter": "Reporter | Autor | Rapporteur | Informador | Relator",
    "reporter id": "Reporter Id | Autor-ID | ID du rapporteur | ID del informador | ID do relator",
    "assignee": """Assignee | Bearbeiter | Zugewiesene Person | Responsable | Personne assignée
        | Persona asignada | Responsável""",
    "assignee id": """Assignee Id | ID der zugewiesenen Person | ID de la personne assignée
        | ID de la persona asignada | ID do responsável""",
    "created": "Created | Erstellt | Création | Creada | Criado",
    "updated": "Updated | Aktualisiert | Mise à jour | Actualizada | Atualizado | Atualizado(a)",
    "resolved": "Resolved | Erledigt | Gelöst | Résolu | Résolue | Resuelta | Resolvido",
    "fix version": """Fix Version/s | Lösungsversion(en) | Version(s) corrigée(s) | Versiones corregidas
        | Versões corrigidas""",
    "component": "Component/s | Komponente(n) | Composants | Componentes",
    "label": "Labels | Stichwörter | Étiquettes | Etiquetas | Categorias | Rótulos",
    "description": "Description | Beschreibung | Descripción | Descrição",
    "environment": "Environment | Umgebung | Environnement | Entorno | Ambiente",
    "comment": "Comment | Comments | Kommentar | Commentaire | Comentario | Comentário | Comentar",
    "original": """Outward issue link (Duplicate) | Outward work item link (Duplicate)
        | Verknüpfung zu externem Vorgang (Duplicate) | Lien du ticket sortant (Duplicate)
        | Enlace a la incidencia externa (Duplicate) | Link de item externo (Duplicate)""",
    "security": """Security Level | Sicherheitsstufe | Niveau de sécurité | Nivel de seguridad
        | Nível de segurança""",
}
LAYOUT = Layout({name: words.split("|") for name, words in HEADINGS.items()}, ({"summary"}, {"key", "id"}))
CUSTOM_FIELD = re.compile(
    r"(?:Custom field|Benutzerdefiniertes? Feld\w*|Champs? personnalisés?|Campo personalizado) \((.+)\)",
    re.I,
)
# Jira's own columns that may read like prose. A spreadsheet export has no prefix on the custom ones.
NOT_ABOUT_THE_FAULT = re.compile(
    r"proje[ck]?t|proyecto|parent|epic|sprint|attachment|anhang|adjunto|anexo|jointe|watch|beobacht|observa"
    r"|creat|ersteller|créat|criador|link|lien|enlace|log work|vers[iõã]|priori|team|participant",
    re.IGNORECASE,
)
# A spreadsheet may have formatted the id as a number.
WHOLE_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[,.' ’]\d{3})+)(?:[.,]00?)?")


def to_document(row: Row) -> Document:
    origin = row.table.export.options.origin
    native_id = _id(row.word("id"))
    key = _key(row.word("key")) or native_id or row.required("key")
    url = "" if key == native_id else ticket_url(Tracker.JIRA, origin, key)
    resolution = named_resolution(row.word("resolution"))
    closed = is_closed_word(category) if (category := row.word("category")) else None
    status = status_of(row.word("status"), resolution, closed=closed)
    reporter, created = row.word("reporter"), row.moment("created")
    description, environment = (
        jira_wiki.to_entry_text(row.text(name)) for name in ("description", "environment")
    )
    opening = opening_entries(description, environment, reporter, created, url)
    return Document(
        key=key,
        title=row.required("summary"),
        origin=origin,
        native_id=native_id,
        tracker=Tracker.JIRA,
        type=ticket_type(row.word("type")),
        status=status,
        resolution=resolution,
        duplicate_of=row.word("original") if status is Status.DUPLICATE else "",
        url=url,
        project=row.word("project") or key.rpartition("-")[0],
        tags=tuple(dict.fromkeys(row.texts("component") + row.texts("label"))),
        fix_versions=row.texts("fix version"),
        reporter=reporter,
        assignee=row.word("assignee"),
        created=created,
        updated=row.moment("updated"),
        resolved=row.moment("resolved"),
        restricted=bool(row.word("security")),
        partial=True,
        entries=entries.distinct([*opening, *_custom_fields(row, created, url), *_comments(row, url)]),
    )


def _id(cell: str) -> str:
    if number := WHOLE_NUMBER.fullmatch(cell):
        return re.sub(r"\D", "", number[1])
    if cell:
        raise InvalidRecord(
            f"the issue id “{cell[:40]}” is not a whole number; a spreadsheet may have rounded it"
        )
    return ""


def _key(cell: str) -> str:
    if cell and not re.fullmatch(JIRA_KEY, cell.upper()):
        raise InvalidRecord(f"“{cell[:40]}” is not an issue key such as OPS-7")
    return cell.upper()


def _custom_fields(row: Row, created: datetime | None, url: str) -> Iterator[DocumentEntry]:
    for heading, indexes in row.table.other_columns.items():
        if not (texts := row.at(indexes)):
            continue
        custom = CUSTOM_FIELD.fullmatch(heading)
        if custom or not NOT_ABOUT_THE_FAULT.search(heading):
            text = jira_wiki.to_entry_text("\n".join(texts))
            if entry := field_entry(custom[1] if custom else heading, text, created, url):
                yield entry


def _comments(row: Row, url: str) -> list[DocumentEntry]:
    """Oldest first, even if someone has moved the columns."""
    comments = [_comment(cell, row, url) for cell in row.texts("comment")]
    dated = [(comment.created, comment) for comment in comments if comment.created]
    if len(dated) < len(comments):
        return comments
    return [comment for _, comment in sorted(dated, key=lambda pair: pair[0])]


def _comment(cell: str, row: Row, url: str) -> DocumentEntry:
    """A cell is `date;author;body`. Cloud gives the author's account id."""
    parts = cell.split(";", 2)
    if len(parts) < 3 or not re.fullmatch(r"(?=.*\d:\d\d)\d.{5,40}", parts[0]):
        return entries.comment(jira_wiki.to_entry_text(cell), url=url)
    date, account, body = parts
    names = {row.word(f"{role} id"): row.word(role) for role in ("reporter", "assignee")}
    author = (account and names.get(account)) or account
    return entries.comment(jira_wiki.to_entry_text(body), author, row.table.moment(date), url)
