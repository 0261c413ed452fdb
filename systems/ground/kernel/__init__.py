"""The spread kernel. Its work is per cell burnt, not per cell per tick.

`layout` says what is stored. `burn` plays ticks, taking cells from the calendars in `queue`. `crossing` times a
crossing and re-times it when conditions change, and `usual` skips those that cannot matter. `sizes` keeps each blaze's
size class right. `edit` applies changes that come from outside, `sense` reads the fire around a cell, `saving` is
for snapshots and `mirror` for forecasts.
"""
