"""The report's methods paragraphs, from the settings that each result was really made with."""

import json
from typing import Any

from lexhouse.report import wording
from lexhouse.runtime.messages import counted
from lexhouse.warehouse import runs
from lexhouse.warehouse.session import Session

CAFAGNA = "Cafagna, De Mattei and Nissim (2019)"
KRCMAR = "Krčmář, Konopík and Ježek (2011)"
TITLES = {
    CAFAGNA: "Embeddings Shifts as Proxies for Different Word Use in Italian Newspapers",
    KRCMAR: "Exploration of Semantic Spaces Obtained from Czech Corpora",
}
MEASURES = {
    "procrustes": "cosine distance after orthogonal Procrustes (Hamilton, Leskovec and Jurafsky 2016)",
    "local": "the local measure over 25 nearest neighbours (Hamilton, Leskovec and Jurafsky 2016)",
    "rsa": "representational similarity analysis (Rodda, Senaldi and Lenci 2016)",
    "overlap": "the overlap of up to 1,000 nearest neighbours (Gonen et al. 2020)",
}
METHODS = {
    "skipgram": "skip-gram",
    "hal": "HAL",
    "coals": "COALS (Rohde, Gonnerman and Plaut)",
    "lsa": "LSA",
    "ppmi": "PPMI (Levy, Goldberg and Dagan 2015)",
    "imported": "imported vectors",
}


def of_comparison(session: Session, about: dict[str, Any]) -> list[str]:
    checks = " ".join(_checks(session, about))
    return [
        _material(session, about),
        _context_test(about),
        _shifts(session, about),
        *[checks] * bool(checks),
    ]


def _material(session: Session, about: dict[str, Any]) -> str:
    settings = about["settings"]
    a, b = (
        f"{side['name']} ({counted(side['articles'], 'article')}, {counted(side['words'], 'word')})"
        for side in wording.sides(session, about)
    )
    unit = ("" if about["keep_case"] else "lower-cased ") + {"form": "word forms", "lemma": "lemmas"}[
        about["unit"]
    ]
    dropped = ["punctuation", *["function words"] * settings["open_class"]]
    dropped += ["boilerplate (recurring captions, credits and the like)"] * (not settings["keep_boilerplate"])
    sentences = [f"We compared {a} with {b}, using {_software(session, about['run_id'])}."]
    if about["is_aligned"]:
        sentences.append(
            f"Following {CAFAGNA}, we kept only articles that had a counterpart on the other side, "
            f"published within {counted(settings['days'], 'day')} and with a tf-idf cosine of at least "
            f"{settings['threshold']:g} (sublinear tf, without function words); {about['alignment_note']}."
        )
    else:
        sentences.append("The articles were not aligned by story.")
    sentences.append(f"We analysed {unit}, leaving out {_listed(dropped)}.")
    if phrases := settings["phrases"]:
        sentences.append(f"We joined each of {counted(len(phrases), 'listed expression')} into one word.")
    return " ".join(sentences)


def _context_test(about: dict[str, Any]) -> str:
    """The numbers are the constants of `analysis/context_test.py`, and a test holds them to those."""
    field = about["group_by"]
    grouping = f", and then the articles of each {field}" if field else ""
    groups = f" and 5 values of {field}" if field else ""
    return (
        "Differences in use were found with a context test that builds on embedding regression (Rodriguez, "
        "Spirling and Stewart 2023). One 128-dimensional skip-gram space was trained on both sides pooled, "
        f"blind to the sides (seed {about['settings']['seed']}); its vectors were scaled to unit length, "
        "centred and weighted by 0.005 / (0.005 + relative frequency). A word's context was the "
        "unit-length sum of the vectors within 5 words of it, ignoring numbers and single letters. We "
        f"averaged the contexts in each article{grouping}, so that the {field or 'article'} was the unit of "
        "evidence. A repeated run of 8 words was counted once, and an article that was mostly repeated not "
        f"at all; this set aside {about['repeated_share']:.1%} of the words. For each word in at least 10 "
        f"articles{groups} on each side, the effect is the unbiased squared distance between the sides' "
        "mean contexts, and z is the effect over its standard error under random relabelling, widened "
        "where the smaller side varies more. The p-value comes from the heavier-tailed of two "
        "distributions that match the first three moments under relabelling, and was adjusted by the "
        "Benjamini-Hochberg procedure (q). The main list holds content words, other than names, with q < "
        "0.05 whose own effect, the part outside the direction in which the two sides' texts differ as "
        "wholes, is above 0.0075. It is ranked by the own effect over the standard error."
    )


