from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis import statistics, vocabulary
from incidents.analysis.profile import Field, TermProfile
from incidents.analysis.statistics import TermStatistics
from incidents.analysis.terms import TermClass, class_of, text_terms


def terms(text):
    return set(text_terms(text).tolist())


def concepts(text):
    return set(vocabulary.concepts_in(text_terms(text)).tolist())


def profile(text):
    return TermProfile.of([text_terms(text if field == Field.DESCRIPTION else "") for field in Field])


@pytest.mark.parametrize(
    ("part", "whole"),
    [
        ("disk pressure", "DiskPressure"),
        ("datanode", "DataNode"),
        ("evicted", "evicting"),
        ("Server.bind", "org.example.ipc.Server.bind"),
    ],
)
def test_spellings_meet(part, whole):
    assert set() < terms(part) <= terms(whole)


@pytest.mark.parametrize(
    "text", ["0x7ffec80a0448", "2026-03-02T08:14:55", "10.0.0.7:9100", "d41d8cd98f00b204e9800998"]
)
def test_what_is_generated_gives_no_term(text):
    assert terms(text) == set()


def test_a_small_number_that_stands_alone_is_evidence():
    assert terms("Xid 79") != terms("Xid 48")


@pytest.mark.parametrize(
    ("one", "other"), [("ENOSPC", "No space left on device"), ("OOM", "out of memory"), ("hung", "D state")]
)
def test_equivalents_share_a_term(one, other):
    assert concepts(one) & concepts(other)


def test_no_phrase_stands_on_two_lines():
    lines = files("incidents.analysis").joinpath("equivalents.txt").read_text().splitlines()
    for line in (line for line in lines if line and not line.startswith("#")):
        assert set.intersection(*map(concepts, line.split(", "))), line


@given(st.text())
def test_a_profile_survives_packing(text):
    before = profile(text)
    after = TermProfile.unpack(before.pack())
    assert set(after.terms.tolist()) == terms(text)
    assert np.array_equal(after.counts, before.counts)


@given(st.lists(st.lists(st.sampled_from(["disk", "queue", "lock", "heap", "route"])).map(" ".join)))
def test_statistics_count_each_problem_once_across_chunks(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(statistics, "_CHUNK", 2)
        counted = TermStatistics.unpack(TermStatistics.of(map(profile, texts)).pack())
    words = text_terms("disk queue lock heap route")
    words = words[class_of(words) == TermClass.WORD]
    assert counted.problems == len(texts)
    assert counted.frequencies(words).tolist() == [
        sum(word in terms(text) for text in texts) for word in words.tolist()
    ]


def test_the_plural_of_an_acronym_is_its_singular():
    assert set(text_terms("GPUs")) == set(text_terms("gpu"))
