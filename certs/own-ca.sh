#!/bin/sh
# Creates a CA, and uses it to sign a certificate for storage-gate. Run it again to renew the certificate:
# the CA in FOLDER is kept, so caBundle stays as it is.
set -eu

usage() {
    echo "usage: $0 FOLDER [HOST...]" >&2
    echo "HOST is a DNS name or an IP address; the default is storage-gate.storage-gate.svc." >&2
    exit 2
}

case ${1:--} in -*) usage ;; esac
folder=$1
shift
[ $# -gt 0 ] || set -- storage-gate.storage-gate.svc

names=
for host; do
    case $host in
        '' | *[!A-Za-z0-9.:-]*) echo "not a host name or an address: $host" >&2; exit 2 ;;
        *:*) type=IP ;;
        *[!0-9.]*) type=DNS ;;
        *) type=IP ;;
    esac
    names=${names:+$names,}$type:$host
done

umask 077
mkdir -p "$folder"
CDPATH='' cd "$folder"
trap 'rm -f openssl.cnf tls.csr tls.key.new tls.crt.new' EXIT

cat >openssl.cnf <<END
[req]
distinguished_name = subject
[subject]
[authority]
basicConstraints = critical, CA:TRUE, pathlen:0
keyUsage = critical, keyCertSign
subjectKeyIdentifier = hash
[server]
basicConstraints = critical, CA:FALSE
keyUsage = critical, digitalSignature
extendedKeyUsage = serverAuth
authorityKeyIdentifier = keyid
subjectAltName = $names
END

new_key() {
    openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -pkeyopt ec_param_enc:named_curve -out "$1"
}

if [ ! -e ca.crt ]; then
    [ -e ca.key ] || new_key ca.key
    openssl req -config openssl.cnf -x509 -extensions authority -sha256 -days 3650 \
        -key ca.key -subj '/CN=storage-gate CA' -out ca.crt
fi

# The old pair stays until the new pair is complete.
new_key tls.key.new
openssl req -config openssl.cnf -new -key tls.key.new -subj /CN=storage-gate -out tls.csr
openssl x509 -req -in tls.csr -extfile openssl.cnf -extensions server -sha256 -days 365 \
    -CA ca.crt -CAkey ca.key -set_serial "0x$(openssl rand -hex 16)" -out tls.crt.new
mv tls.key.new tls.key
mv tls.crt.new tls.crt

echo "Wrote tls.crt and tls.key, valid for a year for $names. Their CA is ca.crt."
