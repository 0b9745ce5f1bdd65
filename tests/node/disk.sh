#!/bin/bash
# Makes the guest's kernel, initrd and disk in the folder $1, from Debian's packages and the kubelet on PATH.
set -euo pipefail
guest=$(realpath "$(dirname "$0")/guest")
mkdir -p "$1"
cd "$1"

mmdebstrap --quiet --variant=essential bookworm root \
    --include=busybox-static,containerd,containernetworking-plugins,e2fsprogs,iproute2,iptables,kmod,mount,runc
mmdebstrap --quiet --variant=extract --include=linux-image-cloud-amd64 bookworm kernel

cp kernel/boot/vmlinuz-* vmlinuz
modules=(kernel/lib/modules/*)
cp -a kernel/lib/modules root/usr/lib
chroot root depmod "${modules[0]##*/}"
cp "$(command -v kubelet)" "$(command -v kube-proxy)" root/usr/local/bin
mke2fs -q -t ext4 -d root disk.img 4G >/dev/null

mkdir -p initrd/{bin,dev,root}
cp root/bin/busybox initrd/bin
cp "$guest/init.sh" initrd/init
(cd root && find lib/modules/ \( -name 'virtio*.ko' -o -name modules.dep \) -exec cp --parents {} ../initrd \;)
(cd initrd && find . | bin/busybox cpio -o -H newc 2>/dev/null) >initrd.cpio

rm -rf --one-file-system root kernel initrd
