#!/bin/bash
# Installs, upgrades or removes Board Companion on Raspberry Pi OS. See docs/install.md.
set -euo pipefail
shopt -s nullglob
umask 022

here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
root=
task=install_table
spi_panel=no
unfinished=
needs_restart=no

readonly PROGRAM=/opt/companion
readonly DATA=/var/lib/companion
readonly SETTINGS=/etc/companion/companion.toml
readonly BOOT_CONFIG=/boot/firmware/config.txt
readonly COMMAND_LINE=/boot/firmware/cmdline.txt
# At the SPI driver's usual limit of 30, each reading of a sensor sleeps until an interrupt.
readonly SPI_POLLING=spi_bcm2835.polling_limit_us=50
readonly BEGIN='# Board Companion: its installer rewrites the lines from here'
readonly END='# Board Companion: to here'
readonly SPI_PANEL_OVERLAY=dtoverlay=spi1-1cs
readonly DEVICE_GROUPS=(audio dialout gpio i2c spi video)
readonly MODULES=/etc/modules-load.d/companion.conf
# What the parts' trees put on the system, so that a later installer can remove files that it no longer ships.
readonly PART_FILES=/usr/local/share/companion/installed-files
declare -rA FILES=(
    [companion.service]=/etc/systemd/system/companion.service
    [70-companion-die.rules]=/etc/udev/rules.d/70-companion-die.rules
    [50-companion-power-off.rules]=/etc/polkit-1/rules.d/50-companion-power-off.rules
    [companion]=/usr/local/bin/companion
)

usage() {
    cat <<USAGE
usage: sudo $0 [--spi-panel] [--uninstall] [--root DIR]

Installs Board Companion from this checkout, or upgrades it.

  --spi-panel  also switch on SPI1, for a panel that is not on I2C; upgrades remember it
  --uninstall  remove the program, and keep the games and the settings
  --root DIR   work on the system mounted at DIR, through chroot, instead of this one
USAGE
}

fail() {
    echo "$*" >&2
    exit 1
}

# Every command that changes the system, rather than one of our files, goes through here.
inside() {
    if [[ $root ]]; then chroot "$root" "$@"; else "$@"; fi
}

is_running() {
    [[ -d $root/run/systemd/system ]]
}

read_arguments() {
    while (($#)); do
        case $1 in
        --spi-panel) spi_panel=yes ;;
        --uninstall) task=uninstall_table ;;
        --root)
            [[ -d ${2-} ]] || fail "--root needs a folder. Give the one where the system is mounted."
            root=$(realpath -- "$2")
            shift
            ;;
        -h | --help) usage && exit ;;
        *) fail "$1 is not an option. See: $0 --help" ;;
        esac
        shift
    done
}

check_system() {
    [[ -f $root$BOOT_CONFIG ]] ||
        fail "$root$BOOT_CONFIG is missing, so this is not Raspberry Pi OS 12 or later. Elsewhere, try: make demo"
    [[ $(inside id -u) == 0 ]] || fail "The installer needs root. Run it with sudo."
    [[ $(inside dpkg --print-architecture) != armhf ]] ||
        fail "This Raspberry Pi OS is 32-bit. Write the 64-bit one to the card."
    [[ ! -e $root/usr/local/lib/companion-card ]] ||
        fail "This card was flashed with the program on it, and is read-only. Update it from the staff page."
    if grep -qs 'overlayroot=tmpfs' "$root/proc/cmdline"; then
        fail "The root is read-only, so a restart would undo this. Switch the overlay off first: see docs/install.md."
    fi
}

# A part is a folder beside this script. Its file `packages` names apt packages, and its tree `root` is copied onto /.
part_packages() {
    local list
    for list in "$here"/*/packages; do awk '{ sub(/#.*/, "") } NF { print $1 }' "$list"; done
}

files_in() {
    find "$1" -name __pycache__ -prune -o ! -type d -printf '/%P\n'
}

shipped_part_files() {
    local tree
    for tree in "$here"/*/root; do files_in "$tree"; done | sort
}

installed_part_files() {
    if [[ -f $root$PART_FILES ]]; then cat "$root$PART_FILES"; fi
}

# Reads paths, and prints the names of the installed units among them. A template cannot be started by its own name.
units_among() {
    local path
    while read -r path; do
        if [[ $path =~ /systemd/system/[^/@]+$ && -f $root$path ]] && grep -q "$1" "$root$path"; then
            echo "${path##*/}"
        fi
    done
}

