import io
import os

import pytest

from cws.classify import Example, Layout, Task
from cws.classify.rows import MAX_CELL_LENGTH, RowReader
from cws.classify.tasks import find_tasks, read_split, read_task
from cws.errors import InputError

EXPECTED = [Example(('好, "很"好',), "1"), Example(("NA",), "0")]
TSV = 'label\ttext\n1\t好, "很"好\n0\tNA\n'


def read(tmp_path, name, text, encoding="utf-8", **layout):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_split(tmp_path / name, "train", layout=Layout(**layout))


def texts(content, name="standard input", **layout):
    reader = RowReader(io.BytesIO(content.encode()), name, ["text"], Layout(**layout))
    return [row.cells["text"] for row in reader]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", TSV),
        ("a.txt", TSV.replace("\n", "\r\n\r\n")),
        ("a.tsv", 'Reviews\t\n\t\n Label \tTEXT\t\n1\t"好, ""很""好"\t\n\t\n0 \tNA'),
        ("a.csv", 'id,text,label\n7,"好, ""很""好",1\n,,\nid,text,label\n8,NA,0\n'),
        ("a.CSV", 'sep=;\n"label";"text"\n1;"好, ""很""好"\n0;NA\n'),
        (
            "a.jsonl",
            '{"text": "好, \\"很\\"好", "label": 1}\n\n{"Label": "0", "text": "NA", "x": []}',
        ),
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, name, text, encoding):
    assert read(tmp_path, name, text, encoding) == EXPECTED


def test_named_encoding_and_columns(tmp_path):
    (tmp_path / "a.tsv").write_bytes(TSV.replace("text", "评论").encode("gb18030"))
    layout = Layout(encoding="gb18030", columns={"text": "评论"})
    assert read_split(tmp_path / "a.tsv", "train", layout=layout) == EXPECTED


def test_an_open_quotation_in_tsv_swallows_no_row():
    assert texts('id\ttext\n1\t"a\n2\tb"\n') == ['"a', 'b"']


def test_a_quoted_line_break_in_csv_stays_in_its_row():
    assert texts('id,text\n1,"a\n\nb"\n2,\n') == ["a\n\nb", ""]


def test_plain_lines_keep_blank_ones_and_separators():
    assert texts("a,b\n\nc\td\u2028e\n") == ["a,b", "", "c\td\u2028e"]
    assert texts("text\na\n", "a.txt") == texts("text\na\n", format="lines") == ["text", "a"]
    assert texts("text\na\n\nb\n") == ["a", "", "b"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "label\treview\n1\tx\n", "line 1: the header has no column 'text'.*text=NAME"),
        ("a.tsv", "Title\ntext\tclass\nx\t1\n", "line 2: the header has no column 'label'"),
        ("a.tsv", "", "has no header"),
        ("a.tsv", "label\ttext\n", "has no examples"),
        ("a.tsv", "label\ttext\ttext\n", "two columns are named 'text'"),
        ("a.tsv", "label\ttext\n1\tx\n\ty\n", "line 3: the label is empty"),
        ("a.tsv", "label\ttext\n1\tx\nrest of x\n", "line 3: 1 cells under 2"),
        ("a.csv", "label,text\n1,x, and y\n", "line 2: 3 cells under 2"),
        ("a.csv", 'label,text\n1,"x\n0,y\n', "line 2: not valid CSV"),
        ("a.jsonl", '{"text": "x", "label": 1}\n{"text": "y"}', "line 2: .* no column 'label'"),
        ("a.jsonl", '{"text": "x", "label": [1, 2]}', "several values"),
        ("a.jsonl", '{"text": "x", "label": null}', "the label is empty"),
        ("a.csv", "task,label,text\na,1,x\nb,0,y\n", "line 3: .* a second task"),
        ("a.jsonl", '{"text":"x","label":1}\n{"text":"","text2":"","label":1}', "only some rows"),
        ("a.json", '[{"text": "x", "label": 1}]', "line 1: not a JSON object"),
    ],
)
def test_mistakes_name_their_cause_and_line(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, text)


def test_the_limit_on_a_texts_length():
    assert len(texts(f"id,text\n1,{'x' * MAX_CELL_LENGTH}")[0]) == MAX_CELL_LENGTH
    with pytest.raises(InputError, match="line 2: over 1,000,000"):
        texts("a\n" + "x" * (MAX_CELL_LENGTH + 1))


