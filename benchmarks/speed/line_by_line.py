"""What a user of the jieba family would write in place of `cws segment`.

Usage: python line_by_line.py jieba|jieba_fast|rjieba text|jsonl FILE
"""

import importlib
import json
import sys


def main(module_name: str, output_format: str, path: str) -> None:
    module = importlib.import_module(module_name)
    cut, tokenize = getattr(module, "lcut", module.cut), module.tokenize
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    write = sys.stdout.buffer.write
    with open(path, encoding="utf-8") as lines:  # noqa: PTH123 (pathlib would add start-up time)
        if output_format == "text":
            for line in lines:
                write((" ".join(cut(line.rstrip("\n"))) + "\n").encode())
        else:
            for line in lines:
                spans = tokenize(line.rstrip("\n"))
                tokens = [{"word": word, "start": start, "end": end} for word, start, end in spans]
                write((encode({"tokens": tokens}) + "\n").encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
