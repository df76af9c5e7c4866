import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.profile import Field, TermProfile
from incidents.analysis.terms import as_terms
from incidents.matching.features import ProfileStack

# Several have the same low bits, so the sieve alone cannot tell them apart.
terms = st.lists(st.sampled_from([-(2**31), -65532, -4, 0, 4, 8, 65536, 65540, 2**31 - 4]), max_size=6)
problems = st.lists(st.lists(terms, min_size=len(Field), max_size=len(Field)), min_size=1, max_size=4)


def stack_of(problems):
    return ProfileStack.of([TermProfile.of([as_terms(field) for field in fields]) for fields in problems])


@given(problems, terms)
def test_it_counts_each_wanted_term_in_each_field_of_each_profile(problems, asked):
    wanted = np.unique(as_terms(asked))
    expected = [[[field.count(term) for field in fields] for term in wanted] for fields in problems]
    assert stack_of(problems).counts_of(wanted).tolist() == expected


@given(problems, st.sampled_from(Field))
def test_it_knows_how_many_terms_each_profile_has_in_a_field(problems, field):
    sizes = stack_of(problems).sizes(field)

    assert sizes.tolist() == [len(set(fields[field])) for fields in problems]