install_packages() {
    local had_broker=no packages=(python3-venv python3-lgpio polkitd sudo espeak-ng alsa-utils)
    mapfile -t -O "${#packages[@]}" packages < <(part_packages)
    if [[ $spi_panel == yes ]]; then packages+=(python3-spidev python3-rpi-lgpio); fi
    if [[ -e $root/usr/sbin/mosquitto ]]; then had_broker=yes; fi
    inside apt-get update
    inside env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${packages[@]}"
    # Debian starts a broker with the package, but the counter runs its own. One that the owner had before stays.
    if [[ $had_broker == no && -e $root/usr/sbin/mosquitto ]]; then
        inside systemctl --quiet disable mosquitto
        if is_running; then inside systemctl stop mosquitto; fi
    fi
}

add_user() {
    local group
    for group in companion "${DEVICE_GROUPS[@]}"; do inside groupadd --system --force "$group"; done
    inside id companion &>/dev/null ||
        inside useradd --system --gid companion --home-dir "$DATA" --shell /usr/sbin/nologin companion
    inside usermod --append --groups "$(IFS=, && echo "${DEVICE_GROUPS[*]}")" companion
    # Whoever installs it may read the settings and the recordings without sudo.
    if [[ ${SUDO_USER-} ]] && inside id "$SUDO_USER" &>/dev/null; then
        inside usermod --append --groups companion "$SUDO_USER"
    fi
    inside install --directory --owner=companion --group=companion --mode=750 "$DATA"
}

add_settings() {
    if [[ ! -e $root$SETTINGS ]]; then
        install -D --mode=640 "$here/companion.toml" "$root$SETTINGS"
        inside chgrp companion "$SETTINGS"
    fi
}

