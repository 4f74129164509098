"""Weighs the senses of each name against those of the other names in its document.

A sense gains from each other name as much as that name is likely to lie near it, inside it or around it. What a name
says to another leaves out what it heard from that one, so two wrong guesses cannot talk each other up.
"""

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# The columns that describe a sense. X, Y and Z are kilometres from the Earth's centre. A country or a region comes
# with its bond: how much two places gain from sharing it.
X, Y, Z, IS_POINT, COUNTRY, COUNTRY_BOND, REGION, REGION_BOND = range(8)

_NEAR_BOND, _NEAR_KM = 2000.0, 50.0
_ABROAD_BOND, _ABROAD_KM = 4.0, 2000.0
_SAME_KM = 100.0
_ROUNDS = 3
# A longer list of senses is weighed in parts, so that time stays linear.
_AT_ONCE = 800


@kernel()
def weigh(
    documents: Integers, bounds: Integers, doubts: Floats, senses: Integers, weights: Floats, traits: Floats
) -> tuple[Integers, Floats]:
    """For each name the position of its best sense, and the probability that the name means that or a neighbour.

    Name `i` has the senses `senses[bounds[i] : bounds[i + 1]]`, which are rows of `traits`, with those `weights`.
    """
    best, certainty = np.empty(len(documents), np.int64), np.empty(len(documents))
    first = 0
    while first < len(documents):
        last = first + 1
        while last < len(documents) and documents[last] == documents[first] and bounds[last] < bounds[first] + _AT_ONCE:
            last += 1
        low, high = bounds[first], bounds[last]
        scores = _supported(bounds[first : last + 1], doubts[first:last], senses[low:high], weights[low:high], traits)
        for name in range(first, last):
            top = bounds[name]
            for sense in range(bounds[name], bounds[name + 1]):
                if scores[sense - low] > scores[top - low]:
                    top = sense
            total, near = doubts[name], 0.0
            for sense in range(bounds[name], bounds[name + 1]):
                total += scores[sense - low]
                if _squared_distance(traits, senses[sense], senses[top]) < _SAME_KM**2:
                    near += scores[sense - low]
            best[name], certainty[name] = top, near / total
        first = last
    return best, certainty


@kernel()
def _supported(bounds: Integers, doubts: Floats, senses: Integers, weights: Floats, traits: Floats) -> Floats:
    names, size, low = len(doubts), len(senses), bounds[0]
    bonds = np.empty((size, size))
    for one in range(size):
        for other in range(one + 1):
            bonds[one, other] = bonds[other, one] = _bond(traits, senses[one], senses[other])
    heard, support, beliefs = np.zeros((names, size)), np.ones(size), np.empty(size)
    for _ in range(_ROUNDS):
        for speaker in range(names):
            first, last = bounds[speaker] - low, bounds[speaker + 1] - low
            for listener in range(names):
                if listener == speaker:
                    continue
                total = doubts[speaker]
                for sense in range(first, last):
                    beliefs[sense] = weights[sense] * (support[sense] - heard[listener, sense])
                    total += beliefs[sense]
                for target in range(bounds[listener] - low, bounds[listener + 1] - low):
                    said = 0.0
                    for sense in range(first, last):
                        said += beliefs[sense] * bonds[target, sense]
                    support[target] += said / total - heard[speaker, target]
                    heard[speaker, target] = said / total
    for sense in range(size):
        support[sense] *= weights[sense]
    return support


@kernel(inline="always")
def _bond(traits: Floats, one: int, other: int) -> float:
    squared, bond = _squared_distance(traits, one, other), 0.0
    if traits[one, COUNTRY] == traits[other, COUNTRY]:
        bond += traits[one, COUNTRY_BOND]
        if traits[one, REGION] == traits[other, REGION]:
            bond += traits[one, REGION_BOND]
    elif squared < _ABROAD_KM**2 and traits[one, IS_POINT] + traits[other, IS_POINT] < 2:
        bond += _ABROAD_BOND
    # Two names of one very place are no evidence of it: they would be of any other place that has both.
    if traits[one, IS_POINT] and traits[other, IS_POINT] and one != other:
        bond += _NEAR_BOND / (1 + squared / _NEAR_KM**2) ** 1.5
    return bond


@kernel(inline="always")
def _squared_distance(traits: Floats, one: int, other: int) -> float:
    squared = 0.0
    for axis in (X, Y, Z):
        squared += (traits[one, axis] - traits[other, axis]) ** 2
    return squared
