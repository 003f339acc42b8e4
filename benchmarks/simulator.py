"""Times the simulator on one plant and on batches, in processor time on one core.

python benchmarks/simulator.py
"""

import statistics
import time

from npp_console.simulator.sampling import Mix, draw_scenarios
from npp_console.simulator.scenario import FailedSensor, Malfunction, Scenario
from npp_console.simulator.simulation import Simulation

REPEATS = 15


def median_seconds(work):
    spent = []
    for _ in range(REPEATS):
        started = time.process_time()
        work()
        spent.append(time.process_time() - started)
    return statistics.median(spent)


def main():
    accident = Scenario(noise=0.01).with_commands(
        [Malfunction(event="loca"), FailedSensor(tag="RCS_P", kind="slow_drift_up")]
    )
    for name, scenario in {"steady": Scenario(), "LOCA, noise, failed sensor": accident}.items():
        simulation = Simulation([scenario])
        speed = 30 / median_seconds(lambda simulation=simulation: simulation.advance(30))
        print(f"One plant, {name}: {speed:.0f} times real time")
    print(f"Snapshot: {1000 * median_seconds(simulation.snapshot):.1f} ms")

    mix = Mix(start=(10, 100), crews=0.5, failed_channels=0.1)
    for plants in (50, 250, 500, 1000):
        simulation = Simulation(draw_scenarios(plants, seed=1, mix=mix))
        speed = plants * 20 / median_seconds(lambda simulation=simulation: simulation.advance(20))
        print(f"{plants} plants: {speed:,.0f} plant-seconds a second")


if __name__ == "__main__":
    main()
