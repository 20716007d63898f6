#!/bin/bash
# Makes WORK/card.img from WORK/base.img. Only build.sh runs it, in namespaces that end its mounts when it ends.
# It works on a copy of the base's files and makes new file systems from them, so no deleted file lingers in the image.
set -euo pipefail

here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=systemd/image/common.sh
source "$here/common.sh"
(($$ == 1)) || fail "This is a part of build.sh. Run that."

readonly work=$1 country=$2 time_zone=$3 panel=$4
readonly base=$work/base.img card=$work/card.img root=$work/root data=$work/data
# A card erases this much at a time, so partitions begin at its multiples.
readonly ALIGNMENT_MIB=4
readonly SPARE_ROOT_MIB=128 SPARE_DATA_MIB=384
readonly HOSTS_CERTIFICATES=${PIP_CERT:-/etc/ssl/certs/ca-certificates.crt}

boot_offset=$(partition_offset "$base" 1)
root_offset=$(partition_offset "$base" 2)
disk_id=$(sfdisk --disk-id "$base")
lent=()

copy_base() {
    mkdir "$work/mounted"
    mount -o "loop,ro,noload,offset=$root_offset" -t ext4 "$base" "$work/mounted" ||
        fail "The base cannot be mounted. Build on a Linux with loop devices; a container needs --privileged."
    cp --archive "$work/mounted" "$root"
    umount "$work/mounted"
    cp "$work"/{config,cmdline}.txt "$root/boot/firmware"
    chroot "$root" /bin/true 2>/dev/null ||
        fail "This computer cannot run ARM programs. Run: sudo apt install qemu-user-static binfmt-support"
}

# lend PATH MOUNT-ARGUMENTS: covers a path of the new system for as long as the installer runs.
lend() {
    mount "${@:2}" "$root$1"
    lent=("$root$1" "${lent[@]}")
}

lend_this_machine() {
    local folder
    lend /proc -t proc proc
    lend /run -t tmpfs -o mode=755 run
    lend /dev -t tmpfs -o mode=755 dev
    cp --archive /dev/{null,zero,full,random,urandom,tty,fd,stdin,stdout,stderr} "$root/dev"
    for folder in /tmp /var/cache/apt /var/lib/apt/lists; do
        install --directory --mode=1777 "$work/scratch$folder"
        lend "$folder" --bind "$work/scratch$folder"
    done
    # On the card NetworkManager writes this file. Until then, it is this machine's.
    ln -sfn ../run/NetworkManager/resolv.conf "$root/etc/resolv.conf"
    install -D --mode=644 /etc/resolv.conf "$root/run/NetworkManager/resolv.conf"
    # The base's kernels and initramfs files stay as they are. Remaking one in a chroot fails on Raspberry Pi OS.
    if [[ -f $root/etc/initramfs-tools/update-initramfs.conf ]]; then
        echo update_initramfs=no >"$work/no-initramfs"
        lend /etc/initramfs-tools/update-initramfs.conf --bind "$work/no-initramfs"
    fi
}

run_installer() {
    local name options=() environment=(PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp LC_ALL=C.UTF-8)
    for name in http_proxy https_proxy no_proxy PIP_INDEX_URL PIP_DEFAULT_TIMEOUT; do
        if [[ ${!name-} ]]; then environment+=("$name=${!name}"); fi
    done
    if [[ -f $HOSTS_CERTIFICATES ]]; then
        cp "$HOSTS_CERTIFICATES" "$root/run/certificates.crt"
        environment+=(PIP_CERT=/run/certificates.crt)
    fi
    if [[ $panel == spi ]]; then options+=(--spi-panel); fi
    # Without this, packages would start their services on this machine.
    install --mode=755 <(printf '#!/bin/sh\nexit 101\n') "$root/usr/sbin/policy-rc.d"
    env --ignore-environment "${environment[@]}" "$here/../install.sh" --root "$root" "${options[@]}" </dev/null
    rm "$root/usr/sbin/policy-rc.d"
    if [[ $panel == spi ]]; then printf '\n[panel]\nbus = "spi"\n' >>"$root/etc/companion/companion.toml"; fi
}

# Prints the size in sectors of a partition for this folder, with so many MiB to spare.
sectors_for() {
    local used
    used=$(du --summarize --block-size=1M "$1" | cut -f 1)
    echo $(((used * 11 / 10 + $2) / ALIGNMENT_MIB * ALIGNMENT_MIB * MIB / SECTOR))
}

# make_file_system FOLDER FIRST-SECTOR SECTORS MKFS-OPTIONS
make_file_system() {
    # The data partition starts small, and must not get the tiny blocks that mkfs would choose for that.
    mkfs.ext4 -q -F -T default -b 4096 -d "$1" -E "offset=$(($2 * SECTOR)),nodiscard" "${@:4}" "$card" "$(($3 / 2))k"
}

write_card() {
    local boot_start boot_sectors root_start root_sectors data_start data_sectors
    mv "$root"/boot/firmware/{config,cmdline}.txt "$work"
    read -r boot_start boot_sectors _ < <(partitions "$base")
    root_start=$((root_offset / SECTOR))
    root_sectors=$(sectors_for "$root" $SPARE_ROOT_MIB)
    data_start=$((root_start + root_sectors))
    data_sectors=$(sectors_for "$data" $SPARE_DATA_MIB)
    truncate --size=$(((data_start + data_sectors) * SECTOR)) "$card"
    sfdisk --quiet --no-reread --no-tell-kernel "$card" <<TABLE
label: dos
label-id: $disk_id
$boot_start,$boot_sectors,c
$root_start,$root_sectors,83
$data_start,$data_sectors,83
TABLE
    dd if="$base" of="$card" bs=4M iflag=skip_bytes,count_bytes oflag=seek_bytes conv=notrunc,sparse status=none \
        skip="$boot_offset" seek="$boot_offset" count=$((boot_sectors * SECTOR))
    mcopy -o -i "$card@@$boot_offset" "$work"/{config,cmdline}.txt ::
    make_file_system "$root" "$root_start" "$root_sectors" -L rootfs -m 0 -N $(($(find "$root" | wc -l) + 10000))
    make_file_system "$data" "$data_start" "$data_sectors" -L companion-data -m 2 -J size=64
}

step "Copying the base"
copy_base
step "Installing"
lend_this_machine
run_installer
umount "${lent[@]}"
step "Making the system read-only, and taking out all that cards must not share"
"$here/seal.sh" "$root" "$data" "${disk_id#0x}" "$country" "$time_zone"
step "Writing the partitions"
write_card
