"""Reading a file as `load` does, without a warehouse."""

from pathlib import Path

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.articles import article_readers, settle
from lexhouse.settings import Loading


def saved(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(path, rejected=None, lang="en", **options):
    """The articles. Bad rows raise, or with a list for `rejected` add their numbers to it."""

    def reject(row, cause):
        if rejected is None:
            raise LexhouseError(f"row {row.number}: {cause}")
        rejected.append(row.number)

    articles = []
    for reader in article_readers([path], Loading(lang=lang, **options)):
        settle([reader])
        articles += reader.articles(reject)
    return articles


def texts(name, content, **options):
    return [article.text for article in read(saved(name, content), **options)]
