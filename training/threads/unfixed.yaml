tickets:
- key: THR-15
  tracker: other
  title: Exports over 2 GB arrive truncated
  status: open
  description: Customers get a zip file that will not open. Smaller exports are fine.
  comments:
  - author: user-1
    body: The size is stored in a signed 32-bit column, so it wraps and the download handler stops early.
  - author: user-2
    body: We need to migrate the column to bigint. That table is large, so it has to wait for the next maintenance
      window.
  - author: gerritbot
    body: |-
      Change 5521 had a related patch set uploaded (by user-2; author: user-2):

      [exports@main] Widen the size column
  - author: user-1
    body: Still waiting for review.
  cause_terms:
  - The size is stored in a signed 32-bit
  fix_terms: []
  workaround_terms: []
  proposed_terms:
  - We need to migrate the column to bigint
- key: THR-16
  tracker: other
  title: Webhooks are delivered twice
  status: open
  description: Partners see the same event id twice, a few seconds apart.
  comments:
  - author: user-1
    body: Both schedulers pick up the same row because the claim is a read followed by a write, with no lock
      in between.
  - author: user-2
    body: The fix would be SELECT FOR UPDATE SKIP LOCKED. I have a branch but it is not merged.
  - author: user-3
    body: Any news?
  - author: user-1
    body: Not yet, sorry.
  cause_terms:
  - Both schedulers pick up the same row because
  fix_terms: []
  workaround_terms: []
  proposed_terms:
  - The fix would be SELECT FOR UPDATE SKIP
- key: THR-17
  tracker: other
  title: Thumbnails of CMYK images have inverted colours
  status: wontfix
  description: See the attached example.
  comments:
  - author: user-1
    body: 'This is a known bug in the imaging library: it ignores the Adobe marker and treats the channels
      as inverted. Upstream has had an issue open for four years.'
  - author: user-2
    body: We could convert to RGB ourselves first, but it affects about ten files. Not worth it.
  cause_terms:
  - it ignores the Adobe marker and treats the
  fix_terms: []
  workaround_terms: []
  proposed_terms:
  - We could convert to RGB ourselves first
- key: THR-18
  tracker: other
  title: Pods rejected right after a node joins
  status: open
  description: Pods land on a new node and fail at once.
  comments:
  - author: user-1
    body: That is an upstream problem. The node reports itself ready before its own system pods are counted,
      so the scheduler believes it has more room than it does. There is no good solution yet, the maintainers
      are still discussing it.
  - author: user-2
    body: OK, subscribing to the upstream issue.
  cause_terms:
  - The node reports itself ready before its own
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-19
  tracker: other
  title: Session store evicts logged-in users at peak
  status: open
  description: People are logged out around noon.
  comments:
  - author: user-1
    body: Sessions share one cache with rendered pages, and the pages push them out when traffic is high.
  - author: user-2
    body: |-
      Options:

      1. Give sessions their own instance.
      2. Double the memory, which only postpones it.

      I prefer the first. Thoughts?
  - author: user-3
    body: Agreed, putting it on the roadmap for next quarter.
  cause_terms:
  - Sessions share one cache with rendered pages
  fix_terms: []
  workaround_terms: []
  proposed_terms:
  - Give sessions their own instance
  - Double the memory
- key: THR-20
  tracker: other
  title: Backup verification fails on the archive volume
  status: open
  description: The verify step reports checksum errors for the same 40 files each night.
  comments:
  - author: user-1
    body: Tried a fresh full backup, same errors.
  - author: user-2
    body: Those files are live SQLite databases. They change between the copy and the verification, so the
      sums can never match.
  - author: user-3
    body: 'TODO: snapshot the volume before the backup.'
  cause_terms:
  - They change between the copy and the verification
  fix_terms: []
  workaround_terms: []
  proposed_terms:
  - snapshot the volume before the backup
- key: THR-21
  tracker: other
  title: Old Android clients cannot connect since the certificate renewal
  status: wontfix
  description: About 0.2% of clients fail the handshake.
  comments:
  - author: user-1
    body: The new chain ends in a root that those devices do not have.
  - author: user-2
    body: Can we go back to the old chain?
  - author: user-3
    body: No, it has expired. We won't support those versions any more.
  cause_terms:
  - The new chain ends in a root that
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-22
  tracker: other
  title: Cron mail floods the team list
  status: open
  description: Six hundred messages a night from the sync job.
  comments:
  - author: user-1
    body: The new rsync prints a deprecation notice on stderr for every module, and cron mails anything that
      is printed.
  - author: user-2
    body: I have put a filter on the list for now. Someone should update the flags in the script.
  cause_terms:
  - The new rsync prints a deprecation notice on
  fix_terms: []
  workaround_terms:
  - I have put a filter on the list
  proposed_terms:
  - Someone should update the flags in the script
