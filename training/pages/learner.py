"""Learns the words' leanings and the forests. Whatever one stage hands to the next comes from other sites' pages."""

from collections import defaultdict

import lightgbm
import numpy as np

from newsglass.pages.alphabet import WORD_BUCKETS
from newsglass.pages.blocks import judge
from newsglass.pages.features import Features, Leanings
from newsglass.pages.forest import LEAF_SLOTS, Forest
from newsglass.pages.listing import kind_of, page_features
from newsglass.pages.model import Model, worth_a_second_look
from newsglass.pages.scanning import END, FIRST, HOLDER, LINKED, PARENT, PATH, TAG, TAG_IDS

FOLDS = 3
SKIPPED_BY_FUNDUS = [TAG_IDS[name] for name in ("td", "th", "li", "blockquote")]
COMMON = {"objective": "binary", "verbose": -1, "max_bin": 63, "seed": 0, "deterministic": True, "force_col_wise": True}
FIRST_STAGE = {
    "num_iterations": 90,
    "learning_rate": 0.13,
    "num_leaves": 31,
    "feature_fraction": 0.25,
    "min_data_in_leaf": 80,
    "lambda_l2": 30,
}
SECOND_STAGE = {
    "num_iterations": 400,
    "learning_rate": 0.05,
    "num_leaves": 31,
    "feature_fraction": 0.15,
    "min_data_in_leaf": 60,
    "lambda_l2": 30,
    "extra_trees": True,
}
LISTING = {
    "num_iterations": 150,
    "learning_rate": 0.06,
    "num_leaves": 8,
    "feature_fraction": 0.4,
    "min_data_in_leaf": 10,
    "lambda_l2": 3,
}


def learn(examples, final=True):
    """Returns the model, and each page's verdicts and kind from forests blind to its site."""
    features = features_of(examples)
    everything = [np.arange(len(page.own)) for page in features]
    chances, first = fit_stage(examples, [page.own for page in features], everything, FIRST_STAGE, final)
    chosen = list(map(worth_a_second_look, chances))
    tables = list(map(Features.in_context, features, chances, chosen))
    better, second = fit_stage(examples, tables, chosen, SECOND_STAGE, final)
    for page, rows, values in zip(chances, chosen, better, strict=True):
        page[rows] = values
    verdicts = [judge(e.layout, f, e.headline, c) for e, f, c in zip(examples, features, chances, strict=True)]
    kinds, listing = fit_listing(examples, verdicts)
    return Model(learn_leanings(examples), first, second, listing), verdicts, kinds


def fit_listing(examples, verdicts):
    rows = np.array([page_features(e.layout, e.declared, v) for e, v in zip(examples, verdicts, strict=True)])
    labels, folds = np.array([(e.is_listing, e.fold(FOLDS)) for e in examples]).T
    forests = [fit(rows[folds != n], labels[folds != n], None, LISTING) for n in range(FOLDS)]
    kinds = [kind_of(e.layout, e.declared, v, forests[e.fold(FOLDS)]) for e, v in zip(examples, verdicts, strict=True)]
    return np.array(kinds), fit(rows, labels, None, LISTING)


def usable(example):
    return example.found > 0.8 and example.content.any()


def learn_leanings(examples):
    """Each site has one vote for each word, so that no site's own classes are learned."""
    markup, text = defaultdict(list), defaultdict(list)
    for example in examples:
        if example.variant or example.is_listing or not usable(example):
            continue
        layout, content = example.layout, example.content
        sums = np.cumsum([np.r_[0, layout.sizes * content], np.r_[0, layout.sizes]], axis=1, dtype=float)
        held, size = sums[:, layout.elements[:, END]] - sums[:, layout.elements[:, FIRST]]
        # The words of menus and footers are easy to learn, and of no use: only those near the article count.
        first, last = np.flatnonzero(content)[[0, -1]]
        near = (layout.elements[:, END] > first - 15) & (layout.elements[:, FIRST] < last + 25) & (size > 0)
        words = layout.element_words[near[layout.element_words[:, 0]]]
        markup[example.site].append((words[:, 1], np.minimum(2 * held / np.maximum(size, 1), 1)[words[:, 0]]))
        words = layout.block_words
        words = words[(words[:, 0] > first - 10) & (words[:, 0] < last + 15) & (layout.sizes[words[:, 0]] < 400)]
        text[example.site].append((words[:, 1], content[words[:, 0]]))
    return Leanings(voted(markup, 4), voted(text, 6))


