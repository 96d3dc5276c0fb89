"""From a folder's name to categories of places."""

import shlex

import pytest

from recs_cli import images
from recs_cli.core.errors import UsageError
from recs_cli.destinations import CATEGORIES
from recs_cli.images.data.categories import categories_of, mapping_option


@pytest.mark.parametrize(
    ("name", "categories"),
    [
        ("Beaches", ["beach"]),
        ("CITIES", ["city"]),
        ("open_country", ["nature"]),
        ("02 Old castles", ["historic"]),
        ("food & art", ["food", "art"]),
        ("Plages", ["beach", "nature"]),
        ("highway", []),
        ("street", []),
    ],
)
def test_style_names_map_to_categories(name, categories):
    own = {"categories.plages": "Beach, nature", "categories.street": "[]"}
    assert categories_of(name, images.Settings.load(own)) == categories


def test_an_unknown_category_is_named():
    with pytest.raises(UsageError, match="Did you mean 'beach'"):
        categories_of("sea", images.Settings.load({"categories.sea": "beech"}))


@pytest.mark.parametrize("name", ["St. Tropez", "Côte d'Or", "a=b", "🏖"])
def test_the_suggested_mapping_works_as_it_is_printed(name):
    key, value = shlex.split(mapping_option(name))[1].split("=")
    assert categories_of(name, images.Settings.load({key: value})) == ["historic"]


def test_the_plural_of_each_known_name_means_the_same():
    settings = images.Settings.load()
    for name in (*CATEGORIES, *settings.categories):
        plural = (
            name[:-1] + "ies"
            if name.endswith("y")
            else name + ("es" if name.endswith("ch") else "s")
        )
        assert categories_of(plural, settings) == categories_of(name, settings) != []
