"""Predict's inputs and outputs in TensorFlow Serving's JSON, by rows or by columns."""

import asyncio
import base64
import gc
import json
import string
from collections.abc import Iterable
from typing import Any

import numpy as np
import tensorflow as tf

from tpsynth.server.service import Specs, check_shape
from tpsynth.server.status import invalid
from tpsynth_client.calls import Arrays


def read_inputs(body: dict[str, Any], specs: Specs) -> Arrays:
    if ("instances" in body) == ("inputs" in body):
        raise invalid("expected exactly one of the keys 'inputs' and 'instances'")
    if "inputs" in body:
        columns = _named(body["inputs"], specs)
    else:
        if not isinstance(body["instances"], list):
            raise invalid("'instances' must be a list")
        rows = [_named(row, specs) for row in body["instances"]]
        columns = {name: [row[name] for row in rows] for name in specs}
    return {name: _read_tensor(name, columns[name], spec) for name, spec in specs.items()}


async def write_outputs(outputs: Arrays, by_rows: bool) -> str:
    """A signature's only output goes unnamed."""
    columns = {name: await _write_rows(rows) for name, rows in outputs.items()}
    if len(columns) == 1:
        (only,) = columns.values()
        value = _list(only)
    elif by_rows:
        value = _list(_object(columns, row) for row in zip(*columns.values(), strict=True))
    else:
        value = _object(columns, map(_list, columns.values()))
    return _object(["predictions" if by_rows else "outputs"], [value])


async def _write_rows(rows: np.ndarray) -> list[str]:
    """Other requests go on between pictures: 256 of them take seconds."""
    written: list[str] = []
    for row in rows:
        if written and rows.ndim == 4:
            await asyncio.sleep(0)
        # A list for each pixel sets off full collections, which take 140 ms with TensorFlow loaded.
        gc.disable()
        try:
            written.append(
                json.dumps(row if isinstance(row, bytes) else row.tolist(), default=bytes.decode)
            )
        finally:
            gc.enable()
    return written


def _list(values: Iterable[str]) -> str:
    return f"[{', '.join(values)}]"


def _object(names: Iterable[str], values: Iterable[str]) -> str:
    pairs = (f"{json.dumps(name)}: {value}" for name, value in zip(names, values, strict=True))
    return f"{{{', '.join(pairs)}}}"


def _named(value: Any, specs: Specs) -> dict[str, Any]:
    """A signature's only input may go unnamed."""
    if isinstance(value, dict) and set(value) == set(specs):
        return value
    if len(specs) == 1 and (not isinstance(value, dict) or set(value) == {"b64"}):
        return dict.fromkeys(specs, value)
    raise invalid(f"expected an object with the keys {sorted(specs)}")


def _read_tensor(name: str, value: Any, spec: tf.TensorSpec) -> np.ndarray:
    read = {tf.string: _string, tf.int64: _integer, tf.float32: _number}[spec.dtype]
    try:
        cells = np.array(value, object)
        check_shape(name, cells.shape, spec)
        values = [read(cell) for cell in cells.ravel()]
        return np.array(values, spec.dtype.as_numpy_dtype).reshape(cells.shape)
    except AttributeError, KeyError, OverflowError, TypeError, ValueError:
        kind = 'a string or {"b64": BASE64}' if spec.dtype == tf.string else spec.dtype.name
        raise invalid(f"each value of {name} must be {kind}") from None


def _string(cell: Any) -> bytes:
    if isinstance(cell, str):
        return cell.encode()
    # The base64 command wraps its lines.
    encoded = cell["b64"].encode().translate(None, string.whitespace.encode())
    return base64.b64decode(encoded + b"=" * (-len(encoded) % 4), validate=True)


def _integer(cell: Any) -> int:
    if type(cell) is not int:
        raise TypeError(cell)
    return cell


def _number(cell: Any) -> float:
    return cell if type(cell) is float else _integer(cell)
