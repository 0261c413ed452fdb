"""Emberfield: a headless, tick-based fire engine for games."""

import sys as _sys

from . import rules
from .components.base import Component, Event
from .components.blasts import BlastDefence, Dodged, Exploded, Explosive, Facing, FuseLit, Primed, Size
from .components.camp import (
    Abandoned,
    Campfire,
    CampfireEscaped,
    CampfireFed,
    CampfireFlared,
    CampfireLit,
    CampfireOut,
    CampfireSank,
    Chore,
    Errand,
    Fireside,
    Keeper,
    Sentry,
    SparkFlew,
    Sparking,
    TinyFlame,
    TinyFlameOut,
    Untended,
    WorkDone,
    WorkFailed,
    WorkStarted,
)
from .components.condition import (
    Burns,
    Choking,
    Cornered,
    Dead,
    GearAlight,
    InFlames,
    Panic,
    Scorched,
    SmokeBlind,
    TooClose,
    Unconscious,
)
from .components.creature import (
    Abilities,
    Activity,
    Armour,
    Clothing,
    DamageResistance,
    Flight,
    Flying,
    Gear,
    Health,
    Item,
    Posture,
    Resistance,
    Steered,
)
from .components.crews import Blocked, CellsCleared, CellsPutOut, Crew, Digging, Fighting, Firebreak, Route
from .components.fire import (
    Catching,
    Consumed,
    Extinguished,
    Fire,
    Flammable,
    Fuel,
    ObjectBurntOut,
    ObjectIgnited,
    TorchFailed,
    TorchLit,
    Wind,
)
from .components.gases import GasEntered, GasLeft, InGas, Vent
from .components.ground import GroundChanged, Map
from .components.harm import (
    Calmed,
    CameRound,
    Damaged,
    Died,
    GearDamaged,
    GearDestroyed,
    GearDropped,
    GearIgnited,
    GearSaved,
    KeptBurning,
    KnockedOut,
    Moved,
    MoveSuggested,
    Panicked,
    SmokeEntered,
    SpottingRegained,
    Trapped,
    Unharmed,
)
from .components.lightning import CourtingLightning, LightningStruck, LightningWarned, Metal, Storm, StormEnded
from .components.place import Door, Name, Position
from .components.weather import Air, Clock, Gusts, MoistureChanged, Rain, RainStopped, Soaking, WindShifted
from .engine.bridge.bridge import Bridge
from .engine.bridge.cast import Actor
from .engine.bridge.report import GearChange, Hit, Move, Report, StateChange, TileChange
from .engine.bridge.tiles import Ground
from .engine.commands.actors import Afflictions
from .engine.commands.layers import Blaze, Cell
from .engine.commands.odds import StripVerdict
from .engine.commands.sights import Layers, Look
from .engine.commands.weather import WeatherReport
from .engine.console import Picture
from .engine.core import GameSystem
from .engine.file_kinds import kind_of_file
from .engine.foresight.escape import EscapeRoute
from .engine.game_components import register
from .engine.saves.comparing import diff, open_saved
from .engine.saves.differences import Difference
from .engine.saves.divergence import Divergence
from .engine.saves.old.pickles import name_for_pickles as _name_for_pickles
from .engine.saves.origin import RELEASE as _RELEASE
from .engine.saves.recording import Player, Recording, RecordingWarning, replay
from .engine.scenarios.file import Caption
from .engine.scenarios.legend import read_level
from .engine.scenarios.levels import LevelFile, Tile
from .engine.scenarios.scenario import Scenario, load_scenario, scenarios
from .engine.scenarios.writing import write_scenario
from .engine.simulation import Simulation
from .engine.stories.chronicle import Chronicle
from .engine.stories.log import Line, log_lines
from .rules.dice import Roll
from .rules.errors import EmberfieldError
from .rules.grid import Window
from .rules.rulebook import Rules, load_rules, presets
from .systems.behaviour.work import Outcome
from .systems.blasts.blasts import BlastPreview
from .systems.blasts.victims import Prospect
from .systems.gases.contact import GasContact
from .systems.native import CompilerWarning, compiling, numba_enabled, use_numba, warm_up

