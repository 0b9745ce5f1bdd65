# shellcheck shell=bash
# Starts the control plane natively and its one node in the guest. guest/boot.sh has the other end of these addresses.

host=10.77.0.1
guest=10.77.0.2
server=https://$host:6443

# spawn NAME COMMAND...: starts a program that must run until the end.
spawn() {
    {
        (cd "$work" && exec "${@:2}") </dev/null >"$logs/$1.log" 2>&1 || true
        echo "FAILED $2 has ended. See $1.log." >&2
        kill -USR1 $$
    } &
}

make_network() {
    ip link set lo up
    ip tuntap add tap0 mode tap
    ip address add $host/24 dev tap0
    ip link set tap0 up
    # The API server calls the webhook at its Service's address, which the guest's kube-proxy serves.
    ip route add 10.96.0.0/24 via $guest
    ip route add 10.244.0.0/24 via $guest
}

# add_user NAME USER [GROUP]: writes NAME.kubeconfig. The token is the name.
add_user() {
    echo "$1,$2,$1${3:+,$3}" >>"$work/tokens.csv"
    install -m 600 /dev/stdin "$work/$1.kubeconfig" <<EOF
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: "$server", certificate-authority-data: $(base64 -w0 "$work/ca.crt")}}]
users: [{name: test, user: {token: $1}}]
EOF
}

make_credentials() {
    local certificate=(openssl req -x509 -newkey rsa:2048 -nodes -days 2)
    quietly "${certificate[@]}" -subj /CN=ca -out "$work/ca.crt" -keyout "$work/ca.key"
    quietly "${certificate[@]}" -subj /CN=api -out "$work/tls.crt" -keyout "$work/tls.key" \
        -CA "$work/ca.crt" -CAkey "$work/ca.key" \
        -addext subjectAltName=IP:$host,IP:10.96.0.1 -addext basicConstraints=critical,CA:FALSE
    add_user admin admin system:masters
    add_user kubelet system:node:n1 system:nodes
    add_user proxy system:kube-proxy
    add_user controllers system:kube-controller-manager
    add_user scheduler system:kube-scheduler
}

start_guest() {
    cp "$archive" "$work/gate.tar"
    # The guest reads this archive as its second disk.
    tar -cf "$work/files.img" -C "$PWD/tests/node/guest" . -C "$apps" shell.tar postgres.tar \
        -C "$work" gate.tar kubelet.kubeconfig proxy.kubeconfig
    local machine=(-accel kvm -cpu host -smp 2)
    # Newer processors' vector instructions are slow to emulate.
    [ "$accelerator" = kvm ] || machine=(-accel "tcg,tb-size=1024" -cpu Westmere -smp 1)
    spawn guest qemu-system-x86_64 "${machine[@]}" -m 3072 -nodefaults -display none -serial stdio -no-reboot \
        -kernel "$disk/vmlinuz" -initrd "$disk/initrd.cpio" \
        -append "console=ttyS0 quiet panic=1 net.ifnames=0 mitigations=off init_on_alloc=0 tsc=reliable no_timer_check nowatchdog" \
        -drive "file=$disk/disk.img,format=raw,if=virtio,snapshot=on" -drive file=files.img,format=raw,if=virtio \
        -netdev tap,id=net,ifname=tap0,script=no,downscript=no -device virtio-net-pci,netdev=net,romfile=
}

start_control_plane() {
    spawn etcd etcd --data-dir=etcd
    spawn apiserver kube-apiserver --etcd-servers=http://127.0.0.1:2379 --advertise-address=$host \
        --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv \
        --authorization-mode=Node,RBAC --enable-admission-plugins=NodeRestriction \
        --service-account-issuer=https://kubernetes.default.svc \
        --service-account-key-file=tls.crt --service-account-signing-key-file=tls.key \
        --service-cluster-ip-range=10.96.0.0/24 --kubelet-preferred-address-types=InternalIP --kubelet-timeout=60s
    eventually "the API server" kubectl get --raw /readyz
    # An emulated kubelet can be late with its heartbeat.
    spawn controllers kube-controller-manager --kubeconfig=controllers.kubeconfig --leader-elect=false --secure-port=0 \
        --use-service-account-credentials --service-account-private-key-file=tls.key --root-ca-file=ca.crt \
        --node-monitor-grace-period=5m
    spawn scheduler kube-scheduler --kubeconfig=scheduler.kubeconfig --leader-elect=false --secure-port=0
}

start_cluster() {
    make_network
    make_credentials
    start_guest
    start_control_plane
    eventually "the node" kubectl wait node/n1 --for=condition=Ready --timeout=5s
}
