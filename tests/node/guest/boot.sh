#!/bin/sh
# The guest's first process. What it and its children print goes to guest.log on the host.
set -eu
export PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
cd /node

mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t devtmpfs dev /dev
mount -t tmpfs run /run
mkdir /dev/pts /dev/shm
mount -t devpts pts /dev/pts
mount -t cgroup2 cgroup /sys/fs/cgroup
mount --make-rshared /
modprobe -a virtio_net overlay br_netfilter veth loop nf_conntrack

hostname n1
echo '127.0.0.1 localhost' >/etc/hosts
echo 'nameserver 127.0.0.1' >/etc/resolv.conf
echo 0123456789abcdef0123456789abcdef >/etc/machine-id
ip link set lo up
ip address add 10.77.0.2/24 dev eth0
ip link set eth0 up
ip route add default via 10.77.0.1
echo 1 >/proc/sys/net/ipv4/ip_forward

# Blank disks for provisioner.sh. The kubelet formats one when it first mounts it.
for number in 0 1 2 3 4 5 6 7; do
    truncate -s 128M disk$number
    losetup /dev/loop$number disk$number
done

install -D pods.conflist /etc/cni/net.d/pods.conflist
containerd --config containerd.toml --log-level warn &
until ctr version >/dev/null 2>&1; do sleep 1; done
for archive in *.tar; do ctr --namespace k8s.io images import "$archive"; done

kubelet --config kubelet.yaml --kubeconfig kubelet.kubeconfig --node-ip 10.77.0.2 --housekeeping-interval 30s &
kube-proxy --kubeconfig proxy.kubeconfig --cluster-cidr 10.244.0.0/24 &
wait
