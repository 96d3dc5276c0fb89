"""Headers as English words, so that one set of patterns serves German, French and Spanish too."""

import re

from recs_cli.storage.tables.roles import header_words as plain_words
from recs_cli.storage.tables.roles import without_language

# Folded spellings. Those of columns that only look right (rain, flight) matter as much as the rest.
_FOREIGN = {
    "best": "beste[rs]?|meilleure?s?|mejor(?:es)?|ideale[rs]?|empfohlene",
    "best time": "reisezeit|reisemonate?|quand partir|cuando (?:ir|viajar)",
    "season": "saisons?|jahreszeit|hauptsaison|periodes?|periodo|epocas?|temporadas?",
    "months": "monate?|mois|mes|meses",
    "rain": "pluies?|lluvias?",
    "low": "basse|baja",
    "avoid": "eviter|evitar|meiden|pire|peor|schlechteste",
    "budget": "presupuesto|reisebudget",
    "daily budget": "tagesbudget|tageskosten",
    "cost": "kosten|preise?|preisniveau|couts?|prix|costes?|costos?|precios?|gastos?",
    "per day": "(?:pro|am) tag|par jour|(?:por|al) dia|journalier|quotidien|diario",
    "flight": "flug|vol|vuelos?",
    "entry": "eintritt|entree|entrada",
    "accommodation": "unterkunft|hebergement|logement|alojamiento",
    "total": "gesamt",
    "trip": "reise|sejour",
    "duration": "dauer|duree|duracion",
    "climate": "klima|climat|clima",
    "category": "kategorien?|categorias?|categorie|typ|tipos?|reiseart|urlaubsart",
    "activities": "aktivitaten|activites|actividades|interessen|intereses|themen|temas",
    "visa": "visum|visados?",
    "visa free": "visumfrei|visafrei|sans visa|sin visa(?:do)?",
    "visa required": "visumpflicht|visumspflicht",
}
_WORDS = re.compile(rf"\b(?:{'|'.join(f'({words})' for words in _FOREIGN.values())})\b")
_ENGLISH = list(_FOREIGN)


def header_words(header: str) -> str:
    """`minBudget_USD` is "min budget usd", and `Kosten pro Tag` is "cost per day"."""
    words = without_language(plain_words(header))
    return _WORDS.sub(lambda found: _ENGLISH[(found.lastindex or 0) - 1], words)
