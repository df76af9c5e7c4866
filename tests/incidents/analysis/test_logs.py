import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.logs import distinct_errors, is_error, line_template, line_templates, read_log


def journal(*messages):
    return "\n".join(f"Mar  3 10:{n // 60:02}:{n % 60:02} web-1 {text}" for n, text in enumerate(messages))


CALM = "cron[71]: session opened for the nightly job"
CHRONIC = "resolver[8]: error: upstream 192.0.2.1 did not respond"
FATAL = "ledger[412]: FATAL: currency table is missing"
TRACEBACK = [
    "ledger[412]: Traceback (most recent call last):",
    'ledger[412]:   File "/srv/ledger/export.py", line 8, in convert',
    "ledger[412]:     return rates[code]",
    "ledger[412]: RateUnlisted: no rate for that currency",
]


def test_occurrences_of_one_message_have_one_template():
    assert line_template(
        "Mar  3 10:00:01 web-1 relay[41]: lost lease 7f3a9c01 on /srv/a/1.db after 31 s"
    ) == line_template("Jul 14 23:59:10 db-22 relay[90210]: lost lease 00c4e1d2 on /srv/b/77.db after 5 s")


@pytest.mark.parametrize(
    "lines",
    [
        ("job ended with exit code 137", "job ended with exit code 139"),
        ("NVRM: Xid (PCI:0000:17:00): 79, pid=1", "NVRM: Xid (PCI:0000:17:00): 13, pid=1"),
        ("\tat org.example.Ledger.read(Ledger.java:4)", "\tat org.example.Spool.lock(Spool.java:4)"),
    ],
)
def test_codes_and_frames_keep_templates_apart(lines):
    assert len(set(line_templates(lines))) == 2


def test_a_condition_that_does_not_hold_is_no_error():
    assert is_error("DiskPressure   True    KubeletHasDiskPressure")
    assert not is_error("DiskPressure   False   KubeletHasNoDiskPressure   kubelet has no disk pressure")


def test_each_error_is_listed_once_with_its_count():
    errors = distinct_errors(journal(CHRONIC, CALM, FATAL, CHRONIC))
    assert [(error.line.partition("web-1 ")[2], error.count) for error in errors] == [
        (FATAL, 1),
        (CHRONIC, 2),
    ]


def test_a_traceback_is_one_error_named_by_its_exception():
    text = journal(CALM, *TRACEBACK, CALM)
    (error,) = distinct_errors(text)
    assert error.line.endswith("no rate for that currency")
    assert text[error.start : error.end].count("\n") == 3


def test_a_new_error_leads_one_that_repeats_throughout():
    new = "ledger[412]: error: currency table is missing"
    leading, _ = read_log(journal(CHRONIC, CALM, new, CHRONIC, CALM, CHRONIC)).faults
    assert leading.line.endswith(new)


def test_a_severe_error_leads_a_later_warning():
    faults = read_log(journal(FATAL, "ntpd[3]: warning: clock stepped, sync lost")).faults
    assert faults[0].line.endswith(FATAL)


@given(st.lists(st.text() | st.sampled_from([CALM, FATAL, *TRACEBACK, journal(FATAL)])).map("\n".join))
def test_errors_are_in_order_and_quote_the_log(text):
    log = read_log(text)
    assert all(error.line in text[error.start : error.end] for error in log.errors)
    assert [error.start for error in log.errors] == sorted(error.start for error in log.errors)
    assert sum(len(fault.errors) for fault in log.faults) == len(log.errors)
