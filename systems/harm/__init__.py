"""What fire, heat and cold do to creatures and their gear."""

from ..core.subject import Phase, Phrase, Subject
from .close_heat import CloseHeat
from .footing import Footing
from .gear_saves import GearSaves
from .heat_and_cold import HeatAndCold
from .heat_damage import HeatDamage
from .vitals import Vitals

HARM = Subject(
    systems={
        Phase.WAKING: (Vitals,),
        Phase.HARM: (HeatDamage, CloseHeat),
        Phase.CLIMATE: (HeatAndCold,),
        Phase.AFTERMATH: (Footing,),
    },
    services=(GearSaves,),
    phrases={
        "Damaged": Phrase("{who} [is/are] hurt for {amount}", 4, "{who} are hurt"),
        "Damaged contact": Phrase("{who} [is/are] burned for {amount}", 4, "{who} are burned"),
        "Damaged engulfed": Phrase("{who} [is/are] engulfed in flames for {amount}", 5, "{who} are engulfed in flames"),
        "Damaged lava": Phrase(
            "{who} [sinks/sink] in the lava and [burns/burn] for {amount}", 7, "{who} sink in the lava"
        ),
        "Damaged heat": Phrase("{who} [suffers/suffer] {amount} from the heat", 3, "{who} suffer from the heat"),
        "Damaged cold": Phrase("{who} [suffers/suffer] {amount} from the cold", 3, "{who} suffer from the cold"),
        "CaughtFire": Phrase("{who} [catches/catch] fire", 6),
        "Woke": Phrase("{who} [wakes/wake] up", 2),
        "Fell": Phrase("{who} [falls/fall] into the depths", 8),
        "Extinguished fell": Phrase("", 0),
        "Died": Phrase("{who} [dies/die]", 8),
        "KnockedOut": Phrase("{who} [collapses/collapse], overcome by the {cause}", 6, "{who} collapse"),
        "CameRound": Phrase("{who} [comes/come] round", 3),
        "GearIgnited": Phrase("{whose} {item} catches fire", 6, "{who} catch fire"),
        "GearDamaged": Phrase("{whose} {item} is damaged", 1, "{whose} gear is damaged"),
        "GearDestroyed": Phrase("{whose} {item} is destroyed", 3, "{who} lose gear"),
        "GearDropped": Phrase("{who} [drops/drop] the {item}", 1, "{who} drop things"),
        "Extinguished": Phrase("{who} [is/are] no longer alight", 4),
        "Extinguished water": Phrase("{who} [is/are] doused by the water", 4),
        "Extinguished rain": Phrase("{who} [is/are] doused by the rain", 4),
        "Extinguished beaten out": Phrase("{who} [beats/beat] out the flames", 4),
        "Extinguished burnt out": Phrase("", 0),
    },
    story_phrases={
        "GearSaved": Phrase("{whose} {item} is unharmed", 0),
        "Unharmed": Phrase("{who} [is/are] unharmed by the {kind}", 0),
    },
)
