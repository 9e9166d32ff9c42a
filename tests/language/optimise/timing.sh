# shellcheck shell=sh disable=SC2154 # run.sh sets the variables.

each_pass_that_ran_is_timed() {
    echo 'fn main() { Console.writeLine(1); }' >a.cee
    exits 0 "$CEESAFEC_SANITIZED" build a.cee --emit c -o c --time-passes
    is "$stdout" ''
    awk '{ printf "%s ", $1 }' "$stderr" >names
    is names 'read parse declarations types lower ownership effects instances optimise generate output total '
    awk '$1 != "total" { sum += $2 } END { exit !(sum > 0 && (sum - $2) ^ 2 < 0.0001) }' "$stderr"
    exits 0 "$CEESAFEC" check a.cee --time-passes
    has "$stderr" ownership
    lacks "$stderr" generate
}

run_tests each_pass_that_ran_is_timed
