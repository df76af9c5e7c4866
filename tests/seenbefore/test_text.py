import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from seenbefore.base.text import NotText, decode

LOG = "ERROR [pool-3] Größe überschritten: /var/lib/queue/0001.log\n" * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_the_documented_encodings_are_detected(encoding):
    assert decode(LOG.encode(encoding)) == LOG


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("\x1b[31mE\x1b[0m {0x1f}[a=1;b=2]<->|#| größer\n" * 20)
@example("GET /v2/\u200b{id}\u200b/queues/\u200b{name}\u200b failed")
@example("größer\0 after a crash")
def test_whatever_is_valid_utf_8_is_read_as_such(text):
    assert decode(text.encode()) == text


def test_another_alphabet_is_refused_until_it_is_named():
    text = "Очередь останавливается каждую ночь, пока не очистят диск."
    with pytest.raises(NotText):
        decode(text.encode("cp1251"))
    assert decode(text.encode("cp1251"), "cp1251") == text
