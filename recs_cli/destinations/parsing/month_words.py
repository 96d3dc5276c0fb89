"""The words of a cell of best months: months, seasons, ranges, and remarks on them."""

import re

# English, German, French, Spanish, Italian and Portuguese: these share "April" and "November",
# so knowing English alone would read half of "April bis Juni".
_SPELLINGS = (
    "jan janv ene january januar jänner janvier enero gennaio janeiro",
    "feb fév févr fev febr february februar février fevrier febrero febbraio fevereiro",
    "mar mär mrz march märz mars marzo março",
    "apr avr abr april avril abril aprile",
    "may mai mayo maggio maio",
    "jun june juni juin junio giugno junho",
    "jul juil july juli juillet julio luglio julho",
    "aug ago august août aout agosto",
    "sep sept september septembre septiembre settembre setembro",
    "oct okt october oktober octobre octubre ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec déc dic dez december dezember décembre decembre diciembre dicembre dezembro",
)
MONTH_OF = {word: month for month, words in enumerate(_SPELLINGS) for word in words.split()}
_SEASONS = (
    "spring frühling frühjahr printemps primavera",
    "summer sommer été verano",
    "autumn fall herbst automne otoño",
    "winter hiver invierno",
)
NORTHERN_START = {word: 2 + 3 * at for at, words in enumerate(_SEASONS) for word in words.split()}
PART_OF_SEASON = {"early": 0, "mid": 1, "late": 2}

_TO = (
    r"(?:[-‐‑–—−~→]+>?|\.\.+|…|\b(?:to|through|thru|till?|until|into"
    r"|bis|a|à|au|al|jusqu\W(?:à|au|en)|hasta|até)\b)"
)
RANGE = re.compile(_TO)
TERM = re.compile(
    rf"(?<![^\W\d_])(?:(?P<month>{'|'.join(MONTH_OF)})"
    rf"|(?:(?P<part>early|mid|late)[\s-]*)?(?P<season>{'|'.join(NORTHERN_START)})(?:s|time)?)"
    r"(?![^\W\d_])"
)
YEAR_ROUND = re.compile(
    r"\b(?:year[\s-]*(?:a?round|long)|(?:all|whole|entire|the)[\s-]+year"
    r"|(?:all|any|every|12)[\s-]+(?:months?|seasons?)"
    r"|any[\s-]*time(?: of(?: the)? year)?|ganzjährig|ganzes? jahr|toute l\Wannée|todo el año)\b"
)

# Every other word that a cell may hold, besides the names of themes and activities, by kind:
# g good, b bad conditions, x advice against, e exception, n negation, l lack, c cause.
_KINDS = {
    # Filler, which says nothing of whether months are good.
    "f": "the of in on at for during throughout around about approx roughly"
    " mainly mostly especially usually"
    " generally typically also only both is are be get gets it its s an with has have see bring"
    " feel very too quite extremely relatively rather often still time times season seasons"
    " period periods month months weather conditions visit visiting go travel travelling traveling"
    " come early mid late end beginning start middle up incl including nearby heavy"
    " anfang mitte ende zum im in der die das für zu sehr ist zeit reisezeit saison"
    " début mi fin de d en le la les l pour trop très est période"
    " principios mediados finales el los para muy demasiado es temporada época estación di da em",
    "o": "from von ab desde dal",  # opens a range, which must then have an end
    "&": "and or plus und oder et ou y o e",
    "!": "but while whereas aber mais pero",
    "g": "best better ideal good great perfect excellent optimal recommended lovely nice fine"
    " pleasant comfortable peak high shoulder main prime open dry drier driest sunny sun sunshine"
    " warm warmer mild milder cool cooler clear calm quiet quieter cheap cheaper consistent"
    " beste besten gut trocken trockenzeit hauptsaison meilleure idéal sèche mejor seca seco",
    # Topics, which are no judgement.
    "t": "activities sports events holidays sightseeing swimming sailing walking cycling watching"
    " viewing migration harvest flowers blooms colours colors leaves northern lights midnight"
    " christmas easter oktoberfest cherry days skies",
    "b": "monsoon monsoons rain rains rainy rainier rainiest raining wet wetter wettest hot hotter"
    " hottest heat humid humidity cold colder coldest freezing storm storms stormy hurricane"
    " hurricanes typhoon typhoons cyclone cyclones flood floods flooding windy fog foggy smog"
    " smoky haze dark crowded crowds busy expensive low off jellyfish mosquitoes risk"
    " regen regenzeit monsun heiss kalt nebensaison pluie pluies mousson chaud froid"
    " lluvia lluvias lluvioso monzón calor frío huracanes",
    "x": "avoid avoided avoiding skip closed shut worst bad poor unpleasant unbearable inaccessible"
    " geschlossen meiden vermeiden éviter evitez évitez fermé evitar cerrado chiuso evitare",
    "e": "except excluding excl apart outside besides ausser sauf hors excepto salvo menos tranne"
    " exceto",
    "n": "not no never nicht pas",
    "l": "fewer less little without",
    "c": "due because wegen",
}
WORD_KINDS = {word: kind for kind, words in _KINDS.items() for word in words.split()}
