tickets:
- key: THR-1
  tracker: other
  title: Checkout API latency doubles for ten minutes most afternoons
  status: open
  description: p99 goes from 180 ms to about 400 ms some time between 14:00 and 16:00, then comes back. No
    deploys line up with it.
  comments:
  - author: user-1
    body: Probably the catalogue export, it runs around then.
  - author: user-2
    body: The export moved to 03:00 a month ago and the spikes stayed.
  - author: user-3
    body: GC pauses are under 20 ms and the database shows nothing unusual. I have run out of ideas.
  - author: user-1
    body: We should add tracing to the payment client so that we can see where the time goes.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms:
  - We should add tracing to the payment client
- key: THR-2
  tracker: other
  title: build-07 rebooted by itself
  status: fixed
  description: The host came back at 04:12 with nothing in the journal before the gap. SEL is empty.
  comments:
  - author: user-1
    body: No crash dump either. Ran memtest overnight, it passed.
  - author: user-2
    body: It has been up for three weeks now, seems fine. Closing, reopen if it happens again.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-3
  tracker: other
  title: Sporadic 502 from the image proxy
  status: wontfix
  description: About one request in 50000 gets a 502. The backend has no record of those requests.
  comments:
  - author: user-1
    body: Is it always the same frontend?
  - author: user-2
    body: No, spread evenly over all six.
  - author: user-3
    body: I could not reproduce it with two million requests from the load generator. The proxy is being retired
      in the spring, so nobody is going to dig further.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-4
  tracker: other
  title: Consumer group stops reading without any error
  status: open
  description: Lag on the billing topic grows until someone notices. The process is alive and its health check
    passes.
  comments:
  - author: user-1
    body: Restarted the consumer, lag is draining.
  - author: user-2
    body: Third time this month. Do we have a thread dump?
  - author: user-3
    body: No, I forgot to take one before the restart. We still don't know why it stops.
  cause_terms: []
  fix_terms: []
  workaround_terms:
  - Restarted the consumer, lag is draining
  proposed_terms: []
- key: THR-5
  tracker: other
  title: VPN tunnel to the Lisbon office flapped overnight
  status: fixed
  description: The tunnel went down and up 14 times between 01:00 and 02:30.
  comments:
  - author: user-1
    body: Our side logs only a dead peer timeout. Asked the carrier.
  - author: user-2
    body: The carrier says they saw nothing. It stopped on its own and has been stable for a week, so I am
      resolving this.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-6
  tracker: other
  title: Nightly report takes five hours instead of one
  status: open
  description: Started on the 9th. Same input size as before.
  comments:
  - author: user-1
    body: Could it be the new storage class?
  - author: user-2
    body: Maybe the statistics are stale after the import.
  - author: user-3
    body: Ran ANALYZE on everything, no difference.
  - author: user-1
    body: Attaching the plans for a good and a bad night. Can someone from the database team have a look?
  - author: user-2
    body: Bump. This is still happening.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-7
  tracker: other
  title: DiskWillFillIn24Hours on log-03
  status: open
  description: Filed automatically from an alert. The filesystem /var is 81% full and is predicted to fill
    up.
  comments:
  - author: user-1
    body: Acknowledged, will look tomorrow.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-8
  tracker: other
  title: Login page blank for some users
  status: wontfix
  description: Two people reported an empty page after signing in. I cannot see anything in the server logs.
  comments:
  - author: user-1
    body: Which browser? Could you send a HAR file?
  - author: user-2
    body: No answer from the reporters in two months and no new reports. Closing as cannot reproduce.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-9
  tracker: other
  title: Search cluster went red for four minutes
  status: fixed
  description: At 11:02 two shards were unassigned, at 11:06 they were back.
  comments:
  - author: user-1
    body: The master logged a node leaving and joining again. That node has nothing in its own log, and the
      switch counters are clean.
  - author: user-2
    body: Things look healthy now. I don't think we will learn more from this one.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-10
  tracker: other
  title: Printer server spooler hangs
  status: open
  description: Jobs pile up and nothing prints until somebody intervenes.
  comments:
  - author: user-1
    body: Stopping the spooler, deleting the oldest job and starting it again gets it going.
  - author: user-2
    body: I suspect the new PostScript driver.
  - author: user-3
    body: It hung again with the old driver, so that is not it. The cause is unknown, a vendor case is open.
  cause_terms: []
  fix_terms: []
  workaround_terms:
  - Stopping the spooler, deleting the oldest job and
  proposed_terms: []
- key: THR-11
  tracker: other
  title: GPU jobs slower on two of the eight nodes
  status: open
  description: The same benchmark gives 610 images/s on gpu-03 and gpu-06, and 790 everywhere else.
  comments:
  - author: user-1
    body: Clocks, temperatures and driver versions are identical. I compared the BIOS settings too.
  - author: user-2
    body: Took both nodes out of the fast partition for the moment.
  - author: user-3
    body: Next step would be to swap a card between a good and a bad node. Needs a visit to the data centre.
  cause_terms: []
  fix_terms: []
  workaround_terms:
  - Took both nodes out of the fast partition
  proposed_terms:
  - Next step would be to swap a card
- key: THR-12
  tracker: other
  title: Emails to one customer bounce
  status: fixed
  description: Since Monday mail to their domain bounces with a generic 550.
  comments:
  - author: user-1
    body: Wrote to their postmaster.
  - author: user-2
    body: Mail is going through again since this morning. They never replied, and we changed nothing.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
- key: THR-13
  tracker: other
  title: Random test timeouts on the shared runners
  status: open
  description: Roughly one pipeline in twenty times out in a different test each time.
  comments:
  - author: user-1
    body: Might be noisy neighbours, might be the registry, hard to say without metrics.
  - author: user-2
    body: I'll set up node metrics on the runners next sprint.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms:
  - I'll set up node metrics on the runners
- key: THR-14
  tracker: other
  title: Clock jumped by an hour on kiosk-12
  status: wontfix
  description: Happened once, on the 3rd.
  comments:
  - author: user-1
    body: The logs had already rotated by the time I looked. Nothing to go on.
  - author: user-2
    body: Declining. Please file a new task if you see it again.
  cause_terms: []
  fix_terms: []
  workaround_terms: []
  proposed_terms: []
