import base64
import gzip
from datetime import date

import pandas as pd
import pyreadstat
import pytest
import rdata
from export_files import remarks
from reading import read, saved

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.documents import checks

# Written by R itself:
#   news <- data.frame(text=c("Vláda dnes schválila zákon.", "My nesouhlasíme."), date=as.Date(c("2019-03-05", NA)),
#                      at=as.POSIXct(c("2019-03-05 23:30", NA), tz="America/New_York"), party=factor(c(NA, "ANO")))
#   news$side <- haven::labelled(c(2, 3), c(left=1, right=2))
#   news$tags <- list(c("a", "b"), NULL); news$user <- data.frame(name=c("Ann", NA))
#   sizes <- data.frame(n=1:3); n <- 1; save(news, sizes, n, file="news.RData")
R_DATA = base64.b64decode("""
H4sIAAAAAAAAA41SzW4aMRA27C5bkECpuLe8QKnUXnorSFGlHvKj/omekNkdwirGm9oGEi7JOW9B730KniDKoW9R5QUaOt61HViI0pV2P
d75PN83n+fTfu9trVcjhHjEDzziBRiS4OuXD6/eEeKXcVMiPqni6nOYScQ1MQ7x3cMX81c69+IbWy5i2oo5yJaMRtPlgiWMtubLxWnK2w
b1/OCihYB0MmJULn+NARNeQ5fp3FxrXnJ5p7/hzwJ1EOEBaTidnn2qANd7W6T7++Xtm60i5ZXTmp8Lj48+f+xFymwr2VYVGdU85VBg3Ou
OQSQRfX0Is/73VJwa9rqufpU1gNjNQhUGU2BF7V738Kggzx0Y0kilYr2xTl6adJ6ZoEhBBxlFOUO/vzNoshMdcDoGq8d64jMYWkMCkZyM
VM6/odAzgMaIToH3M1YGsflbm0ZKyL7+Wl1xOhkwc0WkmY/LBm2J2mBg+m3mFm6gvC7nuFRX+OSSKkXTfN3UI4bWYqpoeygcwmWqIp21r
R3uEpHl/qF7RxVaKgXn1io/1iOYx2XqDDyjQl1YiExicEfpibTxRILIKcLVNv3TnViBDxcrkznINQ//GMctoBGl4zMcrn7ClYQfhaw/oB
LMv7qpUDd3p+fKs9Nn58uuO7yyNUv8f+9ky4O/OzrU5TItpXXufyLu5TXDBAAA
""")
TEXTS = ["Vláda dnes schválila zákon.", "My nesouhlasíme."]
FRAME = pd.DataFrame({"text": TEXTS, "date": pd.to_datetime(["2019-03-05", None]), "side": [2, 1]})
LABELS = {"side": {1: "left", 2: "right"}}


def written(name):
    if name.endswith(".dta"):
        FRAME.to_stata(
            name, write_index=False, version=118, value_labels=LABELS, convert_dates={"date": "td"}
        )
    elif name.endswith(".sav"):
        pyreadstat.write_sav(FRAME, name, variable_value_labels=LABELS)
    elif name.endswith(".rds"):
        rdata.write_rds(name, pd.DataFrame({"text": pd.Series(TEXTS, dtype=object)}))
    else:
        saved(name, R_DATA)
    return name


def test_r_gives_dates_factors_labels_and_missing_values_as_r_shows_them():
    first, second = read(written("a.RData"), lang="cs")
    assert [(each.text, each.published) for each in (first, second)] == [
        (TEXTS[0], date(2019, 3, 5)),
        (TEXTS[1], None),
    ]
    assert first.meta == {
        "at": "2019-03-05T23:30:00",
        "side": "right",
        "tags": ["a", "b"],
        "user.name": "Ann",
    }
    assert second.meta == {"party": "ANO", "side": "3"}
    assert remarks("a.RData") == "no text column in the data frames sizes"


def test_an_rds_file_is_one_table():
    assert [each.text for each in read(written("a.rds"), lang="cs")] == TEXTS


@pytest.mark.parametrize("name", ["a.dta", "a.sav"])
def test_stata_and_spss_give_dates_and_the_labels_of_values(name):
    found = [(each.text, each.published, each.meta) for each in read(written(name), lang="cs")]
    assert found == [(TEXTS[0], date(2019, 3, 5), {"side": "right"}), (TEXTS[1], None, {"side": "left"})]


@pytest.mark.parametrize("name", ["a.RData", "a.dta", "a.sav"])
def test_a_file_that_is_cut_short_is_refused(name):
    with open(written(name), "r+b") as file:
        file.truncate(len(file.read()) * 2 // 3)
    with pytest.raises(LexhouseError, match=f"{name} is damaged"):
        read(name)


def test_the_limit_holds_for_what_r_has_packed(monkeypatch):
    monkeypatch.setattr(checks, "MAX_TABLE", 2**20)
    with pytest.raises(LexhouseError, match="limit of 1 MiB"):
        read(saved("a.rds", gzip.compress(gzip.compress(bytes(2**21)))))
