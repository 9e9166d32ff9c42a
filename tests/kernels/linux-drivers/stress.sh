# shellcheck shell=sh
# Runs in the debug kernel, before guest.sh: load with removals, each allocation failing in turn, and a search for leaks.
set -x

address_of() {
    basename "$(readlink "/sys/class/misc/$1/device")"
}

mount -t debugfs debug /sys/kernel/debug
cd /sys/kernel/debug || exit
for kind in failslab fail_page_alloc fail_usercopy; do echo 0 >$kind/verbose; done
echo N >failslab/ignore-gfp-wait
echo N >fail_page_alloc/ignore-gfp-wait
echo 0 >fail_page_alloc/min-order
cd / || exit

insmod edu.ko timeout_ms=60000
insmod entropy.ko uses_pin
insmod loopback.ko
insmod ticks.ko
insmod squeeze.ko
edu=$(address_of edu0)
entropy=$(address_of entropy0)

# One in fifty of the clients' allocations and copies fails.
for kind in failslab fail_usercopy; do
    echo Y >/sys/kernel/debug/$kind/task-filter
    echo -1 >/sys/kernel/debug/$kind/times
    echo 2 >/sys/kernel/debug/$kind/probability
done
clients=
for device in edu0 edu0 edu1 entropy0 entropy0 entropy1 loopback0 loopback0 ticks ticks squeeze; do
    ./client churn /dev/$device &
    clients="$clients $!"
done
for _ in 1 2 3 4 5; do
    sleep 0.2
    echo "$edu" >/sys/bus/pci/drivers/edu/unbind
    echo "$entropy" >/sys/bus/pci/drivers/entropy/unbind
    echo "$edu" >/sys/bus/pci/drivers/edu/bind
    echo "$entropy" >/sys/bus/pci/drivers/entropy/bind
done
touch enough
for client in $clients; do wait "$client"; done
for kind in failslab fail_usercopy; do echo 0 >/sys/kernel/debug/$kind/probability; done

./client sweep use /dev/ticks
./client sweep use /dev/squeeze
./client sweep use /dev/entropy0
until [ "$(cat /sys/module/ticks/parameters/live)" = 0 ]; do sleep 0.1; done
echo "$edu" >/sys/bus/pci/drivers/edu/unbind
(cd /sys/bus/pci/drivers/edu && /client sweep bind "$edu")
./client edu /dev/edu0
rmmod edu entropy loopback ticks squeeze
./client sweep load /squeeze.ko squeeze
rmmod squeeze

# The detector reports a block at its second scan, and none that is under five seconds old.
find_leaks() {
    sleep 6
    echo scan >/sys/kernel/debug/kmemleak
    echo scan >/sys/kernel/debug/kmemleak
    cat /sys/kernel/debug/kmemleak >leaks
}
find_leaks
cat leaks
[ ! -s leaks ]

# It does see a leak, and the leaked timer is still revoked.
insmod ticks.ko leaks
rmmod ticks
find_leaks
[ -s leaks ]
