"""The record's reader against the standard library's."""

import json
import tracemalloc

import pytest
from hypothesis import example, given, strategies as st

from games.engine import read_record
from games.engine.record_scan import Ambiguous, ListOf, Scanner

PLAIN = st.none() | st.booleans() | st.integers(-99, 99) | st.text('a"\\{[]},é\n', max_size=4)
VALUES = st.recursive(
    PLAIN, lambda inner: st.lists(inner) | st.dictionaries(st.text('ab"}', max_size=2), inner), max_leaves=12
)


def whole(value):
    """The shape that keeps all of a value, if its lists' entries are plain."""
    if isinstance(value, dict):
        return {key: whole(inner) for key, inner in value.items()}
    return ListOf(None, len(value)) if isinstance(value, list) else None


@given(
    st.recursive(PLAIN | st.lists(PLAIN), lambda inner: st.dictionaries(st.text(), inner)), st.sampled_from([None, 1])
)
@example({'}"': {}}, None)
def test_what_is_kept_is_what_json_reads(value, indent):
    assert Scanner(json.dumps(value, indent=indent)).document(whole(value)) == value


@given(VALUES, st.integers(0, 60), st.integers(0, 2), st.text('{}[],:" 1a', max_size=2))
def test_a_damaged_file_is_refused_exactly_when_json_refuses_it(value, place, cut, inserted):
    def refused(read):
        try:
            read(text)
        except json.JSONDecodeError:
            return True
        return False

    text = json.dumps(value)
    text = text[:place] + inserted + text[place + cut :]
    assert refused(lambda text: Scanner(text).document(None)) == refused(json.loads)


def test_a_used_key_is_a_repeat_however_many_others_stand_between():
    others = "".join(f'"{number}": [], ' for number in range(2000))
    fields = Scanner(f'{{{others}"seed": 1, "seed": 2}}').document({"seed": None})
    assert (type(fields), fields.repeated) == (Ambiguous, "seed")


@pytest.mark.parametrize("place", ['"moves": [], {}', '"moves": [], "x": {{{}}}', '"moves": [{{"seat": 0, {}}}]'])
def test_unused_keys_cost_no_more_memory_than_their_text(place):
    unused = ", ".join(f'"k{number}": "ab"' for number in range(30_000))
    data = f'{{"format": 1, "players": ["a", "b"], "seed": "0", {place.format(unused)}}}'.encode()
    tracemalloc.start()
    try:
        assert read_record(data).players == ("a", "b")
        assert tracemalloc.get_traced_memory()[1] < 2 * len(data)
    finally:
        tracemalloc.stop()
