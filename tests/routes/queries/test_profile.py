from recs_cli import routes


def test_a_profile_shows_interests_centres_terms_and_similar_users(town):
    visits = (
        town.visits + "eve,2,2024-08-01 10:00,\neve,4,2024-08-01 12:00,\neve,4,2024-08-05 12:00,\n"
    )
    report = routes.profile(town(visits=visits), "eve")
    centres, terms, similar = (section.rows for section in report.details)
    assert report.results[0]["category"] == terms[0]["term"].title() == "Museum"
    assert [row["name"] for row in centres] == ["Clock Museum", "Art Museum"]
    assert [row["user"] for row in similar] == ["bob"]
