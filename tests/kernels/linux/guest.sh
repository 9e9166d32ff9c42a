# shellcheck shell=sh
# Runs inside QEMU, under `set -e`, with the modules and the sample files.
set -x

refused() {
    if "$@" 2>errors; then exit 1; fi
}

# A device takes one write as one message.
send() {
    dd if="$1" of="$2" bs=32768 count=1 status=none
}

decode() {
    send block /dev/oracle
    cat /dev/oracle >decoded
}

free_kilobytes() {
    awk '/^MemFree/ { print $2 }' /proc/meminfo
}

insmod squeeze.ko
insmod oracle.ko
[ -z "$(cat /dev/squeeze)" ]

printf x >byte
head -c 16384 /dev/zero >zeros
head -c 16384 /busybox >code
gzip <busybox | head -c 16384 >noise
for sample in byte zeros code noise text; do
    send $sample /dev/squeeze
    cat /dev/squeeze >block
    decode
    cmp $sample decoded
done
[ "$(wc -c <block)" -lt "$(($(wc -c <text) * 2 / 3))" ]
dd if=/dev/squeeze bs=7 status=none | cmp block

# The oracle can say no, and a refused write changes nothing.
head -c 100 block >cut
refused send cut /dev/oracle
cat zeros byte >large
refused send large /dev/squeeze
grep 'File too large' errors
cmp block /dev/squeeze

# Two writers and a reader on two processors: every block that is read is whole.
set +x
for sample in text code; do
    for _ in $(seq 150); do cat $sample; done >$sample.many
    (until [ -e enough ]; do dd if=$sample.many of=/dev/squeeze bs="$(wc -c <$sample)" status=none; done) &
done
for _ in $(seq 25); do
    send /dev/squeeze block
    decode
    cmp -s text decoded || cmp code decoded
done
touch enough
wait
set -x

# A workspace lost at each write would make 62 MiB.
before=$(free_kilobytes)
dd if=/dev/zero of=/dev/squeeze bs=16 count=2000 status=none
[ "$((before - $(free_kilobytes)))" -lt 16384 ]

refused rmmod squeeze 3</dev/squeeze
rmmod squeeze oracle
[ ! -e /dev/squeeze ]
insmod squeeze.ko
rmmod squeeze

insmod portable.ko
insmod primitives.ko
insmod locks.ko
rmmod portable primitives locks
[ -z "$(cat /proc/modules)" ]
dmesg -r | sed 's/\[ *[0-9.]*\]//'
