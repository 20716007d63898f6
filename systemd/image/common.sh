# shellcheck shell=bash
# Shared by the scripts that build a card image.

# shellcheck disable=SC2034
readonly SECTOR=512 MIB=1048576

fail() {
    echo "$*" >&2
    exit 1
}

step() {
    echo "== $*"
}

# Prints a list without its comments and empty lines.
entries() {
    awk '{ sub(/#.*/, "") } NF { print $1 }' "$1"
}

# Prints the first sector, the number of sectors and the type of each partition of an image.
partitions() {
    sfdisk --dump "$1" 2>/dev/null | sed -En 's/.* : start= *([0-9]+), size= *([0-9]+), type=([^,]+).*/\1 \2 \3/p'
}

partition_offset() {
    echo $(($(partitions "$1" | awk -v number="$2" 'NR == number { print $1 }') * SECTOR))
}
