#!/bin/bash
# base.sh FOLDER: makes FOLDER/base.img, a Debian for arm64 in the shape of Raspberry Pi OS Lite, whose kernel boots
# under QEMU. It also has all that the builder must take out: a password, SSH and its keys, a first-boot wizard.
set -euo pipefail
umask 022
PATH=$PATH:/usr/sbin:/sbin

folder=$(realpath -- "$1")
readonly debian=$folder/debian root=$folder/shaped image=$folder/base.img.new
readonly DISK_ID=0b007e57 BOOT_START=16384 BOOT_SECTORS=262144 ROOT_SECTORS=2621440
readonly ROOT_START=$((BOOT_START + BOOT_SECTORS))
readonly PACKAGES=(
    systemd-sysv udev dbus kmod initramfs-tools e2fsprogs dosfstools fdisk network-manager wpasupplicant rfkill iw
    wireless-regdb iproute2 avahi-daemon systemd-timesyncd fake-hwclock dphys-swapfile openssh-server sudo polkitd
    ca-certificates tzdata python3 python3-venv cron logrotate procps zstd linux-image-arm64
)

put() {
    install -D --mode=644 /dev/stdin "$root$1"
}

inside() {
    env --ignore-environment PATH=/usr/sbin:/usr/bin chroot "$root" "$@"
}

# Like the Pi's, the initramfs holds only what this one machine needs. Debian's usual one takes ten times as long to make.
bootstrap() {
    local settings=$debian.new/etc/initramfs-tools/conf.d modules=$debian.new/usr/share/initramfs-tools/modules.d
    rm -rf --one-file-system "$debian.new"
    mmdebstrap --mode=root --variant=apt --arch=arm64 --include="${PACKAGES[*]}" \
        --essential-hook="mkdir -p ${settings@Q} ${modules@Q} && echo MODULES=list >${settings@Q}/qemu" \
        --essential-hook="printf '%s\\n' virtio_pci virtio_blk virtio_rng ext4 >${modules@Q}/qemu" \
        bookworm "$debian.new" http://deb.debian.org/debian
    mv "$debian.new" "$debian"
}

shape_like_a_pi() {
    put /etc/hostname <<<raspberrypi
    put /etc/hosts <<<$'127.0.0.1\tlocalhost\n127.0.1.1\traspberrypi'
    put /etc/resolv.conf <<<'nameserver 192.0.2.1'
    put /etc/machine-id <<<0123456789abcdef0123456789abcdef
    put /etc/fstab <<FSTAB
proc            /proc           proc    defaults          0       0
PARTUUID=$DISK_ID-01  /boot/firmware  vfat    defaults          0       2
PARTUUID=$DISK_ID-02  /               ext4    defaults,noatime  0       1
FSTAB
    mkdir "$root/boot/firmware"
    put /etc/modprobe.d/rfkill_default.conf <<<'options rfkill default_state=0'
    put /var/lib/NetworkManager/NetworkManager.state <<<$'[main]\nWirelessEnabled=false'
    put /usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf <<<$'[Journal]\nStorage=volatile'
    put /usr/lib/systemd/system/userconfig.service <<<$'[Service]\nExecStart=false\n[Install]\nWantedBy=multi-user.target'
    inside systemctl enable userconfig
    inside useradd --create-home --groups sudo pi
    inside chpasswd --crypt-method SHA512 <<<pi:raspberry
    # Only Raspberry Pi OS has this package. The emulated chips need nothing from it.
    put /tmp/lgpio/DEBIAN/control <<<$'Package: python3-lgpio\nVersion: 0\nArchitecture: all\nMaintainer: none\nDescription: empty'
    inside sh -c 'dpkg-deb --build /tmp/lgpio && dpkg --install /tmp/lgpio.deb && rm -r /tmp/lgpio*'
}

write_image() {
    local boot=$image@@$((BOOT_START * 512))
    rm -f "$image"
    truncate --size=$(((ROOT_START + ROOT_SECTORS) * 512)) "$image"
    printf '%s\n' "label-id: 0x$DISK_ID" "$BOOT_START,$BOOT_SECTORS,c" "$ROOT_START,$ROOT_SECTORS,83" | sfdisk --quiet "$image"
    mformat -i "$boot" -F -T $BOOT_SECTORS -v bootfs
    mcopy -i "$boot" "$root"/boot/vmlinuz-* ::kernel8.img
    mcopy -i "$boot" "$root"/boot/initrd.img-* ::initramfs8
    mcopy -i "$boot" - ::config.txt <<<$'auto_initramfs=1\narm_64bit=1\n\n[cm5]\ndtoverlay=dwc2,dr_mode=host'
    mcopy -i "$boot" - ::cmdline.txt <<<"console=serial0,115200 console=tty1 root=PARTUUID=$DISK_ID-02 rootfstype=ext4 \
fsck.repair=yes rootwait quiet init=/usr/lib/raspberrypi-sys-mods/firstboot resize"
    mkfs.ext4 -q -F -L rootfs -d "$root" -E "offset=$((ROOT_START * 512)),nodiscard" "$image" $((ROOT_SECTORS / 2))k
    mv "$image" "$folder/base.img"
}

[[ -d $debian ]] || bootstrap
rm -rf --one-file-system "$root"
cp --archive "$debian" "$root"
shape_like_a_pi
write_image
rm -rf --one-file-system "$root"
