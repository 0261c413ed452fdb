"""Emberfield: a headless, tick-based fire engine for games."""

from ._blasts import *  # noqa: F403
from ._bridge import *  # noqa: F403
from ._camp import *  # noqa: F403
from ._saves import *  # noqa: F403
from ._scenarios import *  # noqa: F403
from .components.base import Component as Component
from .components.base import Event as Event
from .components.condition import *  # noqa: F403
from .components.creature import *  # noqa: F403
from .components.fire import *  # noqa: F403
from .components.ground import *  # noqa: F403
from .components.harm import *  # noqa: F403
from .components.place import *  # noqa: F403
from .engine.commands.layers import Blaze as Blaze
from .engine.commands.layers import Cell as Cell
from .engine.core import GameSystem as GameSystem
from .engine.simulation import Simulation as Simulation
from .rules import Rules as Rules
from .rules import load_rules as load_rules
from .rules import presets as presets
from .rules.dice import Roll as Roll
from .rules.errors import EmberfieldError as EmberfieldError
from .rules.grid import Window as Window
from .systems.native import numba_enabled as numba_enabled
from .systems.native import use_numba as use_numba
from .systems.native import warm_up as warm_up
