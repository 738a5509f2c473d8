"""The works that the methods cite, and which of them a text does."""

import re

from lexhouse.report.sections import Reference, offered_references

REFERENCES = [
    Reference(
        "Benjamini, Y. and Hochberg, Y.", 1995,
        "Controlling the False Discovery Rate: A Practical and Powerful Approach to Multiple Testing",
        "Journal of the Royal Statistical Society, Series B 57(1), 289–300",
    ),
    Reference(
        "Cafagna, M., De Mattei, L. and Nissim, M.", 2019,
        "Embeddings Shifts as Proxies for Different Word Use in Italian Newspapers",
        "Proceedings of the Sixth Italian Conference on Computational Linguistics (CLiC-it)",
    ),
    Reference(
        "Gonen, H., Jawahar, G., Seddah, D. and Goldberg, Y.", 2020,
        "Simple, Interpretable and Stable Method for Detecting Words with Usage Change across Corpora",
        "Proceedings of the 58th Annual Meeting of the Association for Computational Linguistics, 538–555",
    ),
    Reference(
        "Hamilton, W. L., Leskovec, J. and Jurafsky, D.", 2016,
        "Cultural Shift or Linguistic Drift? Comparing Two Computational Measures of Semantic Change",
        "Proceedings of the 2016 Conference on Empirical Methods in Natural Language Processing, 2116–2121",
    ),
    Reference(
        "Hamilton, W. L., Leskovec, J. and Jurafsky, D.", 2016,
        "Diachronic Word Embeddings Reveal Statistical Laws of Semantic Change",
        "Proceedings of the 54th Annual Meeting of the Association for Computational Linguistics, 1489–1501",
    ),
    Reference(
        "Krčmář, L., Konopík, M. and Ježek, K.", 2011,
        "Exploration of Semantic Spaces Obtained from Czech Corpora",
        "Proceedings of the Dateso 2011 Workshop, 97–107",
    ),
    Reference(
        "Levy, O., Goldberg, Y. and Dagan, I.", 2015,
        "Improving Distributional Similarity with Lessons Learned from Word Embeddings",
        "Transactions of the Association for Computational Linguistics 3, 211–225",
    ),
    Reference(
        "Li, F., Morgan, K. L. and Zaslavsky, A. M.", 2018,
        "Balancing Covariates via Propensity Score Weighting",
        "Journal of the American Statistical Association 113(521), 390–400",
    ),
    Reference(
        "Rodda, M. A., Senaldi, M. S. G. and Lenci, A.", 2016,
        "Panta Rei: Tracking Semantic Change with Distributional Semantics in Ancient Greek",
        "Proceedings of the Third Italian Conference on Computational Linguistics (CLiC-it)",
    ),
    Reference(
        "Rodriguez, P. L., Spirling, A. and Stewart, B. M.", 2023,
        "Embedding Regression: Models for Context-Specific Description and Inference",
        "American Political Science Review 117(4), 1255–1274",
    ),
    Reference(
        "Rohde, D. L. T., Gonnerman, L. M. and Plaut, D. C.", 2005,
        "An Improved Model of Semantic Similarity Based on Lexical Co-Occurrence",
        "Unpublished manuscript",
    ),
    Reference(
        "Smyth, G. K.", 2004,
        "Linear Models and Empirical Bayes Methods for Assessing Differential Expression in Microarray Experiments",
        "Statistical Applications in Genetics and Molecular Biology 3(1), Article 3",
    ),
    Reference(
        "Storey, J. D. and Tibshirani, R.", 2003,
        "Statistical Significance for Genomewide Studies",
        "Proceedings of the National Academy of Sciences 100(16), 9440–9445",
    ),
]  # fmt: skip


def cited_in(paragraphs: list[str]) -> list[Reference]:
    """By author and year."""
    text = "\n".join(paragraphs)
    cited = {
        each
        for each in offered_references()
        if re.search(rf"\b{re.escape(each.authors.split(',')[0])}\b[^\d;\n]{{0,60}}{each.year}", text)
    }
    return sorted(cited, key=lambda each: (each.authors, each.year, each.title))
