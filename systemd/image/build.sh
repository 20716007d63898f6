#!/bin/bash
# Turns 64-bit Raspberry Pi OS Lite into a card image. This script checks and packs; assemble.sh does the rest.
# See docs/image.md.
set -euo pipefail
umask 022
PATH=$PATH:/usr/sbin:/sbin

here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=systemd/image/common.sh
source "$here/common.sh"

base=
output=
country=
time_zone=UTC
panel=i2c
work=

readonly GET_BASE="Download Raspberry Pi OS Lite (64-bit) from https://www.raspberrypi.com/software/operating-systems/"
declare -rA PACKAGE_OF=(
    [sfdisk]=fdisk [mkfs.ext4]=e2fsprogs [debugfs]=e2fsprogs [mcopy]=mtools [xz]=xz-utils [unshare]=util-linux
    [setpriv]=util-linux
)

usage() {
    cat <<USAGE
usage: sudo $0 [--country CC] [--time-zone ZONE] [--panel i2c|spi] [--output FILE.img.xz] BASE.img[.xz]

Makes a card image, and its checksum, from 64-bit Raspberry Pi OS Lite and this checkout.

  --country    where the Wi-Fi is used, such as DE; without it, only channels that are legal everywhere
  --time-zone  such as Europe/Berlin; UTC without it
  --panel      the bus that the panel is on; i2c without it
  --output     dist/board-companion-VERSION.img.xz without it
USAGE
}

read_arguments() {
    while (($#)); do
        case $1 in
        --country | --time-zone | --panel | --output)
            [[ ${2-} ]] || fail "$1 needs a value. See: $0 --help"
            case $1 in
            --country) country=${2^^} ;;
            --time-zone) time_zone=$2 ;;
            --panel) panel=$2 ;;
            --output) output=$2 ;;
            esac
            shift
            ;;
        -h | --help) usage && exit ;;
        -*) fail "$1 is not an option. See: $0 --help" ;;
        *)
            [[ -z $base ]] || fail "$1 is a second base image. Name only one."
            base=$1
            ;;
        esac
        shift
    done
    local version
    version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$here/../../pyproject.toml")
    output=$(realpath --canonicalize-missing -- "${output:-$here/../../dist/board-companion-$version.img.xz}")
}

check_arguments() {
    [[ $base ]] || fail "No base image is named. $GET_BASE and run: make image BASE=that-file.img.xz"
    [[ -f $base ]] || fail "$base is not a file. $GET_BASE"
    [[ $output == *.img.xz ]] || fail "$output is no name for a card image. Let it end in .img.xz."
    [[ ! $output -ef $base ]] || fail "$output is the base itself. Choose another name for the card image."
    [[ $panel == i2c || $panel == spi ]] || fail "$panel is not a panel's bus. Use i2c or spi."
}

check_machine() {
    local tool
    for tool in "${!PACKAGE_OF[@]}"; do
        command -v "$tool" >/dev/null || fail "$tool is missing. Run: sudo apt install ${PACKAGE_OF[$tool]}"
    done
    [[ $(id -u) == 0 ]] || fail "Building an image needs root, to mount the base and work inside it. Run it with sudo."
}

is_compressed() {
    [[ $(od -An -N6 -tx1 "$base") == ' fd 37 7a 58 5a 00' ]]
}

unpacked_bytes() {
    if is_compressed; then
        xz --robot --list -- "$base" 2>/dev/null | awk '$1 == "totals" { print $5 }' ||
            fail "$base is cut short or damaged. Download it again."
    else
        stat --dereference --format=%s -- "$base"
    fi
}

# The base, its files and the new image lie side by side, and the program and its packages come on top.
check_space() {
    local bytes needed free
    bytes=$(unpacked_bytes)
    needed=$((3 * bytes / MIB + 2048))
    free=$(df --block-size=1M --output=avail -- "${output%/*}" | tail -n 1)
    ((free >= needed)) ||
        fail "${output%/*} has $((free)) MB free, and the build needs $needed MB. Free some, or choose another output."
}

unpack_base() {
    if is_compressed; then
        xz --decompress --stdout -- "$base" >"$work/base.img" || fail "$base is damaged. Download it again."
    else
        ln -s "$(realpath -- "$base")" "$work/base.img"
    fi
}

