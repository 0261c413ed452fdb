"""Wind, rain, the air and the clock."""

from ..core.subject import Phase, Subject
from .weather import Weather

WEATHER_SUBJECT = Subject(
    systems={Phase.WEATHER: (Weather,)},
)
