"""What a programmer would write instead: cached pymorphy3, a Tantivy index and NMF. `main_job.py` times it."""

import json
import re
import sys
from functools import cache
from pathlib import Path

import pymorphy3
import tantivy
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

file, folder, topics = sys.argv[1:]
analyser = pymorphy3.MorphAnalyzer()


@cache
def lemma(word):
    return analyser.parse(word)[0].normal_form


with Path(file).open(encoding="utf-8") as lines:
    rows = [json.loads(line) for line in lines]
texts = [" ".join(map(lemma, re.findall(r"\w+", f"{row['title']} {row['text']}".lower()))) for row in rows]

schema = tantivy.SchemaBuilder().add_text_field("id", stored=True).add_text_field("text").build()
writer = tantivy.Index(schema, folder).writer()
for row, text in zip(rows, texts, strict=True):
    writer.add_document(tantivy.Document(id=row["id"], text=text))
writer.commit()
writer.wait_merging_threads()

bag = TfidfVectorizer(analyzer=str.split, min_df=10, max_df=0.3, sublinear_tf=True).fit_transform(texts)
NMF(int(topics), init="nndsvd", max_iter=60, random_state=0).fit_transform(bag)
