"""What would make an impossible request possible. Each suggestion has been planned first."""

import math
from bisect import bisect_left
from typing import Any

import numpy as np
from msgspec import structs
from msgspec.structs import replace

from recs_cli.core.errors import UsageError
from recs_cli.core.text import first_few
from recs_cli.routes.clock import DAY_MINUTES, clock
from recs_cli.routes.planning.planner import Planner
from recs_cli.routes.planning.request import Request
from recs_cli.routes.planning.travel import positions
from recs_cli.routes.settings import MOST_DAYS, Settings

QUICK_ROUNDS = 60  # enough to tell whether the required stops alone fit
FASTER = {
    "auto": ("transit", "drive"),
    "walk": ("transit", "drive"),
    "cycle": ("drive",),
    "transit": ("drive",),
    "drive": (),
}


def remedy(request: Request, settings: Settings) -> str:
    """The message for a request that no route fits, with the options that would make one fit."""
    plan, travel = settings.plan, settings.travel
    bare = replace(request, allowed=np.zeros_like(request.allowed))
    asked = list(dict.fromkeys([*request.ends, *map(request.places.point, request.must)]))
    what, hours = first_few([point.name for point in asked]), min(plan.day_hours)

    def fits(mode: str = travel.mode, **changes: Any) -> bool:
        changed = structs.replace(
            settings,
            plan=structs.replace(plan, rounds=QUICK_ROUNDS, **changes),
            travel=structs.replace(travel, mode=mode),
        )
        try:
            return bool(Planner(bare, changed).routes(1))
        except UsageError:  # a required place is shut on that day, or by that time
            return False

    def least_hours(mode: str) -> list[str]:
        longer = [quarters / 4 for quarters in range(math.floor(4 * hours) + 1, 4 * 24 + 1)]
        least = bisect_left(longer, True, key=lambda length: fits(mode, hours=length))
        return [f"--hours {length:g} or more" for length in longer[least : least + 1]]

    planner = Planner(bare, settings)
    needed = planner.required_stops
    if plan.stops and needed > plan.stops * plan.days:
        stops = math.ceil(needed / plan.days)
        return f"{what} are {needed} stops already. Give --stops {stops} or more."

    most = 0 if isinstance(plan.hours, list) else min(len(asked) + 1, MOST_DAYS)
    days = range(plan.days + 1, most + 1)
    trials = (
        (
            f"--start-time {at}"
            for at in _start_times(request, plan.start_times[0])
            if fits(start_time=at)
        ),
        (f"--mode {mode}" for mode in FASTER[travel.mode] if fits(mode)),
        (f"--days {count}" for count in days if fits(days=count)),
    )
    ways = least_hours(travel.mode) + [way for each in trials if (way := next(each, None))]
    booked = first_few(request.places.names[request.timed].tolist())
    clash = f"The bookings for {booked} leave too little time to stay and get from one to the next."
    if len(request.timed) > 1 and ways and ways[0].startswith("--days"):  # no longer day helps
        return f"{clash} Change a time, or give {ways[0]}."
    if ways:
        either = ", or ".join(ways)
        return f"{hours:g} h from {plan.start_time} is too little for {what}. Give {either}."
    for mode in FASTER[travel.mode]:
        if longer := least_hours(mode):
            return f"No day can hold {what} at this pace. Give --mode {mode} with {longer[0]}."
    if len(request.timed) > 1:
        return clash
    km = planner.router.legs(positions(asked), positions(asked)).km.max()
    return (
        f"No day can hold {what}: they lie up to {km:,.0f} km apart, or close too early. "
        "Leave one out, or give more --days with an earlier --start-time."
    )


def _start_times(request: Request, usual: int) -> list[str]:
    """Times worth a try, nearest first: when a required place opens, and the hours before."""
    texts = [str(request.places.hours[place]) for place in request.must]
    days = (request.calendar.windows(text, day) for text in texts for day in range(7))
    opens = {first for windows in days for first, _ in windows if 0 < first < DAY_MINUTES}
    opens |= {booking.time for booking in request.bookings.values() if booking.time}
    times = {time - 60 * early for time in opens for early in range(3) if time >= 60 * early}
    return [clock(time) for time in sorted(times, key=lambda time: (abs(time - usual), time))[:12]]
