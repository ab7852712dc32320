"""Each known vehicle's look, held in memory so that all can be compared at once."""

from collections.abc import Mapping

import numpy as np

from lpr_agent.vehicles.matching import Look, Looks, compare_all


class Gallery:
    def __init__(self, looks: Mapping[int, Look]) -> None:
        self._rows = {vehicle: row for row, vehicle in enumerate(looks)}
        self._vehicles = np.array([*looks, 0])
        self._looks = Looks.of([*looks.values(), Look()])  # a spare row, so that there is always one to double

    def __len__(self) -> int:
        return len(self._rows)

    def put(self, vehicle: int, look: Look) -> None:
        row = self._rows.setdefault(vehicle, len(self._rows))
        if row == len(self._vehicles):
            self._vehicles, *columns = (np.concatenate([column] * 2) for column in (self._vehicles, *self._looks))
            self._looks = Looks(*columns)
        self._vehicles[row] = vehicle
        for column, value in zip(self._looks, Looks.of([look]), strict=True):
            column[row] = value[0]

    def remove(self, vehicle: int) -> None:
        if (row := self._rows.pop(vehicle, None)) is not None and row < (last := len(self)):
            self._rows[int(self._vehicles[last])] = row
            for column in (self._vehicles, *self._looks):
                column[row] = column[last]

    def lookalikes(self, look: Look) -> list[int]:
        """The vehicles that it could be, the best match first."""
        compared = compare_all(look, Looks(*(column[: len(self)] for column in self._looks)))
        rows = np.flatnonzero(compared.same)
        return self._vehicles[rows[np.argsort(-compared.score[rows], kind="stable")]].tolist()
