"""Says why a place was recommended."""

from collections.abc import Callable

from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.queries.interests import Wishes
from recs_cli.routes.queries.themes import as_noun


def reasons(guide: Guide, wishes: Wishes, for_trip: bool = False) -> Callable[[int], str]:
    """A function from a place to the reason that it suits this traveller."""
    method, facts, traveller = guide.method, guide.facts, wishes.traveller
    personal = [""] * guide.city.size
    # A model of trips does not look at a history, so no reason may cite one.
    used_history = traveller.users[0] >= 0 and not (for_trip and method.trip_method)
    if method.explain and used_history:
        personal = method.explain(guide.fitted(method), traveller, guide.places.names)

    def why(place: int) -> str:
        asked = [as_noun(interest) for interest, fit in wishes.interests.items() if fit[place]]
        parts = [f"for your interest in {' and '.join(asked)}"] if asked else []
        if personal[place]:
            parts.append(personal[place])
        elif share := facts.visitors[place] / max(facts.active_users, 1):
            parts.append(f"visited by {share:.0%}" if share >= 0.01 else "rarely visited")
        elif guide.by_prominence:
            parts.append(str(guide.places.merits[place] or guide.places.categories[place].lower()))
        if guide.rated_by_user and not guide.by_prominence:
            parts.append(str(guide.places.merits[place]))
        return "; ".join(filter(None, parts)) or (
            "no visits on record" if facts.active_users else "within easy reach"
        )

    return why
