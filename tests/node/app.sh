# shellcheck shell=bash
# The chart in app/, as the release `app`.

postgres=(--values tests/node/app/postgres.yaml)
fs_group=(--set fsGroup=999)
subfolder=(--set env.PGDATA=/var/lib/postgresql/data/pgdata)

install_app() { quietly helm upgrade --install app tests/node/app "$@"; }

wait_for_app() { quietly kubectl rollout status deployment/app --timeout=240s; }

in_app() { kubectl exec deployment/app -- "$@"; }

sql() { in_app psql --no-align --tuples-only --command "$1"; }

wait_for_postgres() { eventually "PostgreSQL to answer" sql 'select 1'; }