# Each version gets a venv of its own, so the table runs on until the new one is known to start.
build_release() {
    mkdir -p "$root$PROGRAM"
    unfinished=$(mktemp --directory "$root$PROGRAM/release-XXXXXX")
    chmod 755 "$unfinished"
    release=${unfinished#"$root"}
    mkdir "$unfinished/source"
    cp -r "$here"/../{pyproject.toml,constraints.txt,README.md,LICENSE,companion,firmware} "$unfinished/source"
    # lgpio comes from apt, since PyPI lacks a wheel of it for newer Pythons.
    inside python3 -m venv --system-site-packages "$release"
    inside "$release/bin/python" -m pip install --no-cache-dir "${release}/source[bluetooth]" \
        --constraint "$release/source/constraints.txt"
    rm -r "$unfinished/source"
    inside "$release/bin/companion" --version
}

switch_to_release() {
    local old
    # Staff switch the table off at the wall, so the files must be on the card before the link names them.
    sync --file-system "$unfinished"
    if is_running && [[ -e $root${FILES[companion.service]} ]]; then inside systemctl stop companion; fi
    ln -sfn "${release##*/}" "$root$PROGRAM/venv"
    unfinished=
    for old in "$root$PROGRAM"/release-*; do
        if [[ $old != "$root$release" ]]; then rm -r "$old"; fi
    done
}

install_files() {
    local name
    for name in "${!FILES[@]}"; do install -D --mode=644 "$here/$name" "$root${FILES[$name]}"; done
    chmod 755 "$root${FILES[companion]}"
    install -D --mode=644 <(echo i2c-dev) "$root$MODULES"
}

remove_part_files() {
    local path unit
    for unit in $(printf '%s\n' "$@" | units_among '^\[Unit\]'); do
        if is_running; then inside systemctl stop "$unit"; fi
        inside systemctl --quiet disable "$unit"
    done
    for path in "$@"; do
        rm -f "$root$path"
        if [[ $path == */systemd/system/*.d/* ]]; then rmdir "$root${path%/*}" 2>/dev/null || true; fi
    done
}

install_parts() {
    local tree path mode unit dropped
    mapfile -t dropped < <(comm -23 <(installed_part_files | sort) <(shipped_part_files))
    remove_part_files "${dropped[@]}"
    install -D --mode=644 <(shipped_part_files) "$root$PART_FILES"
    for tree in "$here"/*/root; do
        while read -r path; do
            if [[ -x $tree$path ]]; then mode=755; else mode=644; fi
            install -D --mode="$mode" "$tree$path" "$root$path"
        done < <(files_in "$tree")
    done
    inside systemd-sysusers
    for unit in $(enabled_part_units); do inside systemctl enable "$unit"; done
}

enabled_part_units() {
    installed_part_files | units_among '^\[Install\]'
}

restart_parts() {
    local path unit
    for path in $(installed_part_files | grep '/tmpfiles\.d/'); do inside systemd-tmpfiles --create "$path"; done
    for unit in $(enabled_part_units); do inside systemctl restart --no-block "$unit"; done
}

# Prints the boot configuration without our lines, or with "ours" only those.
boot_lines() {
    awk -v begin="$BEGIN" -v end="$END" -v wanted="${1-theirs}" '
        { line = $0; sub(/\r$/, "", line) }
        line == begin { open = 1; held = "" }
        open { held = held $0 "\n" }
        !open && wanted == "theirs" { print }
        open && line == end { open = 0; if (wanted == "ours") printf "%s", held }
        END { if (open) exit 1 }
    ' "$root$BOOT_CONFIG" || fail "$root$BOOT_CONFIG has lost the line \"$END\". Put it back after our lines."
}

bus_lines() {
    printf '%s\n' "$BEGIN" '[all]' dtparam=spi=on dtparam=i2c_arm=on dtparam=i2c_arm_baudrate=400000
    if [[ $spi_panel == yes ]]; then echo "$SPI_PANEL_OVERLAY"; fi
    echo "$END"
}

write_boot_file() {
    local path=$root$1
    shift
    printf '%s\n' "$@" >"$path.new"
    sync "$path.new"
    mv "$path.new" "$path"
    needs_restart=yes
}

# The firmware reads only the first line.
kernel_options() {
    if [[ -f $root$COMMAND_LINE ]]; then head -n 1 "$root$COMMAND_LINE" | tr -d '\r'; fi
}

write_kernel_options() {
    local others
    mapfile -t -s 1 others <"$root$COMMAND_LINE"
    write_boot_file "$COMMAND_LINE" "$1" "${others[@]}"
}

# A limit that the owner has set stays.
add_spi_polling() {
    local options
    options=$(kernel_options)
    if [[ $options && $options != *"${SPI_POLLING%=*}"* ]]; then write_kernel_options "$options $SPI_POLLING"; fi
}

remove_spi_polling() {
    local options
    options="$(kernel_options) "
    if [[ $options == *" $SPI_POLLING "* ]]; then
        options=${options/" $SPI_POLLING "/ }
        write_kernel_options "${options% }"
    fi
}

reload_system() {
    inside systemctl daemon-reload
    inside udevadm control --reload
    inside udevadm trigger --subsystem-match=tty
}

install_table() {
    if [[ $our_boot_lines == *"$SPI_PANEL_OVERLAY"* ]]; then spi_panel=yes; fi
    install_packages
    add_user
    add_settings
    build_release
    switch_to_release
    install_files
    inside systemctl enable companion
    install_parts
    if is_running; then
        reload_system
        restart_parts
    fi
    add_spi_polling
    if [[ ${our_boot_lines//$'\r'/} != "$(bus_lines)" ]]; then
        write_boot_file "$BOOT_CONFIG" "$(boot_lines)" "$(bus_lines)"
        echo "Installed. Restart the Pi to switch its buses on: sudo reboot"
    else
        if is_running; then inside systemctl start --no-block companion; fi
        echo "Upgraded. The games and the settings are as they were."
        if [[ $needs_restart == yes ]]; then echo "Scans will be quicker after the next restart."; fi
    fi
}

uninstall_table() {
    local path part_files
    mapfile -t part_files < <(installed_part_files)
    remove_part_files "${part_files[@]}" "$PART_FILES"
    if [[ -e $root${FILES[companion.service]} ]]; then
        if is_running; then inside systemctl stop companion; fi
        inside systemctl disable companion
    fi
    for path in "${FILES[@]}" "$MODULES"; do rm -f "$root$path"; done
    rm -rf "${root}${PROGRAM:?}"
    if [[ $our_boot_lines ]]; then write_boot_file "$BOOT_CONFIG" "$(boot_lines)"; fi
    remove_spi_polling
    if is_running; then reload_system; fi
    echo "Removed. The games are still in $DATA, and the settings in $SETTINGS."
}

discard_unfinished() {
    if [[ $unfinished ]]; then
        rm -rf "$unfinished"
        echo "The new version was not installed, and any earlier one is unchanged. Mend the above, and try again." >&2
    fi
}

read_arguments "$@"
check_system
our_boot_lines=$(boot_lines ours)
trap discard_unfinished EXIT
"$task"
