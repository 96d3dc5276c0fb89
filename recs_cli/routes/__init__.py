"""Personal itineraries from check-ins. Each function takes `Settings` and returns a report."""

from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Report
from recs_cli.routes.api import match, places, profile, recommend
from recs_cli.routes.evaluation.external import splits
from recs_cli.routes.settings import Settings

__all__ = ["Settings", "evaluate", "match", "places", "profile", "recommend", "splits"]


def evaluate(settings: Settings, progress: Progress = silent) -> Report:
    """Measure methods on hidden trips or hidden places."""
    from recs_cli.core.evaluation.experiment import run_experiment
    from recs_cli.routes.evaluation.plan import plan

    return run_experiment(settings, lambda point: plan(point, progress), progress)
