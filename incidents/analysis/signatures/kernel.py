"""Linux kernel reports that come with a call trace, and kills for lack of memory."""

import re
from collections.abc import Iterator
from itertools import pairwise

from incidents.analysis.lines.wording import DENIED
from incidents.analysis.signatures.family import Family, Lines, Phrases, detailed, sighted
from incidents.analysis.signatures.model import Sighting
from incidents.analysis.signatures.templates import gist

_REPORTS = Phrases(
    {
        "kernel panic": r"kernel panic",
        "hung task": r"blocked for more than \d+ seconds|\bhung[ -]tasks?\b|\bD[ -]state\b"
        r"|uninterruptible sleep",
        "soft lockup": r"\bsoft[ -]?lock-?ups?\b",
        "hard lockup": r"\bhard[ -]?lock-?ups?\b",
        "RCU stall": r"\brcu\w* (?:self-)?detected (?:expedited )?stall|\brcu (?:cpu )?stalls?\b",
        "kernel oops": r"kernel NULL pointer dereference"
        r"|unable to handle (?:kernel paging request|page fault)"
        r"|general protection fault[:,]|kernel BUG at|kernel oops",
        "kernel warning": r"WARNING: CPU: \d+ PID",
        "page allocation failure": r"page allocation failure",
    }
)
_OFFSET = r"\+0x[0-9a-f]+/0x"
_FRAME = re.compile(rf"(\? )?(?<![\w.])([A-Za-z_]\w*+)[\w.]*+{_OFFSET}")
_BOILERPLATE = (
    r"^(?:Hardware name:|Modules linked in:|CPU: \d+ |Not tainted|Tainted:|Code: |Oops: |#PF: "
    r"|task:\S+ +state:)"
    r"|^[RC][A-Z\d]{1,2}: +[0-9a-f]{4}|hung_task_timeout_secs"
)
_END_OF_TRACE = re.compile(r"</TASK>|---\[ end ")
# Frames that unrelated faults have in common.
_WAITING = (
    r"(?:io_|preempt_)?schedule\w*|switch_to\w*|context_switch|cond_resched|\w*wait_on_bit\w*|bit_wait\w*"
    r"|wait_(?:for_(?:completion|common)\w*|on_page\w*|woken)|(?:folio|page)_wait\w*"
    r"|(?:lock_page|folio_lock)\w*"
    r"|(?:rt_)?mutex_\w+|(?:call_|percpu_)?rwsem_\w+|(?:percpu_)?down(?:_\w+)?|raw_\w*lock\w*|osq_lock"
    r"|\w*queued_\w+_slowpath|[mu]sleep\w*|(?:wait_on|lock)_buffer|cv_\w*wait\w*|rpc_wait_bit\w*|\w*delay\w*"
)
_ENTERING = (
    r"entry_\w+|do_syscall\w*|(?:x64|ia32|arm64|se|do)_sys_\w+|k?sys_\w+|SyS_\w+|x64_sys_call|system_call\w*"
    r"|tracesys|el[01]\w+|invoke_syscall|do_el0\w+|\w*exit_to_user\w*|ret_from_\w+|kthread|worker_thread"
    r"|process_(?:one_work|scheduled_works)|smpboot_thread_fn|vfs_\w+|(?:new|do)_sync_\w+|do_iter_\w+"
    r"|generic_(?:perform_write|file_\w+)|do_fsync"
)
_REPORTING = (
    r"dump_\w+|show_\w+|panic|warn\w*|report_bug|handle_bug|die\w*|oops_\w+|no_context|bad_area\w*|asm_\w+"
    r"|exc_\w+|(?:do_|async_)?page_fault\w*|do_(?:trap|error_trap|invalid_op)|invalid_op|\w*sysvec_\w+"
    r"|\w*apic_timer\w+|hrtimer_\w+|tick_\w+|update_process_times|watchdog\w*|nmi_\w+|\w*_backtrace"
    r"|irq_exit\w*"
    r"|rcu_(?:dump|sched_clock|check|pending)\w*|\w*_cpu_stall|sched_show_task|do_softirq|handle_softirqs"
    r"|common_interrupt|mem(?:cpy|set|move)\w*|alloc_pages\w*|k[mz]alloc\w*"
)
_GENERIC = re.compile(f"{_WAITING}|{_ENTERING}|{_REPORTING}")
MAX_REPORT_LINES = 150
MAX_GAP = 30  # lines of registers, or of other programs' logs, between two frames
TELLING_FRAMES = 4


