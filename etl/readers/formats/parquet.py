"""Parquet files."""

from collections.abc import Iterator
from itertools import chain

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row


def parquet_rows(file: InputFile) -> Iterator[Row]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with file.binary() as stream:
        try:
            batches = ParquetFile(stream, pre_buffer=False).iter_batches(512)
            records = chain.from_iterable(batch.to_pylist() for batch in batches)
            for number, record in enumerate(records, 1):
                yield Row(number, {k: v for k, v in record.items() if not k.startswith("__index_level_")})
        except (pa.ArrowException, ValueError, OverflowError) as error:
            raise LexhouseError(f"{file.name} is damaged, or is not a Parquet file: {error}") from error


READERS = [Reader("parquet", (".parquet", ".pq"), parquet_rows)]
