#!/bin/busybox sh
# shellcheck shell=dash
# The initrd's program. It mounts the cached disk, unpacks this run's files over it, and starts boot.sh.
set -e
busybox modprobe -a virtio_pci virtio_blk
busybox mount -t devtmpfs dev /dev
until [ -b /dev/vda ] && [ -b /dev/vdb ]; do busybox sleep 0.1; done
busybox mount -t ext4 /dev/vda /root
busybox mkdir /root/node
busybox tar -xf /dev/vdb -C /root/node
exec busybox switch_root /root /node/boot.sh
