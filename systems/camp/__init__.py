"""People round a campfire: tending, chores and sentries."""

from ..core.subject import Phase, Subject
from .chores import Chores
from .sentries import Sentries

CAMP = Subject(
    systems={Phase.WORK: (Chores, Sentries)},
)
