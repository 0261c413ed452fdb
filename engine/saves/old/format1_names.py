"""The names that files of format 1 hold. They are stored data, and never change."""

MODULES = {
    "components.base": "Component Event",
    "components.blasts": "BlastDefence Dodged Exploded Explosive Facing FuseLit Primed Size",
    "components.camp": (
        "Abandoned Campfire CampfireEscaped CampfireFed CampfireFlared CampfireLit CampfireOut CampfireSank Chore "
        "Errand Fireside Keeper Sentry SparkFlew Sparking TinyFlame TinyFlameOut Untended WorkDone WorkFailed "
        "WorkStarted"
    ),
    "components.condition": (
        "Burns Choking Cornered Dead GearAlight InFlames Panic Scorched SmokeBlind TooClose Unconscious"
    ),
    "components.creature": (
        "Abilities Activity Armour Clothing Flight Flying Gear Health Item Posture Resistance Steered"
    ),
    "components.crews": "Blocked CellsCleared CellsPutOut Crew Digging Fighting Firebreak Route",
    "components.fire": (
        "Catching Consumed Extinguished Fire Flammable Fuel ObjectBurntOut ObjectIgnited TorchFailed TorchLit Wind"
    ),
    "components.ground": "CellLog GroundChanged Map",
    "components.harm": (
        "Calmed CameRound Damaged Died GearDamaged GearDestroyed GearDropped GearIgnited GearSaved KeptBurning "
        "KnockedOut MoveSuggested Moved Panicked SmokeEntered SpottingRegained Trapped Unharmed"
    ),
    "components.lightning": "CourtingLightning LightningStruck LightningWarned Metal Storm StormEnded",
    "components.place": "Door Name Position",
    "components.weather": "Air Clock Gusts MoistureChanged Rain RainStopped Soaking WindShifted",
    "engine.bridge.bridge": "Bridge",
    "engine.bridge.cast": "Actor Cast Role",
    "engine.bridge.report": "GearChange Hit Move Report StateChange TileChange",
    "engine.bridge.tiles": "Ground",
    "engine.chronicle": "Chronicle",
    "engine.commands.actors": "Afflictions",
    "engine.commands.layers": "Blaze Cell",
    "engine.commands.odds": "StripVerdict",
    "engine.commands.sights": "Look",
    "engine.commands.weather": "WeatherReport",
    "engine.console": "Picture",
    "engine.core": "GameSystem",
    "engine.escape": "EscapeRoute",
    "engine.log": "Line",
    "engine.saves.differences": "Difference",
    "engine.saves.divergence": "Divergence",
    "engine.saves.recording": "Recording RecordingWarning",
    "engine.scenario": "Scenario Script",
    "engine.scenario_steps": "Named Step",
    "engine.simulation": "Simulation",
    "rules.blasts": "BlastRules DefenceRules GearTestRules HitRules OuterBandRules ReflexRules",
    "rules.campfire": (
        "CampfireRules CampfireSize DraughtRules FindingRules LightingRules PuttingOutRules SiteRules SparkRules"
    ),
    "rules.charge": "Charge",
    "rules.crews": "CrewRules ToolRules",
    "rules.dice": "Roll",
    "rules.display": "DisplayRules",
    "rules.errors": "EmberfieldError",
    "rules.grid": "Grid Window",
    "rules.harm": (
        "CloseHeatRules ContactRules EngulfedRules GearRules HarmRules Material MovementRules PanicRules "
        "PhysicalRules SmokeRules"
    ),
    "rules.lightning": "CurrentRules DebrisRules ExposureRules LandRules LightningRules StrikeRules",
    "rules.reading": "Rows",
    "rules.region": "Region",
    "rules.rulebook": "Rules",
    "rules.spread": "FuelRules MoistureRules SpreadRules",
    "rules.temperature": "TemperatureRisk TemperatureRow TemperatureRules",
    "rules.units": "Scale",
    "rules.weather": "RainRules WeatherRules",
    "rules.wind": "FrontRules WindBand WindRules",
    "systems.blast_harm": "Prospect",
    "systems.blasts": "BlastPreview",
    "systems.chores": "Outcome",
}
"""Where pickles look for each class."""

