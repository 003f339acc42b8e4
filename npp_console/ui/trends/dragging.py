"""Sensor tags as the load of a drag."""

import json
from collections.abc import Iterable

from PySide6.QtCore import QMimeData

TAGS_FORMAT = "application/x-npp-console-tags"


def pack_tags(tags: Iterable[str]) -> QMimeData:
    load = QMimeData()
    load.setData(TAGS_FORMAT, json.dumps(list(tags)).encode())
    return load


def unpack_tags(load: QMimeData) -> list[str]:
    return list(json.loads(bytes(load.data(TAGS_FORMAT).data())))
