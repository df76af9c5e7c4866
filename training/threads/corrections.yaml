tickets:
- key: THR-23
  tracker: other
  title: Uploads fail with 413 for files above 10 MB
  status: fixed
  description: Started after Tuesday's release.
  comments:
  - author: user-1
    body: The release must have lowered the limit in the application. Rolling it back.
  - author: user-2
    body: Rollback done, uploads still fail.
  - author: user-3
    body: I was wrong about the release. The CDN plan was changed on the same day, and the new plan caps request
      bodies at 10 MB.
  - author: user-1
    body: Uploads go to a hostname that bypasses the CDN as of this afternoon. Rolled the release forward again.
  cause_terms:
  - the new plan caps request bodies at 10
  fix_terms:
  - Uploads go to a hostname that bypasses the
  workaround_terms: []
  proposed_terms: []
- key: THR-24
  tracker: other
  title: Workers lose their database connection every hour
  status: fixed
  description: server closed the connection unexpectedly, always on the first query after a quiet spell.
  comments:
  - author: user-1
    body: Root cause is the pooler's idle timeout. I raised it to a day, resolving.
  - author: user-2
    body: Reopening, it happened again at 03:00.
  - author: user-3
    body: 'Correction to my earlier comment: the pooler never sees a close. The NAT gateway forgets idle flows
      after 350 seconds and answers the next packet with a reset.'
  - author: user-1
    body: Enabled TCP keepalives at 120 s in the client settings. Nothing since Thursday.
  cause_terms:
  - The NAT gateway forgets idle flows after 350
  fix_terms:
  - Enabled TCP keepalives at 120 s in the
  workaround_terms: []
  proposed_terms: []
- key: THR-25
  tracker: other
  title: High iowait on the metrics host
  status: fixed
  description: Queries time out and iowait is at 60%.
  comments:
  - author: user-1
    body: Looks like a failing disk to me, sdb is much slower than the others.
  - author: user-2
    body: Replaced sdb. No improvement.
  - author: user-3
    body: The disk was a red herring. The RAID controller's battery is dead, so it has fallen back to write-through.
  - author: user-1
    body: New battery fitted, the cache is in write-back mode and iowait is 3%.
  - author: user-2
    body: Thanks! Closing.
  cause_terms:
  - The RAID controller's battery is dead, so it
  fix_terms:
  - New battery fitted
  workaround_terms: []
  proposed_terms: []
- key: THR-26
  tracker: other
  title: Scheduler skips the 02:30 job once a year
  status: fixed
  description: The settlement job did not run on Sunday.
  comments:
  - author: user-1
    body: Was the host down for patching?
  - author: user-2
    body: No, uptime is 90 days.
  - author: user-3
    body: It was the night the clocks went forward. 02:30 does not exist on that day in the local time zone,
      and this scheduler drops such runs without a word.
  - author: user-1
    body: Ran the job by hand.
  - author: user-2
    body: All schedules are in UTC now.
  cause_terms:
  - 02:30 does not exist on that day in
  fix_terms:
  - All schedules are in UTC now
  workaround_terms:
  - Ran the job by hand
  proposed_terms: []
- key: THR-27
  tracker: other
  title: API returns stale prices
  status: fixed
  description: Some responses show last week's price.
  comments:
  - author: user-1
    body: This is caused by replica lag, I have seen it before.
  - author: user-2
    body: Lag has been under a second all week, so it can't be that.
  - author: user-3
    body: Found it. The cache key does not include the price list version, so entries survive an import until
      they are evicted.
  - author: user-1
    body: Flushed the cache to get the right prices out.
  - author: gerritbot
    body: |-
      Change 8812 merged by user-1:

      [shop@main] Add the price list version to the cache key
  - author: user-3
    body: Deployed, verified with today's import.
  cause_terms:
  - The cache key does not include the price
  fix_terms:
  - Add the price list version to the cache
  workaround_terms:
  - Flushed the cache to get the right prices
  proposed_terms: []