RULES = {
    "BlastRules": "hit outer_band defence reflex gear cover",
    "CampfireRules": (
        "sizes distances_feet sleeper_shares seen_shares blaze_warms_as gathered_hours search_turns lighting draught "
        "sparks site putting_out terrains"
    ),
    "CampfireSize": (
        "gathering_turns lighting_bonus_rounds refuel_turns stands_mph sleepers seen_yards light_feet sparks_feet "
        "clearing_turns putting_out_rounds water_gallons warmth sinks_to"
    ),
    "CloseHeatRules": "blaze_cells fahrenheit grace_ticks every_ticks",
    "ContactRules": "dice every_ticks",
    "CrewRules": (
        "tools least_reach_cells most_reach_cells people_per_reach_cell pace_percent digging_ticks "
        "other_digging_ticks gallons_per_cell"
    ),
    "CurrentRules": "dice open_cells carries_feet",
    "DebrisRules": "dice cells",
    "DefenceRules": "dice partial_percent full_percent magical_percent shield",
    "DisplayRules": "flame_light_cells spark_light_cells flame_fahrenheit danger_costs",
    "DraughtRules": "over_mph step_mph upwind_cooling",
    "EngulfedRules": "dice every_ticks after_ticks check_modifier knocks_out knock_out_share covering_percent",
    "ExposureRules": (
        "out_of building shelter leaning lying_low lone_tree open metal_factor earthen_percent slope_metres"
    ),
    "FindingRules": "seasons climates",
    "FrontRules": "from_cells bands",
    "FuelRules": "spreading_ticks burning_ticks torch_ticks flames liquid solid water glyph colour",
    "GearRules": "dice round_ticks",
    "GearTestRules": "tested dice up_to bases",
    "HarmRules": (
        "model health_per_hit_point gear_loss panics outright_death contact engulfed physical close_heat gear panic"
    ),
    "HitRules": "dice size_step prone partial_cover full_cover",
    "LandRules": "strikes lone_tree grove building height_metres metal_pounds heap_limit_pounds",
    "LightingRules": "dice hard_dice hard_over_mph magic_over_mph skilled_share no_tools_modifier no_tools_fails_from",
    "LightningRules": "warning_ticks leaves_health exposure no_precautions precautions land current debris",
    "Material": "normal_fire magical_fire lightning burns_rounds metal",
    "MoistureRules": "dry damp wet",
    "MovementRules": "walk trot run alarm_cells refuge_cells",
    "OuterBandRules": "halves_hit halves_efficiency sets_off_explosives",
    "PanicRules": "dice limit_ticks",
    "PhysicalRules": "legs body near near_blaze_cells near_steps armour_percent armour_ticks armour_cools_ticks",
    "PuttingOutRules": "helped_share uncleared_share survives_one_in",
    "RainRules": "soaking_ticks burning_percent",
    "ReflexRules": "dice target speed_margin bonus",
    "Rules": (
        "base scale spread fuels harm materials movement smoke temperature campfire weather crews blasts lightning "
        "display"
    ),
    "Scale": "tick_seconds cell_feet round_ticks turn_ticks",
    "SiteRules": "windy_over_mph windy_clearing_turns tended_feet left_feet untended_turns flare_turns",
    "SmokeRules": (
        "sight_cells spotting_ticks noticed choking opaque knock_out_ticks death_ticks choking_dice wake_ticks output "
        "step_ticks settling_ticks calm_cells plume_cells plume_mph"
    ),
    "SparkRules": (
        "every_turns blown_every_turns feet_per_mph most_feet catch_one_in tiny_flame_turns tiny_flame_is_torch "
        "sentry_feet"
    ),
    "SpreadRules": "sizes moisture wind roughness",
    "StrikeRules": "death_dice kills_up_to tenths_dice tenths_of",
    "TemperatureRow": "fahrenheit unprotected protected",
    "TemperatureRules": "heat cold every_ticks resting_relief straining_cost",
    "ToolRules": "factor digs",
    "WeatherRules": "fahrenheit hour dawn sunrise sunset dusk rains drying_ticks gust_ticks",
    "WindBand": "from_mph downwind sideways downwind_per_mph starts_cells",
    "WindRules": "doubling_mph limit_mph front",
}
"""The figures of each table, in the order in which a pickle gives them."""

ROWS = {
    "fuels": "alcohol bare forest grass hardwood heavy_brush light_brush lumber oil sparse tinder wall water",
    "materials": (
        "bone cable ceramic cloth crystal glass hard_metal leather liquid paper rope soft_metal stone thick_wood "
        "thin_wood"
    ),
}
"""Those of the presets. Any other row is a game's own."""

