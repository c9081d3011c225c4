#!/bin/busybox sh
# The guest's first process. It takes from the NoCloud seed what cloud-init would, and keeps /root on the disk.
/bin/busybox mkdir -p /proc /sys /dev /etc/acpi/PWRF /disk /seed /root /tmp /var/run /var/log /var/lib/cloud
/bin/busybox mount -t proc proc /proc
/bin/busybox --install -s /bin
export PATH=/bin:/sbin
mount -t sysfs sys /sys
mount -t devtmpfs dev /dev
for module in $(cat /modules/order); do insmod "/modules/$module"; done
echo 'root::0:0::/root:/bin/sh' >/etc/passwd

mount -t vfat -o sync,umask=077 /dev/vda /disk
mkdir -p /disk/root/.ssh /disk/cloud
mount --bind /disk/root /root
mount --bind /disk/cloud /var/lib/cloud
echo boot >>/root/boots

script() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }
script /sbin/shutdown 'mount -o remount,ro /disk; poweroff -f'
cp /sbin/shutdown /etc/acpi/PWRF/00000080
acpid
# QEMU's agent refuses to set the time without this.
ln -s /bin/hwclock /sbin/hwclock

# The strings under a key of a seed's JSON, one a line.
field() { tr -d '\n' <"/seed/$1" | sed -En "s/.*\"$2\": *(\[[^]]*\]|\"[^\"]*\").*/\1/p" | grep -o '"[^"]*"' | tr -d '"'; }
if mount -t iso9660 -o ro /dev/vdb /seed; then
    hostname "$(field meta-data local-hostname)"
    export INSTANCE_ID="$(field meta-data instance-id)"
    done=/var/lib/cloud/instances/$INSTANCE_ID/sem
    mkdir -p "$done"
    if [ "$(head -n 1 /seed/user-data)" = '#cloud-boothook' ]; then tail -n +2 /seed/user-data | sh; fi
    if [ ! -e "$done/config_ssh" ]; then
        field meta-data public-keys >>/root/.ssh/authorized_keys
        touch "$done/config_ssh"
    fi
fi

script /sbin/configure '[ "$1" != bound ] || { ip addr add $ip/$mask dev eth0; ip route add default via $router; }'
ip link set lo up
ip link set eth0 up
if [ -e /seed/network-config ]; then
    ip addr add "$(field network-config address)" dev eth0
    ip route add default via "$(field network-config gateway)"
else
    udhcpc -i eth0 -s /sbin/configure -x "hostname:$(hostname)" -T 1 -A 1 &
fi
# As udev would.
mkdir /dev/virtio-ports
for port in /dev/vport*; do ln -s "$port" "/dev/virtio-ports/$(cat "/sys/class/virtio-ports/${port#/dev/}/name")"; done
dropbear -s -r /host-key
echo ready
while :; do sleep 3600; done
