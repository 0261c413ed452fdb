"""The rules at work: esper processors and the services that they share, in a folder for each subject.

`Fire`, `Fuel`, `Wind`, `Flammable`, `Health` and `Gear` are esper components, on entities in the simulation's own
esper world. Each subject's `__init__` lists its processors by phase. To start with:

    ignition        fire.ignition.Ignition, and fire.objects      Flammable and Fuel gain Fire
    spread          fire.spread.Spread                            follows Wind
    heat damage     harm.heat_damage.HeatDamage                   lowers Health
    gear saves      harm.gear_saves.GearSaves                     rolls for Gear
    panic running   behaviour.panic.PanicRunning                  moves whoever has Panic
    lightning       lightning.storms.Storms, and lightning.bolts  follows Storm
"""
