"""The tasks of `recs images evaluate`."""

from recs_cli.core.evaluation.experiment import Plan
from recs_cli.core.progress import Progress, silent
from recs_cli.images.evaluation.interests import plan_interests
from recs_cli.images.evaluation.styles import plan_styles
from recs_cli.images.settings import Settings

_TASKS = {"classify": plan_styles, "recommend": plan_interests}


def plan(settings: Settings, progress: Progress = silent) -> Plan[Settings]:
    """What to score, and how, for the task in `settings.evaluate`."""
    return _TASKS[settings.evaluate.task](settings, progress)
