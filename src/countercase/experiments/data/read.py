"""The rows of any data set."""

import gzip
import json
import os
from collections.abc import Iterator

from countercase.experiments.data.corpus import corpus_row
from countercase.experiments.data.row import BadRow, Row


def read_rows(data: str | os.PathLike[str]) -> Iterator[Row | BadRow]:
    with (gzip.open if str(data).endswith(".gz") else open)(data, "rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                yield corpus_row(json.loads(line))
            except ValueError as error:
                yield BadRow(f"{data}:{number}", str(error))
