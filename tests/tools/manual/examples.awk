# Writes each `ceesafe` block of a page to LINE.cee, the options on its fence to LINE.options, and an `output` block
# that comes before the next example to LINE.output. LINE is that of the example's fence.
/^```/ && inside { inside = 0; close(file); file = ""; next }
/^```/ {
    inside = 1
    if ($1 == "```ceesafe") {
        example = NR
        file = example ".cee"
        $1 = ""
        print >(example ".options")
        close(example ".options")
    } else if ($1 == "```output") {
        file = example ".output"
    }
    next
}
file != "" { print >file }