def _shifts(session: Session, about: dict[str, Any]) -> str:
    settings = about["settings"]
    engine = (
        "gensim"
        if settings["engine"] == "gensim"
        else "lexhouse's own trainer, which shares negative samples across a window"
    )
    text = (
        f"For the embedding shifts of {CAFAGNA}, we trained skip-gram vectors on {about['a']} for "
        f"{counted(settings['epochs'], 'epoch')} and updated them on {about['b']} for "
        f"{settings['update_epochs']} ({settings['dimensions']} dimensions, window {settings['window']}, "
        f"{counted(settings['negatives'], 'negative sample')}, subsampling threshold "
        f"{settings['sample']:g}, learning rate {settings['rate']:g}, minimum count "
        f"{settings['min_count']}, seed {settings['seed']}), with {engine}. A word's shift is the Euclidean "
        "distance between its vectors before and after the update, and its gap is the natural logarithm of "
        "the ratio of its relative frequencies. Hotspots have an absolute gap under 0.1, and a shift and a "
        "frequency above the mean; we treat them as candidates, not findings."
    )
    stored = session.column("select distinct measure from measures where comparison = ?", about["comparison"])
    if measures := [MEASURES[name] for name in MEASURES if name in stored]:
        text += f" On two separately trained spaces, we also computed {_listed(measures)}."
    return text


def _checks(session: Session, about: dict[str, Any]) -> list[str]:
    sentences = []
    if run := runs.find(session, "classification", about["comparison"]):
        field = run["settings"]["group_by"]
        sentences.append(
            "We classified the articles by side with scikit-learn's linear SVM on tf-idf word 1- and "
            f"2-grams, in {run['settings']['folds']}-fold cross-validation (seed "
            f"{run['settings']['seed']}), fitting the idf inside each fold and keeping copies of one "
            f"text{f' and the articles of one {field}' if field else ''} in one fold."
        )
    if run := runs.find(session, "calibration", about["comparison"]):
        sentences.append(
            "We measured false alarms by shuffling the sides "
            f"({counted(run['settings']['rounds'], 'round')}, seed {run['settings']['seed']}), and power by "
            "then giving a share of a word's occurrences on one side another word's contexts, at an "
            "unchanged frequency."
        )
    return sentences


def of_evaluation(session: Session, evaluation: dict[str, Any]) -> str:
    spaces = evaluation["spaces"]
    used = session.column("select distinct method from spaces where space in ?", spaces)
    pairs, omitted = session.rows(
        "select max(pairs), min(omitted) from evaluations where run_id = ?", evaluation["run_id"]
    )[0]
    is_several, built = len(spaces) > 1, _listed([METHODS.get(each, each) for each in sorted(used)])
    sentences = [
        f"We scored {counted(len(spaces), 'semantic space')} by the Pearson correlation of cosines with the "
        f"human scores of {evaluation['test']}, on the {pairs} of its {pairs + omitted} pairs that "
        f"{'every' if is_several else 'the'} space covered, using "
        f"{_software(session, evaluation['run_id'])}.",
        f"The {'spaces were' if is_several else 'space was'} built with {built}.",
        f"Following {KRCMAR}, we then omitted the rarest word with its pairs and scored again, while at "
        "least 10 pairs remained. The 95% intervals are by Fisher's z.",
    ]
    if is_several:
        sentences.append("Each space was compared with the best by a paired bootstrap of 1,000 resamples.")
    return " ".join(sentences + wording.labels_of_test(evaluation["test"]))


def references(paragraphs: list[str]) -> list[tuple[str, str]]:
    """The authors and titles of the replicated studies that the paragraphs cite."""
    return [
        (authors, title) for authors, title in TITLES.items() if any(authors in each for each in paragraphs)
    ]


def _software(session: Session, run_id: int) -> str:
    versions = json.loads(session.value("select versions from runs where run_id = ?", run_id))
    others = ", ".join(f"{name} {version}" for name, version in versions.items() if name != "lexhouse")
    return f"lexhouse {versions['lexhouse']} ({others})"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
