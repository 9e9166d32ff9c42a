# shellcheck shell=sh
# Runs inside QEMU, under `set -e`, with the drivers, the client, and the devices that rig.sh names.
set -x

refused() {
    if "$@" 2>errors; then exit 1; fi
}

address_of() {
    basename "$(readlink "/sys/class/misc/$1/device")"
}

insmod edu.ko timeout_ms=60000
[ "$(cat /sys/module/edu/parameters/timeout_ms)" = 60000 ]
refused sh -c 'echo many >/sys/module/edu/parameters/timeout_ms'
[ "$(grep -c 'MSI.* edu$' /proc/interrupts)" -eq 2 ]
echo first >/dev/edu0
head -c 512 /busybox >long
cat long >/dev/edu1
clients=
for device in edu0 edu0 edu1 edu1; do
    ./client edu /dev/$device &
    clients="$clients $!"
done
for client in $clients; do wait "$client"; done
[ "$(cat /dev/edu0)" = first ]
cmp long /dev/edu1
refused dd if=/busybox of=/dev/edu1 bs=513 count=1
refused rmmod edu 3</dev/edu0

# The other device goes on, and the number is free for the next.
address=$(address_of edu0)
./client remove /dev/edu0 /sys/bus/pci/drivers/edu/unbind "$address"
cmp long /dev/edu1
echo "$address" >/sys/bus/pci/drivers/edu/bind
echo again >/dev/edu0
[ "$(cat /dev/edu0)" = again ]
./client remove /dev/edu1 "/sys/bus/pci/devices/$(address_of edu1)/remove" 1
echo 1 >/sys/bus/pci/rescan
./client edu /dev/edu1
rmmod edu
[ ! -e /dev/edu0 ]
refused grep -w edu /proc/interrupts /proc/iomem

for pin in N Y; do
    insmod entropy.ko uses_pin=$pin
    head -c 2000 /dev/entropy0 >one &
    head -c 2000 /dev/entropy1 >two
    wait $!
    [ "$(cat one two | gzip | wc -c)" -gt 4000 ]
    [ $pin = N ] || grep 'entropy, entropy' /proc/interrupts
    ./client remove /dev/entropy0 /sys/bus/pci/drivers/entropy/unbind "$(address_of entropy0)"
    rmmod entropy
done
refused grep entropy /proc/interrupts /proc/ioports

insmod loopback.ko
./client loopback
./client remove /dev/loopback0 /sys/bus/pci/drivers/loopback/unbind "$(address_of loopback0)"
rmmod loopback
refused grep loopback /proc/interrupts /proc/iomem

# What is left alive is the leaked timer and its work item.
insmod ticks.ko leaks
[ "$(stat -c %a /dev/ticks)" = 644 ]
./client ticks
until [ "$(cat /sys/module/ticks/parameters/live)" = 2 ]; do sleep 0.1; done
rmmod ticks

# A load that fails does not end before a file that was opened meanwhile is closed.
insmod ticks.ko fails leaks 2>errors &
loading=$!
until [ -e /dev/ticks ]; do sleep 0.02; done
exec 3</dev/ticks
refused cat <&3
sleep 0.2
grep '^ticks .* Loading' /proc/modules
exec 3<&-
refused wait $loading
[ -z "$(cat /proc/modules)" ]