def read(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    if symptom := _REPORTS.first_in(line.text):
        reason = line.text.partition("not syncing: ")[2]
        yield from sighted(_kind(symptom), symptom, gist(reason), at=line)
        yield from _trace(lines, index, symptom)
    elif "+0x" in line.text and _starts_bare_trace(lines, index):
        # /proc/PID/stack, or a paste that begins below the report's first line.
        is_waiting = any(re.search("schedule|wait|down", near.text) for near in lines[index : index + 3])
        yield from _trace(lines, index, "hung task" if is_waiting else "kernel trace")


def _kind(symptom: str) -> str:
    return "kernel." + symptom.lower().removeprefix("kernel ").replace(" ", "_")


def _starts_bare_trace(lines: Lines, index: int) -> bool:
    before = (lines[number].text for number in range(index - 1, max(index - MAX_GAP, 0) - 1, -1))
    return not any("+0x" in text or _REPORTS.first_in(text) for text in before)


def _trace(lines: Lines, start: int, symptom: str) -> Iterator[Sighting]:
    frames: list[str] = []
    last = start
    for index in range(start, min(start + MAX_REPORT_LINES, len(lines))):
        text = lines[index].text
        if index > start and (index - last > MAX_GAP or _END_OF_TRACE.match(text) or _REPORTS.first_in(text)):
            break
        for guessed, name in _FRAME.findall(text) if "+0x" in text else ():
            last = index
            function = name.lstrip("_").removeprefix("pv_")
            if not guessed and not _GENERIC.fullmatch(function):
                frames.append(function)
    if frames := list(dict.fromkeys(frames))[:TELLING_FRAMES]:
        yield from sighted(_kind(symptom), symptom, at=lines[start])
        yield from detailed("kernel.frame", symptom, f"in {frames[0]}", at=lines[start], to=lines[last])
        # Pairs, because builds differ in which functions they inline.
        calls = (f"{callee} ← {caller}" for callee, caller in pairwise(frames))
        yield from detailed("kernel.frames", symptom, *calls, at=lines[start], to=lines[last])


TRACES = Family(f"{_REPORTS.cue}|{_OFFSET}|{_BOILERPLATE}", read, owns_line=True)

_OOM_SCOPES = Phrases(
    {
        "a cgroup reached its limit": r"memory cgroup out of memory|CONSTRAINT_MEMCG"
        r"|killed as a result of limit",
        "a NUMA node ran out": r"CONSTRAINT_(?:CPUSET|MEMORY_POLICY)",
        "the host ran out": r"out of memory: kill|CONSTRAINT_NONE|global_oom|system OOM",
        "killed by systemd-oomd": r"systemd-oomd killed|due to memory (?:pressure|used) for",
        "": r"\boom[ _-]?(?:kill|reaper)|(?-i:\bOOM(?:ed)?\b).*\b(?:kill|crash ?loop)|killed.*(?-i:\bOOM\b)",
    }
)
_VICTIM = re.compile(r"(?:Kill(?:ed)? process \d+ \(|,task=|victim process: )([A-Za-z][\w.-]*)")


def read_oom_kill(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    if not _OOM_SCOPES.all_in(DENIED.sub("", line.text)):
        return
    yield from sighted("kernel.oom", "OOM kill", _OOM_SCOPES.first_in(line.text), at=line)
    if victim := _VICTIM.search(line.text):
        yield from detailed(
            "kernel.oom_victim", "OOM kill", f"of {victim[1].rstrip('0123456789.-')}", at=line
        )


OOM_KILLS = Family(_OOM_SCOPES.cue, read_oom_kill, owns_line=True)
