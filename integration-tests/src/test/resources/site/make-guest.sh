#!/bin/sh
# make-guest.sh INIT IMAGE: makes a small Linux guest of Debian's cloud kernel, busybox, dropbear and QEMU's agent.
# The disk is one FAT file system, which boots by BIOS and by UEFI. The system itself runs from memory.
set -eu
init=$1 image=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Unpacked, since installing them would change how this machine boots.
kernel=$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/^ *Depends: //p')
apt-get -qq -o APT::Sandbox::User=root download "$kernel" qemu-guest-agent
for package in *.deb; do dpkg -x "$package" debian; done
version=${kernel#linux-image-}
depmod -b debian "$version"

mkdir -p root/bin root/sbin root/modules
cp "$init" root/init
chmod +x root/init
cp /bin/busybox root/bin
for program in /usr/sbin/dropbear debian/usr/sbin/qemu-ga; do
    cp "$program" root/sbin
    ldd "$program" | grep -o '/[^ ]*' | xargs cp -L --parents -t root
done
modprobe -d debian -S "$version" --show-depends -a virtio_pci virtio_blk virtio_net virtio_console isofs vfat \
    nls_cp437 nls_ascii nls_utf8 button evdev 8021q | awk '$1 == "insmod" && !seen[$2]++ { print $2 }' >modules
xargs cp -t root/modules <modules
xargs -n 1 basename <modules >root/modules/order
dropbearkey -t ed25519 -f root/host-key >/dev/null
(cd root && find . | cpio --quiet -o -H newc) >initrd

options='console=ttyS0 quiet mitigations=off cryptomgr.notests no_timer_check tsc=reliable'
printf 'default linux\nlabel linux\nlinux vmlinuz.efi\nappend initrd=initrd %s\n' "$options" >syslinux.cfg
printf 'fs0:\\vmlinuz.efi initrd=\\initrd %s\r\n' "$options" >startup.nsh
mkfs.fat -C disk 65536 >/dev/null
mcopy -i disk "debian/boot/vmlinuz-$version" ::vmlinuz.efi
mcopy -i disk initrd syslinux.cfg startup.nsh ::
syslinux disk
qemu-img convert -O qcow2 disk "$image.new"
mv "$image.new" "$image"
