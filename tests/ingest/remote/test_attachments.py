from ingest.remote.attachments import as_text


def test_a_log_in_an_unknown_encoding_keeps_what_can_be_read():
    log = "Очередь останавливается каждую ночь, пока не очистят диск: ENOSPC".encode("cp1251")

    assert as_text(log).endswith(": ENOSPC")


def test_a_binary_file_has_no_text():
    assert as_text(bytes(range(256)) * 8) == ""
