tickets:
- key: THR-39
  tracker: other
  title: ntp alert on db-11
  status: fixed
  description: offset 4s and growing
  comments:
  - author: user-1
    body: chrony was never enabled after the reinstall
  - author: user-2
    body: enabled it, added to the role
  - author: user-3
    body: ok now
  cause_terms:
  - chrony was never enabled after the reinstall
  fix_terms:
  - enabled it, added to the role
  workaround_terms: []
  proposed_terms: []
- key: THR-40
  tracker: other
  title: can't push to the monorepo
  status: fixed
  description: 'remote: fatal: Unable to create index.lock: File exists'
  comments:
  - author: user-1
    body: same here
  - author: user-2
    body: '+1'
  - author: user-3
    body: stale lock left by the gc that got oom killed last night. rm'd it
  - author: user-1
    body: works, thx
  cause_terms:
  - stale lock left by the gc that got
  fix_terms: []
  workaround_terms:
  - rm'd it
  proposed_terms: []
- key: THR-41
  tracker: other
  title: grafana empty
  status: fixed
  description: all panels say no data
  comments:
  - author: user-1
    body: someone renamed the datasource and the dashboards refer to it by name
  - author: user-2
    body: renamed it back
  cause_terms:
  - someone renamed the datasource and the dashboards refer
  fix_terms:
  - renamed it back
  workaround_terms: []
  proposed_terms: []
- key: THR-42
  tracker: other
  title: Queue workers idle while the queue grows
  status: fixed
  description: Nothing is being processed since the deploy.
  comments:
  - author: user-1
    body: Looking.
  - author: user-2
    body: The workers listen on "default" and the new code publishes to "Default".
  - author: user-3
    body: Fixed in 3f9a2c1d, queue names are lower-cased in one place.
  - author: user-1
    body: Confirmed, thank you.
  cause_terms:
  - The workers listen on "default" and the new
  fix_terms:
  - queue names are lower-cased in one place
  workaround_terms: []
  proposed_terms: []
- key: THR-43
  tracker: other
  title: Segfault in the parser on empty input
  status: fixed
  description: Version 2.4.0 crashes when the file has no bytes. 2.3 printed an error.
  comments:
  - author: user-1
    body: I can reproduce this. The header check reads the first token before testing for the end of the file.
  - author: user-2
    body: I have a patch pending review. Will let you know.
  - author: user-3
    body: |-
      A fix has been applied to 2.4.1 in commit 91be0a44c7d2.

      Please reopen if you still have trouble.
  cause_terms:
  - The header check reads the first token before
  fix_terms:
  - A fix has been applied to 2.4.1 in
  workaround_terms: []
  proposed_terms: []
- key: THR-44
  tracker: other
  title: Jobs stay pending although nodes are idle
  status: fixed
  description: Twelve nodes are idle and the queue does not move.
  comments:
  - author: user-1
    body: Could you attach the controller log and the configuration?
  - author: user-2
    body: Attached.
  - author: user-3
    body: Thanks. A reservation with no end time covers those nodes. As a workaround you can delete the reservation
      with scontrol.
  - author: user-1
    body: That worked. Is it expected that it has no end?
  - author: user-2
    body: No, that is a bug in how the duration is parsed. This is fixed in 23.02.4 by commit 0c55e1ab90ff.
      Closing.
  cause_terms:
  - A reservation with no end time covers those
  fix_terms:
  - This is fixed in 23.02.4 by commit 0c55e1ab90ff
  workaround_terms:
  - you can delete the reservation with scontrol
  proposed_terms: []
- key: THR-45
  tracker: other
  title: Tool pods stuck terminating
  status: fixed
  description: Several have been there for a day.
  comments:
  - author: stashbot
    body: Mentioned in SAL (#cloud) [2025-02-01T10:00:11Z] <user-2> rebooted worker-31, it had processes stuck
      on the file server
  - author: user-2
    body: Seems to have calmed down.
  - author: user-3
    body: This was due to the file server failover leaving old mounts hanging. We know about it and there is
      a follow-up task.
  cause_terms:
  - This was due to the file server failover
  fix_terms: []
  workaround_terms:
  - rebooted worker-31, it had processes stuck on the
  proposed_terms: []
- key: THR-46
  tracker: other
  title: Bad gateway on the status page
  status: fixed
  description: Since 08:10.
  comments:
  - author: user-1
    body: The app is listening, the proxy says connection refused.
  - author: user-2
    body: localhost resolves to ::1 first on the new image and the app only binds IPv4.
  - author: user-3
    body: Proxy points at 127.0.0.1. All good.
  cause_terms:
  - localhost resolves to ::1 first on the new
  fix_terms:
  - Proxy points at 127.0.0.1
  workaround_terms: []
  proposed_terms: []
- key: THR-47
  tracker: other
  title: Fan alarm on sw-a4
  status: fixed
  description: Fan tray 2 reports 0 rpm and the inlet is at 41 C.
  comments:
  - author: user-1
    body: Went to look. A loose cable label had been sucked into the fan.
  - author: user-2
    body: Pulled it out and reseated the tray, 9000 rpm.
  cause_terms:
  - A loose cable label had been sucked into
  fix_terms:
  - Pulled it out and reseated the tray
  workaround_terms: []
  proposed_terms: []
- key: THR-48
  tracker: other
  title: Invoices show the wrong day for customers in Asia
  status: fixed
  description: The date is one day early.
  comments:
  - author: user-1
    body: Good catch. We format the timestamp in the server's zone rather than the customer's.
  - author: user-2
    body: 'PR is up: https://git.example.org/billing/pull/412'
  - author: user-3
    body: LGTM
  - author: user-1
    body: Merged and released in 7.3. The formatter takes the account's time zone.
  - author: user-2
    body: Verified on staging and in production. Closing.
  cause_terms:
  - We format the timestamp in the server's zone
  fix_terms:
  - The formatter takes the account's time zone
  workaround_terms: []
  proposed_terms: []
- key: THR-49
  tracker: other
  title: Slow logins to the bastion
  status: fixed
  description: Each login waits for 25 seconds before the prompt.
  comments:
  - author: user-1
    body: logind lost its bus connection when dbus was upgraded, and every session waits for it to time out.
      `systemctl restart systemd-logind` clears it.
  - author: user-2
    body: Did that on all four, thanks.
  cause_terms:
  - logind lost its bus connection when dbus was
  fix_terms: []
  workaround_terms:
  - '`systemctl restart systemd-logind` clears it'
  proposed_terms: []
- key: THR-50
  tracker: other
  title: Out of IP addresses in the staging subnet
  status: fixed
  description: New instances fail to launch.
  comments:
  - author: user-1
    body: We only run 60 instances in a /24, where is the rest?
  - author: user-2
    body: Deleted functions leave their network interfaces behind, there are 180 of them.
  - author: user-3
    body: Cleaned them up by hand.
  - author: user-1
    body: A daily job removes detached interfaces older than a day. It has been running for a week without
      trouble.
  cause_terms:
  - Deleted functions leave their network interfaces behind
  fix_terms:
  - A daily job removes detached interfaces older than
  workaround_terms:
  - Cleaned them up by hand
  proposed_terms: []
