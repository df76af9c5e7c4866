tickets:
- key: THR-33
  tracker: other
  title: 'Postmortem: payments unavailable for 38 minutes'
  status: fixed
  description: |-
    ## Summary
    Card payments failed between 10:04 and 10:42.

    ## Impact
    About 9,000 orders were refused.

    ## Timeline
    - 10:04 error rate alert fires
    - 10:15 responders suspect the card processor
    - 10:38 the previous configuration is restored
    - 10:42 errors stop

    ## Root cause
    A configuration change set the connection pool size to 2 instead of 20. Requests queued for a connection until they timed out.

    ## Resolution
    The pool size was corrected and the deploy tool refuses values below 10.

    ## Action items
    - [ ] Canary configuration changes
    - [ ] Alert on pool wait time
  comments: []
  cause_terms:
  - A configuration change set the connection pool size
  fix_terms:
  - The pool size was corrected and the deploy
  workaround_terms:
  - the previous configuration is restored
  proposed_terms:
  - Canary configuration changes
  - Alert on pool wait time
- key: THR-34
  tracker: other
  title: 'Incident review: wiki read-only on 4 March'
  status: fixed
  description: |-
    ### What happened
    Editors could not save for 25 minutes.

    ### Why
    A schema change held a metadata lock behind a long analytics query, and all writes queued behind the schema change.

    ### Mitigation
    We killed the analytics query.

    ### What went well
    The alert fired within a minute.

    ### Follow-ups
    - [x] Run schema changes with lock_wait_timeout=5
    - [ ] Move analytics to its own replica
  comments:
  - author: user-1
    body: Reviewed, thanks for the write-up.
  cause_terms:
  - A schema change held a metadata lock behind
  fix_terms:
  - Run schema changes with lock_wait_timeout=5
  workaround_terms:
  - We killed the analytics query
  proposed_terms:
  - Move analytics to its own replica
- key: THR-35
  tracker: other
  title: 'Incident: DNS outage in the east region'
  status: open
  description: |-
    ## Summary
    Internal names did not resolve for 12 minutes.

    ## Root cause
    Still under investigation.

    ## Mitigation
    Traffic was moved to the west resolvers.

    ## Next steps
    - Collect packet captures from the resolvers
    - Review the health check
  comments: []
  cause_terms: []
  fix_terms: []
  workaround_terms:
  - Traffic was moved to the west resolvers
  proposed_terms:
  - Collect packet captures from the resolvers
  - Review the health check
- key: THR-36
  tracker: other
  title: RCA for the delayed notifications
  status: fixed
  description: |-
    Impact: push notifications were up to three hours late.

    Root cause: one tenant's bulk import put two million messages on the queue that everyone shares.

    Workaround: added twenty workers until the queue was empty.

    Fix: bulk imports use a separate queue.
  comments: []
  cause_terms:
  - one tenant's bulk import put two million messages
  fix_terms:
  - bulk imports use a separate queue
  workaround_terms:
  - added twenty workers until the queue was empty
  proposed_terms: []
- key: THR-37
  tracker: other
  title: Site down after certificate expiry
  status: fixed
  description: |-
    **Detection**

    A customer phoned.

    **Cause**

    The renewal hook wrote the new certificate but did not reload the web server, which went on serving the old one from memory.

    **Remediation**

    Reloaded the web server. The hook reloads it after each renewal.

    **Lessons learned**

    We should monitor what is served and not what is on disk.
  comments: []
  cause_terms:
  - The renewal hook wrote the new certificate but
  fix_terms:
  - The hook reloads it after each renewal
  workaround_terms:
  - Reloaded the web server
  proposed_terms: []
- key: THR-38
  tracker: other
  title: Storage array failover took the hypervisors down
  status: fixed
  description: |-
    ## Overview
    A planned controller upgrade paused all guests for nine minutes.

    ## What we ruled out
    - A firmware defect in the new release
    - Congestion on the storage network

    ## Contributing factors
    Both paths of every hypervisor were cabled to the same controller. Nobody noticed, since the path count was right.

    ## Corrective actions
    The second path was moved to the other controller on all twelve hosts, and a failover test passed.
  comments: []
  cause_terms:
  - Both paths of every hypervisor were cabled to
  fix_terms:
  - The second path was moved to the other
  workaround_terms: []
  proposed_terms: []
