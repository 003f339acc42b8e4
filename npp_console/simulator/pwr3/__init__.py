"""The physics of a three-loop PWR, one module to a system. docs/simulator.md has the equations.

Every state is an array whose last axis runs over plants; a state of each loop is loops × plants.
Units are kg, s, kJ, kW, MPa (absolute), °C and m³.

The core, coolant and steam take several steps a second. Instruments, controllers, protection and
the slow systems take one step of SCAN seconds, so their rates are added without a factor.
"""
