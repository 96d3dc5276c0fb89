"""`recs routes profile`: one traveller as the paper's user model sees them."""

import numpy as np

from recs_cli.core.maths.ranking import top_k
from recs_cli.core.report import Column, Report, Row, Section
from recs_cli.routes.data.city import City, Travellers
from recs_cli.routes.models.paper import fuzzy
from recs_cli.routes.models.paper.signals import PaperModel, activity_centres
from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.queries.interests import Wishes


def fill_profile(report: Report, guide: Guide, wishes: Wishes) -> None:
    """Report interests, centres, terms and similar users. The guide's method must be `paper`."""
    city, traveller, k = guide.city, wishes.traveller, guide.settings.length("places")
    model: PaperModel = guide.fitted(guide.method)
    user, visits = int(traveller.users[0]), traveller.visits[0]
    preferences = fuzzy.complementary(visits + traveller.interests[0] + model.fuzzy.share)
    weights = fuzzy.weights(fuzzy.consistent(preferences), max(city.size - 1, 1) / 2)
    report.results = _interests(city, visits, weights, model.fuzzy.mean)
    report.columns = [
        Column("rank", "#"),
        Column("category", "interest"),
        Column("visits"),
        Column("weight"),
        Column("city_weight", "city"),
        Column("lift", format="{:.2f}"),
    ]
    centres = [
        {"rank": rank, **guide.row(place), "visits": int(visits[place])}
        for rank, place in enumerate(activity_centres(visits, model.centres), 1)
    ]
    strength = model.term_profiles(traveller)[0]
    terms = [
        {"term": str(model.terms[term]), "weight": round(float(strength[term]), 4)}
        for term in top_k(np.where(strength > 0, strength, -np.inf), k)
    ]
    shown = [Column("rank", "#"), Column("name"), Column("category"), Column("visits")]
    report.details = [
        Section("centres", "Activity centres", centres, shown),
        Section("terms", "Terms", terms),
        Section("similar_users", "Most similar users", _similar(city, model.fuzzy, traveller, k)),
    ]
    trips = city.visits.trip[city.visits.user == user]
    report.scores = {
        "visits": len(trips),
        "places": int(np.count_nonzero(visits)),
        "trips": len(np.unique(trips)),
    }
    traits = (
        [city.trait_names[code] for code in city.traits[user] if code >= 0] if user >= 0 else []
    )
    report.query["traits"] = traits
    who = city.users[user] if user >= 0 else "A newcomer"
    report.title = ", ".join([f"{who} in {city.name}", *traits])
    report.caption = (
        "Weights are the fuzzy ones of each category's places; lift is against the city."
    )


def _interests(city: City, visits: np.ndarray, weights: np.ndarray, mean: np.ndarray) -> list[Row]:
    names, category = np.unique(city.places.categories, return_inverse=True)
    counts, own, usual = (np.bincount(category, values) for values in (visits, weights, mean))
    lift = own / np.where(usual > 0, usual, 1)
    return [
        {
            "rank": rank,
            "category": str(names[at]) or "all places",
            "visits": int(counts[at]),
            "weight": round(float(own[at]), 4),
            "city_weight": round(float(usual[at]), 4),
            "lift": round(float(lift[at]), 4),
        }
        for rank, at in enumerate(top_k(lift, len(lift)), 1)
    ]


def _similar(city: City, model: fuzzy.FuzzyModel, traveller: Travellers, k: int) -> list[Row]:
    similarity = model.similarity(traveller)[0]
    others = (np.arange(len(similarity)) != traveller.users[0]) & (similarity > 0)
    return [
        {
            "user": city.users[user],
            "similarity": round(float(similarity[user]), 4),
            "shared_places": int((model.visited[user] & (traveller.visits[0] > 0)).sum()),
        }
        for user in top_k(np.where(others, similarity, -np.inf), k)
    ]
