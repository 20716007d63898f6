#!/bin/bash
# seal.sh ROOT DATA DISK-ID COUNTRY TIME-ZONE
# Turns the installed system in the folder ROOT into a card's, and moves all that must stay writable to the folder DATA.
set -euo pipefail
shopt -s nullglob
umask 022

here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=systemd/image/common.sh
source "$here/common.sh"

readonly root=${1:?} data=$2 disk_id=$3 country=$4 time_zone=$5
readonly INIT=/usr/local/lib/companion-card/init
[[ ! $root -ef / ]] || fail "This would ruin the running system. It is a part of build.sh; run that."

add_card_files() {
    local path mode
    while read -r path; do
        if [[ -x $here/card/$path ]]; then mode=755; else mode=644; fi
        install -D --mode="$mode" "$here/card/$path" "$root/$path"
    done < <(find "$here/card" -type f -printf '%P\n')
    mkdir -p "$root/etc/systemd/system/multi-user.target.wants"
    ln -sf ../companion-card-grow.service "$root/etc/systemd/system/multi-user.target.wants"
    ln -sfn "/usr/share/zoneinfo/$time_zone" "$root/etc/localtime"
    echo "$time_zone" >"$root/etc/timezone"
}

mask_units() {
    local name
    for name in $(entries "$here/masked-units"); do ln -sfn /dev/null "$root/etc/systemd/system/$name"; done
    # One would offer SSH on local sockets, and the other run the script that Raspberry Pi Imager's customisation adds.
    mkdir -p "$root/etc/systemd/system-generators"
    for name in ssh run; do ln -sfn /dev/null "$root/etc/systemd/system-generators/systemd-$name-generator"; done
}

close_logins() {
    sed -i -E 's/^([^:]*):[^:]*/\1:*/' "$root/etc/shadow"
    rm -rf "$root"/etc/{shadow,gshadow,passwd,group}- "$root"/{root,home/*}/.ssh
    rm -f "$root"/etc/systemd/system/*getty@*.service.d/autologin.conf
}

forget_identity() {
    rm -f "$root"/etc/ssh/ssh_host_* "$root"/etc/ssl/private/* "$root"/etc/{fake-hwclock.data,netplan/*}
    rm -f "$root"/var/{swap,lib/dbus/machine-id,lib/systemd/{random-seed,credential.secret}}
    # NetworkManager's state also holds the switch by which Raspberry Pi OS keeps Wi-Fi off until it has a country.
    rm -rf "$root"/var/{lib/{NetworkManager,bluetooth,systemd/rfkill},log/journal}/*
    rm -f "$root"/etc/NetworkManager/system-connections/*
    find "$root/var/log" -type f -delete
    # The card's init lays its own over these two.
    : >"$root/etc/machine-id"
    echo companion >"$root/etc/hostname"
    sed -i '/^127\.0\.1\.1\s/d' "$root/etc/hosts"
    # A Pi has no clock. Its time starts from this file's, until it has known a later one.
    install -D --mode=644 /dev/null "$root/usr/lib/clock-epoch"
}

move_kept_folders() {
    local folder
    mkdir -p "$root/data"
    for folder in $(entries "$here/kept-folders"); do
        mkdir -p "$root$folder" "$data${folder%/*}"
        mv "$root$folder" "$data$folder"
        mkdir "$root$folder"
    done
}

write_fstab() {
    local folder
    echo "PARTUUID=$disk_id-01 /boot/firmware vfat ro,nofail 0 0"
    echo "PARTUUID=$disk_id-02 / ext4 ro 0 0"
    echo "# $INIT has checked and mounted /data before this file is read."
    for folder in $(entries "$here/kept-folders"); do echo "/data$folder $folder none bind 0 0"; done
    echo "tmpfs /tmp tmpfs nosuid,nodev,size=25% 0 0"
}

# `resize` and `init=…/firstboot` are how Raspberry Pi OS grows its root and rewrites the disk's id at first boot.
write_kernel_options() {
    local option given options=()
    read -ra given < <(head -n 1 "$root/boot/firmware/cmdline.txt" | tr -d '\r' && echo)
    for option in "${given[@]}"; do
        case $option in
        resize | init=* | root=* | rw | ro | fsck.* | systemd.run* | systemd.unit=* | ds=* | cfg80211.ieee80211_regdom=*) ;;
        *) options+=("$option") ;;
        esac
    done
    # The root is never written, so it needs no check; the init checks the data partition.
    options+=("root=PARTUUID=$disk_id-02" ro fsck.mode=skip "init=$INIT" rfkill.default_state=1)
    if [[ $country ]]; then options+=("cfg80211.ieee80211_regdom=$country"); fi
    echo "${options[*]}" >"$root/boot/firmware/cmdline.txt"
}

add_card_files
mask_units
close_logins
forget_identity
move_kept_folders
write_fstab >"$root/etc/fstab"
write_kernel_options