COMPONENTS = {
    "Abandoned": "due",
    "Abilities": "constitution wisdom reflexes speed",
    "Activity": "level",
    "Air": "fahrenheit",
    "Armour": "armour_class coverage metal magical",
    "BlastDefence": "bonus cover reaction",
    "Blocked": "until",
    "Burns": "total last",
    "Campfire": "size built state sheltered flared due",
    "Catching": "crossings",
    "Choking": "since by",
    "Chore": "job workers fire since due amount",
    "Clock": "second running",
    "Clothing": "weight modifier",
    "Consumed": "due",
    "Cornered": "",
    "CourtingLightning": "",
    "Crew": "people tool post",
    "Dead": "since",
    "Digging": "done lost effort",
    "Door": "open",
    "Errand": "post flame",
    "Explosive": "charge kind charges fuse_ticks gear_dice",
    "Facing": "towards",
    "Fighting": "effort",
    "Fire": "since by magical",
    "Firebreak": "cells",
    "Fireside": "fire feet bearing cells",
    "Flammable": "fuel moisture",
    "Flight": "mind speed",
    "Flying": "",
    "Fuel": "ticks",
    "Gear": "items",
    "GearAlight": "items hurts",
    "Gusts": "mph degrees every_ticks prevailing latest due",
    "Health": "hp max_hp",
    "InFlames": "touched tall_since",
    "Keeper": "",
    "Map": "width height grid",
    "Metal": "pounds",
    "Name": "text",
    "Panic": "since way",
    "Position": "x y",
    "Posture": "stance",
    "Primed": "due by magical",
    "Rain": "kind due",
    "Resistance": "fire",
    "Route": "points",
    "Scorched": "ticks last charged",
    "Sentry": "",
    "Size": "steps",
    "SmokeBlind": "due",
    "Soaking": "moisture due",
    "Sparking": "due",
    "Steered": "",
    "Storm": "intensity due",
    "TinyFlame": "due",
    "TooClose": "sources due",
    "Unconscious": "cause due",
    "Untended": "due",
    "Wind": "mph towards",
}
"""The fields of each. Any other component is a game's own."""

EVENTS = {
    "Calmed": "tick entity",
    "CameRound": "tick entity",
    "CampfireEscaped": "tick entity",
    "CampfireFed": "tick entity size by",
    "CampfireFlared": "tick entity",
    "CampfireLit": "tick entity size by",
    "CampfireOut": "tick entity how",
    "CampfireSank": "tick entity size",
    "CellsCleared": "tick entity cells",
    "CellsPutOut": "tick entity cells",
    "Damaged": "tick entity amount kind by hp rolls",
    "Died": "tick entity kind by",
    "Dodged": "tick entity reaction rolls",
    "Exploded": "tick entity x y charge kind charges by rolls",
    "Extinguished": "tick entity how rolls",
    "FuseLit": "tick entity due by",
    "GearDamaged": "tick entity item quality by rolls",
    "GearDestroyed": "tick entity item by rolls",
    "GearDropped": "tick entity item burning",
    "GearIgnited": "tick entity item by rolls",
    "GearSaved": "tick entity item rolls",
    "KeptBurning": "tick entity reason rolls",
    "KnockedOut": "tick entity cause by",
    "LightningStruck": "tick x y victims by rolls",
    "LightningWarned": "tick entity x y due rolls",
    "MoistureChanged": "tick moisture",
    "MoveSuggested": "tick entity path why",
    "Moved": "tick entity path why",
    "ObjectBurntOut": "tick entity by",
    "ObjectIgnited": "tick entity by",
    "Panicked": "tick entity by rolls",
    "RainStopped": "tick",
    "SmokeEntered": "tick entity",
    "SparkFlew": "tick entity x y flame rolls",
    "SpottingRegained": "tick entity",
    "StormEnded": "tick",
    "TinyFlameOut": "tick entity how by",
    "TorchFailed": "tick x y by reason",
    "TorchLit": "tick x y by",
    "Trapped": "tick entity sheltered",
    "Unharmed": "tick entity kind rolls",
    "WindShifted": "tick mph towards",
    "WorkDone": "tick entity job fire rolls",
    "WorkFailed": "tick entity job reason fire rolls",
    "WorkStarted": "tick entity job fire ticks rolls",
}
"""The fields of each, but for the ground's."""

PARTS = {
    "Item": "name material bonus quality covers kind",
    "Roll": "rule dice faces total target passed",
}
"""What components and events have inside them."""
