"""The corpora that cws knows by name: what they are, their terms and where to fetch them."""

from dataclasses import dataclass, field
from typing import NamedTuple

HOST = "https://raw.githubusercontent.com"


class RemoteFile(NamedTuple):
    """A file at a fixed commit. Its checksum is its git blob id."""

    path: str
    blob_id: str


@dataclass(frozen=True)
class Entry:
    """An entry without `files` cannot be downloaded; its holder imports it."""

    script: str
    description: str
    terms: str
    files: dict[str, RemoteFile] = field(default_factory=dict)


def _icwb2(path: str, blob_id: str) -> RemoteFile:
    return RemoteFile(f"yuikns/icwb2-data/873a51fa6234c644126d2f2c5c603a97809d2e49/{path}", blob_id)


def _hankcs(path: str, blob_id: str) -> RemoteFile:
    commit = "hankcs/multi-criteria-cws/24be488d88617b1e226db745e23268c9a79bfc54"
    return RemoteFile(f"{commit}/data/other/{path}", blob_id)


_BAKEOFF_TERMS = (
    "research use only, says sighan.org/bakeoff2005; "
    "the release's own README allows use in the competition only"
)

SCORER_NAME = "scorer"
SCORER = Entry(
    "",
    "The official scoring script, SIGHAN 2005",
    _BAKEOFF_TERMS,
    {"score": _icwb2("scripts/score", "e8734cae8660f15b08005a5f78c3699afe8028a9")},
)

CATALOGUE = {
    "pku": Entry(
        "simplified",
        "Peking University, SIGHAN 2005",
        _BAKEOFF_TERMS,
        {
            "train": _icwb2(
                "training/pku_training.utf8", "1f4268102eda1de03165a8807a74200f54e20063"
            ),
            "test": _icwb2("gold/pku_test_gold.utf8", "d4bce3d9feca94e86d97857c72ae336fc6156e09"),
            "words": _icwb2(
                "gold/pku_training_words.utf8", "a273f3abab3565638d3933a1759650e20c320202"
            ),
        },
    ),
    "msr": Entry(
        "simplified",
        "Microsoft Research, SIGHAN 2005",
        _BAKEOFF_TERMS,
        {
            "train": _icwb2(
                "training/msr_training.utf8", "4ce7619c3dbe2380cc70c5c294d4d5add695f8f6"
            ),
            "test": _icwb2("gold/msr_test_gold.utf8", "76f1a5037d79370c5de5bdea9d047fdc0fbcedbe"),
            "words": _icwb2(
                "gold/msr_training_words.utf8", "94556752e0c1db6a93fc78f27a1dd6a179758343"
            ),
        },
    ),
    "as": Entry(
        "traditional",
        "Academia Sinica, SIGHAN 2005",
        _BAKEOFF_TERMS,
        {
            "train": _icwb2(
                "training/as_training.utf8", "05dd7b128e0b96a329c147d057529e4b6833e7cc"
            ),
            "test": _icwb2("gold/as_testing_gold.utf8", "54ca03d89401656d5f166a249f7a90ff349d0d90"),
            "words": _icwb2(
                "gold/as_training_words.utf8", "2f6ebbe1dd7f1305e042cd5d607333b620ecde96"
            ),
        },
    ),
    "cityu": Entry(
        "traditional",
        "City University of Hong Kong, SIGHAN 2005",
        _BAKEOFF_TERMS,
        {
            "train": _icwb2(
                "training/cityu_training.utf8", "0c737f82b568c7bb0fcd8b3ef92f645caadc53d1"
            ),
            "test": _icwb2("gold/cityu_test_gold.utf8", "aefb4aed6215995cfc706f2744c20f2c4b6789c4"),
            "words": _icwb2(
                "gold/cityu_training_words.utf8", "72516d9271df95f70589ec293aac03ed518196ab"
            ),
        },
    ),
    "ctb": Entry(
        "simplified",
        "Chinese Treebank 6",
        "the LDC licenses this corpus; the copy states no terms",
        {
            "train": _hankcs("ctb/ctb6.train.seg", "c97f80660372cd2368c91070e4962d72606ccb06"),
            "dev": _hankcs("ctb/ctb6.dev.seg", "d3cd223c4c0785f2d8207f891a269fc491704b69"),
            "test": _hankcs("ctb/ctb6.test.seg", "9419501fc983e9acb92d198dd68201d1b5d345d2"),
        },
    ),
    "sxu": Entry(
        "simplified",
        "Shanxi University, SIGHAN 2008",
        "the university owns this corpus; the copy states no terms",
        {
            "train": _hankcs("sxu/train.txt", "79d00d1053e044cd9a977bd84ce73eff8658e46f"),
            "test": _hankcs("sxu/test.txt", "fd7b2c21165f82fd983d18112c673ec843e0be88"),
        },
    ),
    "ckip": Entry("traditional", "Academia Sinica's CKIP group, SIGHAN 2008", "licensed"),
    "ncc": Entry("simplified", "State Language Commission, SIGHAN 2008", "licensed"),
    "weibo": Entry("simplified", "Microblogs, NLPCC 2016", "needs a signed agreement"),
    "cnc": Entry("simplified", "State Language Commission, a sample", "none stated"),
    "sinica": Entry("traditional", "Sinica Treebank, a sample", "CC BY-NC-SA 2.5"),
    "ud": Entry(
        "traditional",
        "Universal Dependencies Chinese GSD",
        "CC BY-NC-SA 4.0",
        {
            "train": _hankcs("udc/train.conll", "0721a4f55636043ab8a19ae1b811538cb91a640c"),
            "dev": _hankcs("udc/dev.conll", "9da4bea088a5112bbbd56c2474987941e492fe1f"),
            "test": _hankcs("udc/test.conll", "69afc553a4303fb2fe651391dce5fd84afe6eb7c"),
        },
    ),
    "hkcancor": Entry("traditional", "Hong Kong Cantonese Corpus", "CC BY 4.0"),
    "wtb": Entry(
        "simplified",
        "Weibo treebank",
        "research use only",
        {
            "train": _hankcs("wtb/train.conll", "9a5dc28a1be7dbccb9d162cc0afca834d2809a42"),
            "dev": _hankcs("wtb/dev.conll", "8066ca7765d1a8bce833b7e09411f1fb6012b8e1"),
            "test": _hankcs("wtb/test.conll", "7d29172cbe865fe7f3bf71187cb0aa0cb05eb0b8"),
        },
    ),
    "zx": Entry(
        "simplified",
        "The web novel Zhuxian",
        "none stated",
        {
            "train": _hankcs(
                "zx/train.zhuxian.wordpos", "07d3cd6b3f1569cb8e145d8aa63df1c88db6171b"
            ),
            "dev": _hankcs("zx/dev.zhuxian.wordpos", "ae62e5371040ffb3c041374a79b0434230934b23"),
            "test": _hankcs("zx/test.zhuxian.wordpos", "dbda9fe7f08646bff2f4a219439701f6bfaf30a5"),
        },
    ),
    "medforum": Entry("simplified", "Medical forum posts", "MIT"),
}
