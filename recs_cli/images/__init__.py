"""From a folder of holiday photos to places to go.

>>> from recs_cli import images
>>> report = images.recommend(images.Settings.load(k=3), user="ana")
"""

from recs_cli.images.api import classify, evaluate, recommend
from recs_cli.images.queries.photo_report import PhotoReport
from recs_cli.images.settings import Settings

__all__ = ["PhotoReport", "Settings", "classify", "evaluate", "recommend"]
