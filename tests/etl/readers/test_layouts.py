import json
from datetime import date

import pytest
from reading import read, saved

DAY = "Tue Mar 05 10:00:00 +0000 2019"
POST = {"subreddit": "post", "domain": "self.post", "created_utc": 1551780000.0, "selftext": "whole"}
TWEET = {"id_str": "1", "created_at": DAY, "text": "wh…", "source": "an app", "user": {"screen_name": "post"}}
SECOND = {"id": "1", "author_id": "7", "created_at": DAY, "text": "whole", "author": {"username": "post"}}


@pytest.mark.parametrize(
    "record",
    [
        POST,
        {"kind": "Listing", "data": {"children": [{"kind": "t3", "data": POST}]}},
        TWEET | {"extended_tweet": {"full_text": "whole"}},
        TWEET | {"retweeted_status": {"full_text": "whole"}},
        {"data": [SECOND], "includes": {"tweets": [{"text": "quoted"}]}},
        {"data": SECOND, "includes": {"tweets": [{"text": "quoted"}]}},
        {
            "hostname": "post",
            "source": "https://post/1",
            "date": "2019-03-05",
            "text": "whole",
            "raw_text": "whole",
        },
        {"source_domain": "post", "date_publish": "2019-03-05 10:00:00", "maintext": "whole", "text": None},
    ],
)
def test_a_known_layout_gives_the_whole_text_its_source_and_its_date(record):
    found = [(a.source, a.published, a.text) for a in read(saved("a.json", json.dumps(record)))]
    assert found == [("post", date(2019, 3, 5), "whole")]


def test_a_layout_holds_in_a_table_and_yields_to_options():
    content = (
        "subreddit,author,created_utc,body\npost,ann,1551780000,[deleted]\npost,bo,1551780000,a &gt; b\n"
    )
    articles = read(saved("a.csv", content), source_column="author")
    assert [(a.source, a.text, a.meta) for a in articles] == [
        ("ann", None, {"subreddit": "post"}),
        ("bo", "a > b", {"subreddit": "post"}),
    ]
