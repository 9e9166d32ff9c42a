#!/bin/sh
# `fmt`, `fix`, `explain` and `doc`. Each topic file ends by running its tests.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

samples=$root/tests/tools/tooling

for topic in fmt fix explain doc; do
    # shellcheck source=/dev/null
    . "$samples/$topic.sh"
done
exit "$suite_status"
