"""What the trackers' own words for outcomes and ticket types mean. Installations rename them freely."""

import re

from incidents.documents import Status, TicketType

DUPLICATE = re.compile(r"du[pb]li|doublon|dubbel|дублик|重复|重複|\bdupe?\b")
NOT_FIXED = re.compile(
    r"won.?t|not[ _]?(?:a|our|fix|repro|plan|need|do|enough)|can.?t|cannot|unable|invalid|declin|reject"
    r"|cancel|abandon|obsolete|incomplet|insufficient|works?[ _]?(?:for|as)|by design|as designed|later"
    r"|remind|defer|expire|stale|inactive|auto.?closed|timed.?out|\bmoved|spite|\beol\b|out of|unresolved"
    r"|no[ _-]?(?:action|response|repro)|information provided|infogiven"
    r"|nicht|kein|abgelehnt|abgebrochen|verworfen|ungültig|unvollständig"
    r"|ne sera pas|impossible|non repro|annul|refus|rejet|no se\b|rechaz|descart|não|recus|rejeit|inválid"
)
# Whole words: "Done, awaiting deploy" and "Fixed?" are open states that somebody made up.
CLOSED = re.compile(
    r"(?:resolved|closed|done|fixed|verified|completed?|released|solved|declined|rejected|cancell?ed|invalid"
    r"|won.?t ?(?:fix|do)|duplicate|spite|(?:cannot|can.?t|could not) reproduce"
    r"|erledigt|(?:ab)?geschlossen|gelöst|fertig|abgelehnt|abgebrochen"
    r"|(?:résolu|fermé|terminé|clôturé|annulé|rejeté)e?|fini"
    r"|(?:resuelt|cerrad|finalizad|completad|terminad|list|hech|cancelad|rechazad"
    r"|resolvid|fechad|conclu[ií]d|feit|encerrad)[oa]s?|itens concluídos)\b"
)
PENDING = re.compile(r"await|waiting|pending|\bneeds?\b|\bto be\b|\bbut\b|\?")
UNRESOLVED = {"", "---", "none", "unresolved", "nicht erledigt", "ungelöst", "non résolu", "sin resolver"}
UNRESOLVED |= {"no resuelta", "não resolvido", "não resolvida", "sem resolução"}
FEATURE = re.compile(
    r"feature|enhancement|improvement|\b(?:story|epic|wish|wishlist|idea|initiative|proposal|rfe|suggestion)\b"
    r"|verbesserung|funktion|amélioration|fonctionnalité|mejora|melhoria|funcionalidad|nueva función"
    r"|\b(?:hist[oó]ria|épic[oa]?|épopée|récit|novo recurso|nova função)\b"
)


def status_of(state: str, resolution: str = "", *, closed: bool | None = None) -> Status:
    """`closed` is the tracker's own flag, where it gives one; otherwise the words decide."""
    state, resolution = state.lower(), named_resolution(resolution).lower()
    if closed is None:
        closed = not state.startswith("reopen") and bool(resolution or is_closed_word(state))
    if not closed:
        return Status.OPEN
    outcome = resolution or state
    if DUPLICATE.search(outcome):
        return Status.DUPLICATE
    return Status.WONTFIX if NOT_FIXED.search(outcome) else Status.FIXED


def is_closed_word(state: str) -> bool:
    """Whether a status, or the name of a status category, plainly says that the work has ended."""
    return bool(CLOSED.match(state.lower())) and not PENDING.search(state.lower())


def named_resolution(resolution: str) -> str:
    """Empty for the words that trackers show in place of no resolution."""
    return "" if resolution.strip().lower() in UNRESOLVED else resolution.strip()


def ticket_type(*names: str) -> TicketType:
    """From a Jira issue type, a Phabricator subtype, or Bugzilla's type and severity."""
    return TicketType.FEATURE if FEATURE.search(" ".join(names).lower()) else TicketType.INCIDENT


def names_duplicate(link_type: str) -> bool:
    return bool(DUPLICATE.search(link_type.lower()))