- key: THR-28
  tracker: other
  title: Containers cannot reach the internal registry
  status: fixed
  description: Connections time out from containers only. From the host it works.
  comments:
  - author: user-1
    body: I bet it's the firewall change from this morning.
  - author: user-2
    body: Reverted the firewall change, didn't help.
  - author: user-3
    body: The registry moved to 172.18.4.10 yesterday. That address lies inside the range that Docker gave
      to a local bridge, so the packets never leave the machine.
  - author: user-1
    body: Set default-address-pools to 192.168.224.0/20 in daemon.json on all build hosts and recreated the
      networks.
  cause_terms:
  - That address lies inside the range that Docker
  fix_terms:
  - Set default-address-pools to 192.168.224.0/20 in daemon.json
  workaround_terms: []
  proposed_terms: []
- key: THR-29
  tracker: other
  title: Memory of the notification service grows by 1 GB a day
  status: fixed
  description: It is killed about once a week.
  comments:
  - author: user-1
    body: Smells like the template cache.
  - author: user-2
    body: 'Heap dump attached. The template cache is 12 MB, so much for that. 3.1 GB is held by metrics: we
      label a histogram with the recipient''s id, and every label value lives for ever.'
  - author: user-3
    body: Could we just restart it nightly?
  - author: user-1
    body: I'd rather not. Dropped the label in 4.2.1, which is in production since noon. Memory is flat at
      300 MB.
  cause_terms:
  - we label a histogram with the recipient's id
  fix_terms:
  - Dropped the label in 4.2.1
  workaround_terms: []
  proposed_terms:
  - Could we just restart it nightly?
- key: THR-30
  tracker: other
  title: Replication to the standby site is hours behind
  status: fixed
  description: Throughput is stuck at 40 Mbit/s on a 1 Gbit/s link.
  comments:
  - author: user-1
    body: The provider is probably shaping us.
  - author: user-2
    body: iperf with eight streams fills the link, so the provider is innocent. One stream gets 40.
  - author: user-3
    body: The tool sets a fixed 256 kB socket buffer, which turns off autotuning, and with 50 ms of round trip
      that is all one stream can carry.
  - author: user-1
    body: Removed the sndbuf option from the config. Caught up in two hours.
  cause_terms:
  - The tool sets a fixed 256 kB socket
  fix_terms:
  - Removed the sndbuf option from the config
  workaround_terms: []
  proposed_terms: []
- key: THR-31
  tracker: other
  title: Users are asked for a second factor on every request
  status: fixed
  description: Since about 09:00, for roughly a third of requests.
  comments:
  - author: user-1
    body: My guess is the browser update that shipped today.
  - author: user-2
    body: It happens with curl as well.
  - author: user-3
    body: Ignore my guess. auth-03 was rebuilt with a freshly generated cookie secret, so it rejects what the
      other two have signed.
  - author: user-1
    body: Depooled auth-03.
  - author: user-2
    body: The secret comes from the vault on all three hosts now and auth-03 is back in the pool.
  cause_terms:
  - auth-03 was rebuilt with a freshly generated cookie
  fix_terms:
  - The secret comes from the vault on all
  workaround_terms:
  - Depooled auth-03
  proposed_terms: []
- key: THR-32
  tracker: other
  title: Builds fail with a checksum mismatch
  status: fixed
  description: Only on runners in the second zone.
  comments:
  - author: user-1
    body: Upstream may have re-tagged the release.
  - author: user-2
    body: They didn't, the sum matches from my laptop.
  - author: user-3
    body: The caching proxy in that zone stored half of the file when its disk filled up and has been serving
      that ever since.
  - author: user-1
    body: Purged the object. The cache now has a size limit below the disk size.
  - author: user-2
    body: Builds are green.
  cause_terms:
  - The caching proxy in that zone stored half
  fix_terms:
  - The cache now has a size limit below
  workaround_terms:
  - Purged the object
  proposed_terms: []
