import pytest

from recs_cli.core.errors import DataError
from recs_cli.routes.evaluation.external import read_lists


@pytest.mark.parametrize(
    "text",
    [
        "user,id\nann,5\nann,10\nann,4",
        "user,id,rank\nann,4,3\nann,5,1\nann,10,2",
        "user,id,score\nann,4,-1\nann,5,0.9\nann,10,0.5\nnobody,1,7",
        "user,id,rank,score\nann,4,3,9\nann,5,1,1\nann,10,2,5",
    ],
)
def test_a_list_is_ordered_by_rank_else_by_score_else_by_line(town, city_of, write, text):
    overrides = {
        "evaluate.task": "places",
        "evaluate.repeats": 1,
        "evaluate.recommendations": str(write("lists.csv", text)),
    }
    settings = town(overrides, visits=True)
    city = city_of(settings)
    lists, _ = read_lists(settings, city, 0, several_cities=False)
    found = {city.users[user]: city.places.ids[places].tolist() for user, places in lists.items()}
    assert found == {"ann": ["5", "10", "4"]}


def test_lists_for_several_repeats_need_a_fold_column(town, city_of, write):
    path = write("lists.csv", "user,id\nann,5")
    settings = town({"evaluate.task": "places", "evaluate.recommendations": str(path)}, visits=True)
    with pytest.raises(DataError, match=r"needs a fold column.*evaluate.repeats=1"):
        read_lists(settings, city_of(settings), 0, several_cities=False)
