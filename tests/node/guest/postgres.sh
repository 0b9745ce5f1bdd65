#!/bin/sh
# The entrypoint of the PostgreSQL image.
set -e
echo "A line of the log that doctor must not print: private-marker"
[ -s "$PGDATA/PG_VERSION" ] || initdb --auth=trust --no-locale --no-sync
exec postgres -k "$PGHOST" -c listen_addresses=
