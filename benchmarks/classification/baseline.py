"""TF-IDF with a linear SVM, untuned: words and word pairs, or one to three Chinese characters."""

from collections.abc import Sequence

from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from cws.classify import Example


class Baseline:
    """Each text of a pair gets features of its own."""

    def __init__(self, examples: Sequence[Example], *, chinese: bool) -> None:
        settings = (
            {"analyzer": "char", "ngram_range": (1, 3)}
            if chinese
            else {"token_pattern": r"\w+|[^\w\s]", "ngram_range": (1, 2)}
        )
        columns = list(zip(*(example.texts for example in examples), strict=True))
        self.vectorizers = [TfidfVectorizer(sublinear_tf=True, **settings) for _ in columns]
        features = hstack(list(map(TfidfVectorizer.fit_transform, self.vectorizers, columns)))
        self.svm = LinearSVC(random_state=0).fit(features, [e.label for e in examples])

    def predict(self, examples: Sequence[Example]) -> list[str]:
        columns = zip(*(example.texts for example in examples), strict=True)
        features = hstack(list(map(TfidfVectorizer.transform, self.vectorizers, columns)))
        return self.svm.predict(features).tolist()