__version__ = _RELEASE
__all__ = [
    "Abandoned",
    "Abilities",
    "Activity",
    "Actor",
    "Afflictions",
    "Air",
    "Armour",
    "BlastDefence",
    "BlastPreview",
    "Blaze",
    "Blocked",
    "Bridge",
    "Burns",
    "Calmed",
    "CameRound",
    "Campfire",
    "CampfireEscaped",
    "CampfireFed",
    "CampfireFlared",
    "CampfireLit",
    "CampfireOut",
    "CampfireSank",
    "Caption",
    "Catching",
    "Cell",
    "CellsCleared",
    "CellsPutOut",
    "Choking",
    "Chore",
    "Chronicle",
    "Clock",
    "Clothing",
    "CompilerWarning",
    "Component",
    "Consumed",
    "Cornered",
    "CourtingLightning",
    "Crew",
    "DamageResistance",
    "Damaged",
    "Dead",
    "Died",
    "Difference",
    "Digging",
    "Divergence",
    "Dodged",
    "Door",
    "EmberfieldError",
    "Errand",
    "EscapeRoute",
    "Event",
    "Exploded",
    "Explosive",
    "Extinguished",
    "Facing",
    "Fighting",
    "Fire",
    "Firebreak",
    "Fireside",
    "Flammable",
    "Flight",
    "Flying",
    "Fuel",
    "FuseLit",
    "GameSystem",
    "GasContact",
    "GasEntered",
    "GasLeft",
    "Gear",
    "GearAlight",
    "GearChange",
    "GearDamaged",
    "GearDestroyed",
    "GearDropped",
    "GearIgnited",
    "GearSaved",
    "Ground",
    "GroundChanged",
    "Gusts",
    "Health",
    "Hit",
    "InFlames",
    "InGas",
    "Item",
    "Keeper",
    "KeptBurning",
    "KnockedOut",
    "Layers",
    "LevelFile",
    "LightningStruck",
    "LightningWarned",
    "Line",
    "Look",
    "Map",
    "Metal",
    "MoistureChanged",
    "Move",
    "MoveSuggested",
    "Moved",
    "Name",
    "ObjectBurntOut",
    "ObjectIgnited",
    "Outcome",
    "Panic",
    "Panicked",
    "Picture",
    "Player",
    "Position",
    "Posture",
    "Primed",
    "Prospect",
    "Rain",
    "RainStopped",
    "Recording",
    "RecordingWarning",
    "Report",
    "Resistance",
    "Roll",
    "Route",
    "Rules",
    "Scenario",
    "Scorched",
    "Sentry",
    "Simulation",
    "Size",
    "SmokeBlind",
    "SmokeEntered",
    "Soaking",
    "SparkFlew",
    "Sparking",
    "SpottingRegained",
    "StateChange",
    "Steered",
    "Storm",
    "StormEnded",
    "StripVerdict",
    "Tile",
    "TileChange",
    "TinyFlame",
    "TinyFlameOut",
    "TooClose",
    "TorchFailed",
    "TorchLit",
    "Trapped",
    "Unconscious",
    "Unharmed",
    "Untended",
    "Vent",
    "WeatherReport",
    "Wind",
    "WindShifted",
    "Window",
    "WorkDone",
    "WorkFailed",
    "WorkStarted",
    "compiling",
    "diff",
    "kind_of_file",
    "load_rules",
    "load_scenario",
    "log_lines",
    "numba_enabled",
    "open_saved",
    "presets",
    "read_level",
    "register",
    "replay",
    "rules",
    "scenarios",
    "use_numba",
    "warm_up",
    "write_scenario",
]

_name_for_pickles(_sys.modules[__name__])
