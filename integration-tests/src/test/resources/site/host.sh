#!/bin/sh
# host.sh FOLDER NAME ADDRESS GATEWAY: the first process of a libvirt host, in namespaces of its own.
# FOLDER is its disk. The host powers off, with all that runs on it, when standard input ends.
set -eu
cd "$1"
hostname "$2"
mkdir -p etc/pki work var/log/libvirt var/cache var/lib/libvirt/haizea libvirt
ln -sfn /run var/run
mount -t overlay -o lowerdir=/etc,upperdir=etc,workdir=work overlay /etc
mkdir -p /etc/libvirt
mount --bind libvirt /etc/libvirt
mount --bind var /var
mount -t tmpfs run /run
mount -t sysfs sys /sys
# Guests are emulated, whatever this machine could do.
install -m 0 /dev/null /run/no-kvm
if [ -e /dev/kvm ]; then mount --bind /run/no-kvm /dev/kvm; fi

if [ ! -e /etc/libvirt/qemu.conf ]; then
    grep -q ^libvirt-qemu: /etc/passwd || echo 'libvirt-qemu:x:64055:64055::/:/bin/false' >>/etc/passwd
    grep -q ^libvirt-qemu: /etc/group || echo 'libvirt-qemu:x:64055:' >>/etc/group
    chown -R libvirt-qemu /etc/pki/qemu
    printf '127.0.0.1 localhost\n%s %s\n' "$3" "$2" >/etc/hosts
    printf 'namespaces = []\ncgroup_controllers = []\nsecurity_driver = "none"\n' >/etc/libvirt/qemu.conf
    printf 'host_uuid = "%s"\n' "$(cat /proc/sys/kernel/random/uuid)" >/etc/libvirt/libvirtd.conf
    dropbearkey -t ed25519 -f /etc/host-key >/dev/null
fi

until ip link show eth0 >/dev/null 2>&1; do sleep 0.05; done
ip link set lo up
ip link add br0 address "$(cat /sys/class/net/eth0/address)" type bridge
ip link set eth0 master br0 up
ip addr add "$3/24" dev br0
ip link set br0 up
ip route add default via "$4"

dropbear -s -r /etc/host-key
virtlogd -d
libvirtd -d --listen
touch /run/booted
cat >/dev/null
