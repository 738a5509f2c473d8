"""The share of tokens that is boilerplate or quoted, the time to mark them, and spans to read."""

import shutil
import tempfile
import time
from pathlib import Path

from common import header, parser, row, warehouse

from lexhouse.etl import marks
from lexhouse.warehouse.database import Database

SHARE = """select coalesce(sum(last_position - first_position + 1), 0) / (select sum(n_tokens) from articles)
           from {}"""
SAMPLE = """with drawn as (from {} order by hash(article_id, first_position, ?) limit ?)
            select source, string_agg(form, ' ' order by position)
            from drawn join articles using (article_id) join tokens using (article_id) join forms using (form_id)
            where position between first_position and last_position
            group by source, article_id, first_position order by all"""


def main():
    options = parser(__doc__)
    options.add_argument(
        "--table", default="boilerplate_spans", choices=["boilerplate_spans", "quoted_spans"]
    )
    options.add_argument("--spans", type=int, default=100, help="How many spans of that table to print.")
    options.add_argument("--seed", type=int, default=1)
    given = options.parse_args()
    with warehouse(given.corpus) as wh, tempfile.TemporaryDirectory() as folder:
        copy = Database(Path(shutil.copy(wh.path, folder)))
        with copy.write() as session:
            sources, seconds = session.column("select distinct source from articles"), []
            for _ in range(3):
                start = time.process_time()
                marks.refresh(session, sources)
                seconds.append(time.process_time() - start)
            header("Boilerplate", "Quoted", "CPU seconds, best of 3")
            shares = (session.value(SHARE.format(table)) for table in ("boilerplate_spans", "quoted_spans"))
            row(*(f"{share:.2%}" for share in shares), min(seconds))
            header("Source", "Span")
            for source, text in session.rows(SAMPLE.format(given.table), given.seed, given.spans):
                row(source, text[:300])


if __name__ == "__main__":
    main()
