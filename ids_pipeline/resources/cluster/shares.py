"""Giving each worker its share of the training rows, as Parquet sent over the connection."""

from collections.abc import Iterator
from uuid import uuid4

import dask.array as da
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client, Future

from ids_pipeline.flows.matrix import Rows

PIECE_ROWS = 50_000
"""Pieces pass through the scheduler one at a time."""


def spread(client: Client, rows: Rows, workers: list[str]) -> list[da.Array]:
    """X, y and the weights, each with one block on each worker. No worker sees another's rows."""
    ends = np.linspace(0, len(rows), len(workers) + 1).astype(int)
    pieces = {
        address: [client.scatter(piece, workers=[address], hash=False) for piece in _pieces(rows[start:end])]
        for address, start, end in zip(workers, ends, ends[1:], strict=False)
    }
    sizes, features = tuple(np.diff(ends).tolist()), rows.X.shape[1]
    columns = [range(features), range(features, features + 1), range(features + 1, features + 2)]
    return [_array(client, pieces, sizes, each) for each in columns]


def _pieces(rows: Rows) -> Iterator[bytes]:
    for start in range(0, len(rows), PIECE_ROWS):
        piece, sink = rows[start : start + PIECE_ROWS], pa.BufferOutputStream()
        columns = {str(place): values for place, values in enumerate([*piece.X.T, piece.y, piece.weight])}
        pq.write_table(pa.table(columns), sink, compression="zstd", use_dictionary=False)
        yield sink.getvalue().to_pybytes()


def _array(client: Client, pieces: dict[str, list[Future]], sizes: tuple[int, ...], columns: range) -> da.Array:
    """The blocks are the futures themselves: Dask would be free to move any task in between to another worker."""
    name = f"share-{uuid4().hex}"
    blocks = [
        client.submit(_read, held, size, columns, key=(name, place, 0), workers=[address])
        for place, ((address, held), size) in enumerate(zip(pieces.items(), sizes, strict=True))
    ]
    return da.Array({block.key: block for block in blocks}, name, (sizes, (len(columns),)), np.float32)


def _read(pieces: list[bytes], size: int, columns: range) -> np.ndarray:
    block, filled = np.empty((size, len(columns)), np.float32), 0
    for piece in pieces:
        table = pq.ParquetFile(pa.BufferReader(piece)).read([str(column) for column in columns], use_threads=False)
        block[filled : filled + len(table)] = np.column_stack(table.columns)
        filled += len(table)
    return block
