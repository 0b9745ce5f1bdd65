#!/bin/bash
# Makes two image archives in the folder $1, from Debian's packages: shell.tar and postgres.tar.
set -euo pipefail
entrypoint=$(realpath "$(dirname "$0")/guest/postgres.sh")
mkdir -p "$1"
cd "$1"

mmdebstrap --quiet --variant=extract --include=busybox-static,postgresql-15 bookworm debian

container=$(buildah from scratch)
trap 'buildah rm "$container" >/dev/null' EXIT
trap 'exit 130' INT TERM
root=$(buildah mount "$container")

save() { buildah commit --quiet "$container" "docker-archive:$1.tar:localhost/$1:1" >/dev/null; }

mkdir "$root/bin" "$root/etc"
mkdir -m 1777 "$root/tmp"
cp debian/bin/busybox "$root/bin"
chroot "$root" /bin/busybox --list | grep -vx busybox | xargs -I{} ln -s busybox "$root/bin/{}"
buildah config --env PATH=/bin --user 65535:65535 --cmd 'sleep 1000000' "$container"
save shell

# Only what these programs load, as an emulated guest is slow to unpack an image.
postgres=/usr/lib/postgresql/15
programs=("$postgres"/bin/{initdb,postgres,psql})
for program in "${programs[@]}"; do
    chroot debian /lib/x86_64-linux-gnu/ld-linux-x86-64.so.2 --list "$program"
done | grep -o '/[^ ]*' | sort -u >libraries
printf '%s\n' "${programs[@]}" $postgres/lib/{dict_snowball,plpgsql}.so /usr/share/postgresql/15 |
    cat - libraries | cut -c2- | xargs chroot debian /bin/busybox tar -ch | tar -x -C "$root"
install -D debian/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2 "$root/lib64/ld-linux-x86-64.so.2"
install "$entrypoint" "$root/entrypoint"
echo postgres:x:999:999::/tmp:/bin/sh >"$root/etc/passwd"
buildah config --cmd '[]' "$container"
buildah config --env PATH=$postgres/bin:/bin --env PGDATA=/var/lib/postgresql/data --env PGHOST=/tmp \
    --user 999:999 --entrypoint '["/entrypoint"]' "$container"
save postgres

rm -rf --one-file-system debian libraries