def voted(sites, least):
    votes, voters = np.zeros(WORD_BUCKETS), np.zeros(WORD_BUCKETS)
    for pages in sites.values():
        buckets, shares = map(np.concatenate, zip(*pages, strict=True))
        distinct, places = np.unique(buckets, return_inverse=True)
        votes[distinct] += np.bincount(places, shares) / np.bincount(places)
        voters[distinct] += 1
    usual = votes.sum() / voters.sum()
    share = (votes + 4 * usual) / (voters + 4)
    leaning = np.log(share / (1 - share)) - np.log(usual / (1 - usual))
    return np.where(voters >= least, np.round(20 * leaning).clip(-127, 127), 0).astype(np.int8)


def features_of(examples, folds=9):
    leanings = [learn_leanings([e for e in examples if e.fold(folds) != fold]) for fold in range(folds)]
    return [Features(e.layout, e.declared, e.headline, leanings[e.fold(folds)]) for e in examples]


def weights_of(example):
    """A block counts by its share of the article, as in the score, but no short block is free."""
    sizes = example.layout.sizes
    weights = (np.minimum(sizes, 600) + 25) / (sizes[example.content].sum() + 1500) ** 0.75 * 3
    weights[example.headline.blocks] = 0
    # Some of the set's texts are cut short. Paragraphs just like the article's own then teach nothing.
    paths = example.layout.elements[example.layout.blocks[:, HOLDER], PATH]
    is_long = (sizes > 150) & (example.layout.blocks[:, LINKED] < sizes / 4)
    doubtful = is_long & ~example.content & (paths == paths[np.argmax(sizes * example.content)])
    if doubtful.sum() > 4 and sizes[doubtful].sum() > 0.2 * sizes[example.content].sum():
        weights *= 0.2
    is_news = "publisher" in example.gold
    if is_news and example.content.any():
        # Fundus's parsers skip most tables, lists and quoted posts in an article, so their absence says nothing.
        first, last = np.flatnonzero(example.content)[[0, -1]]
        parents = example.layout.elements[example.layout.elements[example.layout.blocks[:, HOLDER], PARENT], TAG]
        skipped = np.isin(example.layout.tags, SKIPPED_BY_FUNDUS) | (parents == TAG_IDS["blockquote"])
        weights[first:last] *= ~(skipped & ~example.content & (example.layout.blocks[:, LINKED] < sizes / 2))[
            first:last
        ]
    return weights * (1.5 if is_news else 1) * (0.35 if example.variant or example.is_listing else 1) * usable(example)


def sampled(example, weights, chosen, random):
    """Light blocks are many. A few of them, made heavier, teach as much."""
    chances = np.minimum(weights[chosen] / (0.5 if example.variant else 0.8), 1)
    kept = random.random(len(chances)) < chances
    return kept, (weights[chosen] / np.maximum(chances, 1e-9))[kept]


def fit_stage(examples, tables, chosen, settings, final=True):
    """Returns each page's chances from a forest that did not see its site, and the forest of all pages."""
    random, parts = np.random.default_rng(0), []
    for example, table, rows in zip(examples, tables, chosen, strict=True):
        kept, weights = sampled(example, weights_of(example), rows, random)
        parts.append((table[kept], example.content[rows][kept], weights, np.full(len(weights), example.fold(FOLDS))))
    rows, labels, weights, folds = map(np.concatenate, zip(*parts, strict=True))
    forests = [fit(rows[folds != n], labels[folds != n], weights[folds != n], settings) for n in range(FOLDS)]
    chances = [forests[e.fold(FOLDS)].chances(table) for e, table in zip(examples, tables, strict=True)]
    return chances, fit(rows, labels, weights, settings) if final else None


def fit(rows, labels, weights, settings):
    booster = lightgbm.train(COMMON | settings, lightgbm.Dataset(rows, labels, weight=weights))
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    shape = len(trees), settings["num_leaves"] - 1
    splits = np.zeros(shape, np.uint16), np.full(shape, np.inf, np.float32), np.zeros(shape, np.uint32)
    forest = Forest(*splits, np.zeros((len(trees), LEAF_SLOTS), np.float32))

    def add(tree, node, first):
        """Numbers the leaves below a node from `first`, and returns the next number."""
        if "leaf_value" in node:
            forest.leaves[tree, 2**first % LEAF_SLOTS] = node["leaf_value"]
            return first + 1
        middle, at = add(tree, node["left_child"], first), (tree, node["split_index"])
        forest.features[at], forest.thresholds[at] = node["split_feature"], node["threshold"]
        forest.spared[at] = 2**32 - 1 - (2**middle - 2**first)
        return add(tree, node["right_child"], middle)

    for number, tree in enumerate(trees):
        add(number, tree, 0)
    assert np.allclose(forest.chances(rows[:500]), booster.predict(rows[:500]), atol=0.02)
    return forest
