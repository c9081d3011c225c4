#!/bin/sh
# router.sh FOLDER ADDRESS FIRST LAST OUTSIDE: the LAN's router, with DHCP for FIRST to LAST, DNS, and a web page.
# It has no way out: the address OUTSIDE, called outside.test, is its own. It stops when standard input ends.
set -eu
cd "$1"
mount -t tmpfs run /run
until ip link show eth0 >/dev/null 2>&1; do sleep 0.05; done
ip link set lo up
ip addr add "$5/32" dev lo
ip addr add "$2/24" dev eth0
ip link set eth0 up
echo 1 >/proc/sys/net/ipv4/ip_forward

echo outside >index.html
busybox httpd -h .
dnsmasq --conf-file=/dev/null --no-resolv --no-hosts --no-ping --user=root --host-record="outside.test,$5" \
    --dhcp-range="$3,$4" --dhcp-leasefile="$PWD/leases"
touch /run/booted
cat >/dev/null