@pytest.mark.parametrize("form", ["%s\n", '{"text": "%s"}\n\n'])
def test_a_row_is_handed_over_before_the_next_arrives(form):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, os.fdopen(writing, "wb", 0) as sink:
        batches = RowReader(source, "pipe", ["text"], Layout()).batches()
        for text in ("first", "second"):
            sink.write((form % text).encode())
            assert [row.cells["text"] for row in next(batches)] == [text]


def test_tasks_are_named_after_their_folders(tasks):
    assert list(find_tasks(tasks, "train")) == ["food", "mail"]
    assert list(find_tasks([tasks / "mail" / "test.tsv"], "test")) == ["mail"]
    assert read_task(tasks / "mail").unlabeled == [("about the party",), ("your prize",)]
    with pytest.raises(InputError, match="both task 'food'"):
        find_tasks([tasks, tasks / "food"], "train")


def test_dev_is_a_tenth_of_each_class_whatever_the_order():
    examples = [Example((str(n),), "a" if n < 30 else "b") for n in range(41)]
    task = Task("t", examples).with_dev()
    assert [example.label for example in task.dev] == ["a", "a", "a", "b"]
    assert sorted([*task.train, *task.dev]) == sorted(examples)
    assert task == Task("t", examples[::-1]).with_dev()


def test_dev_does_not_depend_on_how_the_texts_were_saved():
    def dev(word):
        task = Task("t", [Example((f"{word}{n}",), "ab"[n % 2]) for n in range(60)])
        return [example.texts[0].removeprefix(word) for example in task.with_dev().dev]

    assert dev("caf\u00e9 ") == dev("cafe\u0301\u00a0")


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        ("POS pos pos Neg", "Neg pos"),
        ("pos pos pos. 差 差 差。", "pos 差"),
        ("1 1 1.0 0 -1.00 10 1.5", "-1.00 0 1 1.5 10"),
        ("C C++ C# .", ". C C# C++"),
    ],
)
def test_spellings_of_a_label_are_one_class(written, classes):
    assert Task("t", [("x", label) for label in written.split()]).labels() == classes.split()


def test_examples_may_have_bare_texts_and_numbers_for_labels():
    task = Task("t", [Example("好吃", 1)], unlabeled=["难吃"])
    assert (task.train, task.unlabeled) == ([Example(("好吃",), "1")], [("难吃",)])
    with pytest.raises(InputError, match="cannot read None"):
        Task("t", [(None, "a")])
    for missing in (None, float("nan"), " "):
        with pytest.raises(InputError, match="an example has the label"):
            Task("t", [("x", missing)])


def test_no_row_is_taken_for_a_header_or_a_title():
    assert texts("a\ncall, text, or write\n", "a.txt") == ["a", "call, text, or write"]
    with pytest.raises(InputError, match="line 1: is this a header or a text"):
        texts("call, text, or write\n", "a.txt")
    for content, name in (("Export\n\nid,text\n1,a\n", "a.txt"), ("good\nfine\nText\n", "a.csv")):
        with pytest.raises(InputError, match="line 3: is this a header or a text"):
            texts(content, name)
    assert texts("Export\n\nid,text\n1,a\n", "a.txt", format="table") == ["a"]


def test_a_heading_may_hold_a_comma():
    content = 'id,"review, text"\n1,a\n'
    assert texts(content, "a.csv", columns={"text": "review, text"}) == ["a"]
    with pytest.raises(InputError, match="no column 'text'"):
        texts(content, "a.csv")


def test_a_named_second_text_must_be_there(tmp_path):
    with pytest.raises(InputError, match="no column 'hypothesis'"):
        read(tmp_path, "a.tsv", TSV, columns={"text2": "hypothesis"})


def test_models_among_the_tasks_are_passed_over(tmp_path):
    for path in ("a/train.csv", "a/train.txt", "a/model.json", "old/model.json", "new/"):
        (tmp_path / path.partition("/")[0]).mkdir(exist_ok=True)
        (tmp_path / path).touch()
    assert list(find_tasks(tmp_path, "train")) == ["a"]