# Looks into the base's root partition without mounting it.
base_file() {
    debugfs -R "cat $1" "$work/base.img?offset=$(partition_offset "$work/base.img" 2)" 2>/dev/null
}

base_has() {
    [[ $(base_file "$1" | wc -c) != 0 ]]
}

check_partitions() {
    local types start sectors
    types=$(partitions "$work/base.img" | awk '{ printf "%s ", $3 }') || true
    [[ $types != 'c 83 83 ' ]] || fail "$base has three partitions, as a finished card image does. $GET_BASE"
    [[ $types == 'c 83 ' ]] || fail "$base is not a disk image with a boot and a root partition. $GET_BASE"
    read -r start sectors _ < <(partitions "$work/base.img" | tail -n 1)
    (((start + sectors) * SECTOR <= $(stat --dereference --format=%s "$work/base.img"))) ||
        fail "$base is cut short. Download it again."
}

check_system() {
    local program zone
    mcopy -i "$work/base.img@@$(partition_offset "$work/base.img" 1)" ::config.txt ::cmdline.txt "$work" 2>/dev/null ||
        fail "$base has no config.txt and cmdline.txt, so it is not for a Raspberry Pi. $GET_BASE"
    [[ $(base_file /etc/fstab) == *' /boot/firmware '* ]] ||
        fail "$base is damaged, or not Raspberry Pi OS 12 or later. $GET_BASE"
    # The ELF header's machine field. The kernel proves nothing: the 32-bit system has a 64-bit one too.
    case $(base_file /usr/bin/dpkg | od -An -j18 -N1 -tx1 2>/dev/null) in
    ' b7') ;;
    ' 28') fail "$base is the 32-bit system. $GET_BASE" ;;
    *) fail "$base is not a Debian system for 64-bit ARM. $GET_BASE" ;;
    esac
    for program in sbin/{sfdisk,e2fsck,resize2fs,NetworkManager} lib/systemd/systemd-timesyncd; do
        base_has "/usr/$program" || fail "$base lacks /usr/$program, which a card needs. $GET_BASE"
    done
    [[ -z $country ]] || base_file /usr/share/zoneinfo/iso3166.tab | cut -f 1 | grep -Fx -- "$country" >/dev/null ||
        fail "$country is not a country's code. Use its two letters, such as DE or US."
    zone=$(base_file /usr/share/zoneinfo/tzdata.zi | awk -v zone="$time_zone" '$1 == "Z" && $2 == zone || $1 == "L" && $3 == zone')
    [[ $zone ]] || fail "$time_zone is not a time zone. Use one such as Europe/Berlin, from: timedatectl list-timezones"
}

# In namespaces of its own, its mounts, its loop device and its processes all end with it, however it ends.
assemble() {
    setpriv --pdeathsig KILL unshare --mount --pid --fork --kill-child \
        "$here/assemble.sh" "$work" "$country" "$time_zone" "$panel" &
    # Only a shell that waits like this takes signals at once.
    wait $! || fail "No image was made. Mend the above, and try again."
}

pack() {
    local name=${output##*/}
    step "Compressing"
    xz --threads=0 --stdout "$work/card.img" >"$work/$name"
    (cd "$work" && sha256sum -- "$name" >"$name.sha256")
    chown "$owner" "$work/$name"{,.sha256}
    mv "$work/$name"{,.sha256} "${output%/*}"
    echo "Made $output and its .sha256. Write it to a card with Raspberry Pi Imager, without customisation."
    [[ $country ]] || echo "It has no Wi-Fi country, so it may not find a network on channel 12 or 13, or on 5 GHz."
}

clean_up() {
    local job
    for job in $(jobs -p); do kill -KILL "$job" 2>/dev/null || true; done
    wait 2>/dev/null
    if [[ $work ]]; then rm -rf --one-file-system "$work"; fi
}

read_arguments "$@"
check_arguments
check_machine
owner=${SUDO_UID:-$UID}:${SUDO_GID:-$(id -g)}
[[ -d ${output%/*} ]] || install --directory --owner="${owner%:*}" --group="${owner#*:}" "${output%/*}"
check_space
trap clean_up EXIT
trap 'exit 130' HUP INT TERM
work=$(mktemp --directory "${output%/*}/unfinished-image-XXXXXX")
step "Checking the base"
unpack_base
check_partitions
check_system
assemble
pack
