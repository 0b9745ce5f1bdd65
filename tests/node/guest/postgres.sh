#!/bin/sh
# The entrypoint of the PostgreSQL image.
set -e
echo "A line of the log that doctor must not print: private-marker"
[ -s "$PGDATA/PG_VERSION" ] || initdb --auth=trust --no-locale --no-sync
# Each time that the kubelet applies fsGroup, the folder becomes writable for the group, which postgres refuses.
chmod 0700 "$PGDATA"
exec postgres -k "$PGHOST" -c listen_addresses=
