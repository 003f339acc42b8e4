"""The physics of a three-loop PWR, one module to a system. docs/simulator.md has the equations.

Every state is an array whose last axis runs over plants; a state of each loop is loops × plants.
Units are kg, s, kJ, kW, MPa (absolute), °C and m³.

The core, coolant and steam take several steps a second. Instruments, controllers, protection and
the slow systems take one scan a second, so their rates are added without a factor.

One plant's speed is set by the number of numpy calls. Hence `rows.constant` in the fast steps, and
`x = x + y` throughout: on an array of one element, `x += y` takes twice as long.
"""
