"""Commands waiting for their time or their condition."""

import heapq
from collections.abc import Sequence
from typing import Self

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.conditions import TRUE, Conditions
from npp_console.simulator.commands import Command, condition_inputs

Order = tuple[int, Command]
"""A plant's number in the batch, and what it is to do."""


class _Watch:
    """Commands given together, whose conditions are worked out together."""

    def __init__(self, orders: Sequence[Order], plants: int) -> None:
        texts = list(dict.fromkeys(command.when or "" for _, command in orders))
        self._orders = orders
        self._conditions = Conditions(texts, condition_inputs(), step=1.0)
        self._plants = np.array([plant for plant, _ in orders])
        self._outputs = np.array([texts.index(command.when or "") for _, command in orders])
        self._earliest = np.array([command.at for _, command in orders])
        self._state = self._conditions.start(plants)
        self.waiting = np.ones(len(orders), dtype=bool)

    def __deepcopy__(self, memo: object) -> Self:
        """Attributes are replaced, never changed in place, so a shallow copy is a snapshot."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def triggered(self, time: int, values: Floats) -> list[Order]:
        outputs, self._state = self._conditions.evaluate(values, self._state)
        met = outputs[self._plants, 0, self._outputs] == TRUE
        met &= self.waiting & (self._earliest <= time)
        self.waiting = self.waiting & ~met
        return [self._orders[number] for number in met.nonzero()[0].tolist()]


class Script:
    def __init__(self, plants: int) -> None:
        self._plants = plants
        self._watches: list[_Watch] = []
        self._queue: list[tuple[float, int, Order]] = []
        self._given = 0

    def add(self, orders: Sequence[Order], now: int) -> None:
        if watched := [order for order in orders if order[1].when]:
            self._watches.append(_Watch(watched, self._plants))
        for order in orders:
            if not order[1].when:
                self._enqueue(order, max(order[1].at, now))

    def due(self, time: int, values: Floats) -> list[Order]:
        """`values` is plants × 1 × the conditions' inputs. Ties keep their order."""
        for watch in self._watches:
            for order in watch.triggered(time, values):
                self._enqueue(order, time)
        self._watches = [watch for watch in self._watches if watch.waiting.any()]
        orders = []
        while self._queue and self._queue[0][0] <= time:
            orders.append(heapq.heappop(self._queue)[2])
        return orders

    def _enqueue(self, order: Order, time: float) -> None:
        self._given += 1
        heapq.heappush(self._queue, (time + order[1].delay, self._given, order))
