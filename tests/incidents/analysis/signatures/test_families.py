from pathlib import Path

import pytest

from incidents.analysis.signatures import extract_signatures

LOGS = sorted((Path(__file__).parent / "logs").glob("*.log"))


def texts(text, kind=""):
    found = (sighting.signature for sighting in extract_signatures(text))
    return [signature.text for signature in found if kind in ("", signature.kind)]


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_known_logs_keep_their_signatures(path, snapshot):
    found = (sighting.signature for sighting in extract_signatures(path.read_text()))
    assert [f"{signature.kind} | {signature.text}" for signature in found] == snapshot


@pytest.mark.parametrize(
    "text",
    [
        "EXT4-fs (sda1): mounted filesystem with ordered data mode. Quota mode: none.",
        "XFS (dm-2): Ending clean mount",
        "nfs: server filer-2.example.org OK",
        "sessionid:0x14f type:create cxid:0x2 xid:12 zxid:0x9",
        "Reading reply with Xid 7 from the quorum",
        "Check whether the file exists and is a directory.",
        "DiskPressure     False   Tue, 03 Mar 2026   KubeletHasNoDiskPressure   kubelet has no disk pressure",
        "The cache evicted 40 blocks.",
        "Liveness: http-get http://:8080/healthz delay=0s timeout=1s period=10s",
        "logrotate.service: Deactivated successfully.",
        "● cron.service - Regular background program processing daemon\nActive: active (running)",
        "worker exited with exit code 0",
        "State=IDLE RealMemory=257000",
        'throw new IOException("Could not open " + path);',
        "} catch (InterruptedException e) {",
        "import java.io.FileNotFoundException;",
        "    except KeyError:",
        "Don't panic: the dashboard was only slow.",
        "The new certificate expires in March.",
        '192.0.2.9 - - "GET /cart HTTP/1.1" 200 502',
        "The query returned 500 rows in 404 ms.",
        "The alert goes to PagerDuty through AlertManager.",
        "The BlockPlacementPolicy picks a rack.",
        "INFO sync finished with 0 errors, failed=0 timeout=30s",
        "I think the upload failed because we rotated the bucket: can you check?",
        "The job failed again last night after the upgrade.",
        "cannot log in, the page just spins",
        "> java.lang.NullPointerException\n> \tat org.example.Pool.take(Pool.java:12)",
    ],
)
def test_ordinary_text_has_no_signature(text):
    assert texts(text) == []


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("ENOSPC", ["got ENOSPC", "write returned errno 28", "(os error 28)", "No space left on device"]),
        ("OutOfcpu", ["OutOfCpu errors", "reason=OutOfcpu", "Node didn't have enough resource: cpu"]),
        (
            "DiskPressure",
            ["under disk pressure", "condition=DiskPressure", "node.kubernetes.io/disk-pressure"],
        ),
        ("GPU Xid: 79", ["GPU 2 reported Xid 79", "NVRM: GPU 0000:3b:00.0: GPU has fallen off the bus."]),
        ("hung task", ["processes in D state", "task sync:12 blocked for more than 120 seconds."]),
        (
            "OOM kill",
            ["last state OOMKilled", "the OOM killer took it", "Out of memory: Killed process 7 (java)"],
        ),
        (
            "exit code 137",
            ["Exit Code: 137", "exited with code 137", '"exitCode": 137', "Exited (137) 2m ago"],
        ),
        ("HTTP 502", ["status=502", "502 Bad Gateway", "a burst of 502s", "requests returned 502."]),
        ("NullPointerException", ["an NPE at start", "java.lang.NullPointerException: null"]),
        ("HostDown", ["alertname=HostDown", '{alertname="HostDown"}', "[FIRING] HostDown", "HostDown fired"]),
        (
            "TLS failure: certificate not yet valid",
            [
                "certificate verify failed: certificate is not yet valid",
                "x509: certificate has expired or is not yet valid: current time 2026-01-01T00:00:00Z is before 2026-01-02T00:00:00Z",
            ],
        ),
        (
            "Rust panic: attempt to divide by zero",
            [
                "thread 'main' panicked at 'attempt to divide by zero', src/main.rs:4:5",
                "thread 'main' panicked at src/main.rs:9:5:\nattempt to divide by zero",
            ],
        ),
        (
            "unable to renew lease for",
            [
                "agent: unable to renew lease for 'db/creds/7'",
                "2026-03-01 10:00:00,120 ERROR [main] org.example.Agent: renew_all: unable to renew lease for /a/b",
                'level=error msg="tick" err="unable to renew lease for 192.0.2.1"',
                '  "lastError": "unable to renew lease for web-7",',
                "We keep seeing `unable to renew lease for web-7` in the log.",
            ],
        ),
    ],
)
def test_spellings_of_one_fault_meet(expected, spellings):
    assert [spelling for spelling in spellings if expected not in texts(spelling)] == []


def test_no_space_means_something_else_for_each_resource():
    lines = {
        "a cpuset cgroup": "write to /sys/fs/cgroup/cpuset/batch/tasks failed",
        "a file": "write to /data/out-7.bin failed",
        "inotify watches": "inotify_add_watch /sys/fs/cgroup/cpuset/batch",
        "semaphores": "semget failed",
    }
    for resource, line in lines.items():
        assert texts(f"{line}: No space left on device", "errno") == ["ENOSPC", f"ENOSPC: on {resource}"]


def test_a_full_system_file_table_is_not_a_process_limit():
    assert texts("socket: Too many open files in system", "errno") == ["ENFILE"]


def test_a_resolver_code_is_not_an_errno():
    assert texts("[Errno -3] Temporary failure in name resolution") == ["DNS failure"]


def test_a_heap_error_is_not_the_kubelets_reason():
    assert texts("jobs die with OutOfMemory", "kubernetes.reason") == []


def test_each_hung_task_keeps_its_own_frames():
    report = "INFO: task a:1 blocked for more than 120 seconds.\n schedule+0x1/0x2\n {}+0x1/0x2\n"
    text = report.format("nfs_wait_on_request") + report.format("md_write_start")

    assert texts(text, "kernel.frame") == [
        "hung task: in nfs_wait_on_request",
        "hung task: in md_write_start",
    ]
    assert texts(text, "kernel.frames") == []


def test_a_python_exception_is_not_taken_for_a_java_one():
    text = 'File "/app/sync.py", line 3, in pull\n  client.get()\nvendor.api.errors.QuotaException: over the limit'

    assert texts(text, "python.exception") == ["QuotaException"]
    assert texts(text, "jvm.exception") == []


@pytest.mark.parametrize(
    "text", ['"OOMKilled": false', "The node is not under disk pressure.", "MemoryPressure=False"]
)
def test_a_condition_that_does_not_hold_is_no_symptom(text):
    assert extract_signatures(text) == []
