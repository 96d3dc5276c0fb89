import pytest

from recs_cli import destinations
from recs_cli.core.errors import UsageError
from recs_cli.destinations import Settings
from recs_cli.destinations.data.months import format_months
from recs_cli.destinations.parsing.budgets import parse_budget
from recs_cli.destinations.parsing.months import parse_months

GERMAN = """Reiseziel;Land;Kategorie;Flug Preis;Kosten pro Tag;Beste Reisezeit;Visum;Sprache
A;Spanien;Strand und Essen;300;80 €;Mai bis Ende September;nein;x
B;Südafrika;Berge;900;350 € pro Woche;Sommer;ja;x
"""
FRENCH = """Destination;Pays;Catégorie;Saison des pluies;Coût par jour;Meilleure période;Visa;Langue
A;Espagne;plage, gastronomie;novembre;80 €;entre mai et septembre;non;x
B;Afrique du Sud;montagne;juin;50 € par jour;été;oui;x
"""
SPANISH = """Destino;País;Tipo;Temporada baja;Presupuesto diario;Mejor época;Visado;Idioma
A;España;playas y comida;enero;80 €;de mayo a finales de septiembre;no;x
B;Sudáfrica;montaña;junio;50 € al día;dic-feb;sí;x
"""


@pytest.mark.parametrize("text", [GERMAN, FRENCH, SPANISH])
def test_a_table_in_another_language(table, places, text):
    rows, _ = places(table(text))
    fields = ("country_code", "budget", "best_months", "visa", "language")
    assert [rows["A"][key] for key in fields] == ["ES", 80, "May-Sep", "visa-free", "x"]
    assert [rows["B"][key] for key in fields] == ["ZA", 50, "Dec-Feb", "required", "x"]
    found = destinations.recommend(table(text, {"filters.category": "beach,food"}))
    assert [row["name"] for row in found.results] == ["A"]


@pytest.mark.parametrize(
    ("text", "months"),
    [
        ("Ene-Mar", "Jan-Mar"),
        ("Okt. - Mär.", "Oct-Mar"),
        ("avr.-juil.", "Apr-Jul"),
        ("zwischen Mai und Juli", "May-Jul"),
        ("de mai jusqu'à fin août", "May-Aug"),
        ("ganzjährig außer Juli", "Aug-Jun"),
        ("toute l’année sauf août", "Sep-Jul"),
        ("todo el año", "Year-round"),
    ],
)
def test_months_in_other_languages_are_read_whole(text, months):
    assert format_months(parse_months(text)) == months


@pytest.mark.parametrize(
    ("foreign", "english"),
    [("günstig", "cheap"), ("très cher", "very expensive"), ("medio", "medium"), ("pas cher", "")],
)
def test_budget_words(foreign, english):
    assert parse_budget(foreign) == parse_budget(english)


def test_a_row_of_averages_is_no_place(table, places):
    rows, _ = places(table("name,budget\nA,10\nMean Street,30\nAverage cost,20\nSumme,40"))
    assert list(rows) == ["A", "Mean Street"]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"filters.language": "Spansh"}, "Did you mean Spanish"),
        ({"filters.continent": "southeast asia"}, '--continent "Asia"'),
    ],
)
def test_a_filter_that_nearly_fits_says_what_would(filters, message):
    with pytest.raises(UsageError, match=message):
        destinations.recommend(Settings.load(filters))
