from recs_cli.routes.queries.interests import interest_fit


def test_an_interest_is_a_category_before_it_is_a_word(town, city_of):
    places = city_of(
        town(pois=town.places + "11,Tower,Historical,48.23,16.37,5,By the park\n")
    ).places
    assert interest_fit(places, "Parks").tolist() == [0, 0, 1, 0, 0, 1, 0.5]
    assert interest_fit(places, "sculpture").tolist() == [0, 1, 0, 1, 0, 0, 0]
    assert interest_fit(places, "history").tolist() == [0, 0, 0, 0, 0, 0, 1]
