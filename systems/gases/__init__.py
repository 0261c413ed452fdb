"""Smoke, steam, poison, swamp gas and a game's own."""

from ..core.subject import Phase, Phrase, Subject
from .bad_air import BadAir
from .breathing import Breathing
from .contact import GasContacts
from .flash_warning import FlashWarning
from .flashes import Flashes
from .gases import Gases
from .smoke import Smoke

GASES = Subject(
    systems={Phase.AIR: (Flashes, Smoke, Gases, Breathing, GasContacts)},
    services=(BadAir, FlashWarning),
    phrases={
        "Damaged smoke": Phrase("{who} [chokes/choke] on the smoke for {amount}", 4, "{who} choke on the smoke"),
        "Damaged steam": Phrase("{who} [is/are] scalded for {amount}", 4, "{who} are scalded"),
        "Damaged poison": Phrase("{who} [is/are] poisoned for {amount}", 4, "{who} are poisoned"),
        "SmokeEntered": Phrase("smoke stings {whose} eyes", 0),
        "GasEntered": Phrase("{who} [is/are] in a cloud of {gas}", 0),
        "GasIgnited": Phrase("the {gas} goes up in a flash of flame", 7, "clouds of gas go up in flame"),
        "GasIgnited explosion": Phrase("the {gas} explodes", 8, "clouds of gas explode"),
    },
)
