# Prints `link TARGET` for each relative link of a page, and `anchor NAME` for each heading, as GitHub names it.
/^ *```/ { inside = !inside; next }
inside { next }
/^#+ / {
    name = tolower($0)
    sub(/^#+ /, "", name)
    gsub(/[^a-z0-9 _-]/, "", name)
    gsub(/ /, "-", name)
    print "anchor", name
}
{
    text = $0
    gsub(/`[^`]*`/, "", text)
    while (match(text, /\]\([^)]*\)/)) {
        target = substr(text, RSTART + 2, RLENGTH - 3)
        text = substr(text, RSTART + RLENGTH)
        if (target !~ /^[a-z]+:/) print "link", target
    }
}
