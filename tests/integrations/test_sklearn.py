import pickle

import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from cws import Segmenter
from cws.errors import InputError
from cws.integrations.sklearn import WordSplitter

TEXTS = ["他来到了北京大学", "今天 天气很好", "她到了北方", "明天天气不好"]


@pytest.fixture
def segmenter():
    segmenter = Segmenter()
    segmenter.add_word("到了北")
    return segmenter


def test_a_vectorizer_pickles_with_its_user_words(segmenter):
    vectorizer = TfidfVectorizer(tokenizer=segmenter.cut, token_pattern=None).fit(TEXTS)
    restored = pickle.loads(pickle.dumps(vectorizer))
    assert restored.transform(TEXTS)[0, restored.vocabulary_["到了北"]] > 0


@pytest.mark.parametrize("n_jobs", [None, -1])
def test_the_splitter_joins_the_segmenters_words_unfitted(n_jobs, segmenter):
    pipeline = make_pipeline(WordSplitter(segmenter, delimiter="/", n_jobs=n_jobs))
    texts = pd.Series([*TEXTS, ""])
    assert pipeline.transform(texts) == ["/".join(segmenter.cut(text)) for text in texts]


def test_a_grid_search_clones_and_pickles_the_segmenter(segmenter):
    pipeline = make_pipeline(WordSplitter(), TfidfVectorizer(token_pattern=r"\S+"), MultinomialNB())
    search = GridSearchCV(pipeline, {"wordsplitter__segmenter": [segmenter]}, cv=2)
    best = pickle.loads(pickle.dumps(search.fit(TEXTS, [0, 1, 0, 1]).best_estimator_))
    assert best[:2].transform(TEXTS)[0, best[1].vocabulary_["到了北"]] > 0


def test_a_table_or_a_single_text_is_refused():
    with pytest.raises(InputError, match="select one column"):
        WordSplitter().transform(pd.DataFrame({"text": TEXTS}))
    with pytest.raises(TypeError, match="iterable of texts"):
        WordSplitter().transform(TEXTS[0])
