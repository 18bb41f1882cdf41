#!/usr/bin/env bash
# Rebuilds the teacher, base and fast into runs/. Run it again to resume.
# Usage: models/build.sh CLASSIFICATION_DATA, with the corpora in $CWS_DATA.
set -euo pipefail
classification=${1:?name the folder that holds zh_shopping and stance_zh}
recipes=$(dirname "$0")

mkdir -p runs
tail -qn +2 "$classification"/zh_shopping/*/train.tsv | cut -f2 > runs/reviews.txt
tail -qn +2 "$classification"/stance_zh/train.tsv | cut -f2 > runs/posts.txt

if [[ ! -e runs/teacher/model.json ]]; then
    cws train --config "$recipes/recipes/teacher.toml" --output runs/teacher --resume
fi
for name in base fast; do
    if [[ ! -e runs/$name/model.json ]]; then
        cws distill --config "$recipes/$name/recipe.toml" --teacher runs/teacher \
            --raw runs/reviews.txt --raw runs/posts.txt --labels runs/labels \
            --output "runs/$name" --resume
    fi
done
