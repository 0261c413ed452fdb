"""People who fight fires."""

from ..core.subject import Phase, Subject
from .crews import Crews

CREWS = Subject(
    systems={Phase.WORK: (Crews,)},
)
