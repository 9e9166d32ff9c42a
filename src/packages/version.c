#include "packages/version.h"

#include "support/digits.h"
#include "support/text.h"

enum { MOST_DIGITS = 18, PATCH = VERSION_PARTS - 1 }; // Adding 1 to a part cannot overflow.

static const Requirement ANY = {.limit = {{UINT64_MAX}}};

int version_compare(Version one, Version other) {
    for (unsigned i = 0; i < VERSION_PARTS; i++)
        if (one.parts[i] != other.parts[i])
            return one.parts[i] < other.parts[i] ? -1 : 1;
    return 0;
}

// Gives how many parts were written, or 0 for a fault. The others are zero.
static unsigned take_version(const char **at, Version *version) {
    *version = (Version){0};
    for (unsigned part = 0;; part++, ++*at) {
        const size_t digits = strspn(*at, "0123456789");
        if (digits == 0 || digits > MOST_DIGITS || (digits > 1 && **at == '0'))
            return 0;
        while (is_digit(**at))
            version->parts[part] = version->parts[part] * 10 + digit_value(*(*at)++);
        if (part == PATCH || **at != '.')
            return part + 1;
    }
}

// The first version that is greater in that part.
static Version successor(Version version, unsigned part) {
    version.parts[part]++;
    while (++part < VERSION_PARTS)
        version.parts[part] = 0;
    return version;
}

// The first part that is not zero may not change, or else the last one written.
static Version caret_limit(Version version, unsigned written) {
    unsigned part = 0;
    while (part + 1 < written && version.parts[part] == 0)
        part++;
    return successor(version, part);
}

static bool take_comparator(const char **at, Requirement *range) {
    *range = ANY;
    const char *sign = *at;
    if (*sign == '*') {
        ++*at;
        return true;
    }
    const bool includes_bound = text_matches(sign, "<=* >=*");
    *at += includes_bound ? 2 : text_matches(sign, "<* >* =* ^*");
    *at += strspn(*at, " ");
    Version bound;
    const unsigned written = take_version(at, &bound);
    const Version next = successor(bound, PATCH);
    if (*sign == '<')
        range->limit = includes_bound ? next : bound;
    else if (*sign == '>')
        range->least = includes_bound ? bound : next;
    else
        *range = (Requirement){bound, *sign == '=' ? next : caret_limit(bound, written)};
    return written != 0;
}

static bool parse_requirement(const char *text, Requirement *all) {
    for (*all = ANY;; text++) {
        Requirement one;
        text += strspn(text, " ");
        if (!take_comparator(&text, &one))
            return false;
        if (version_compare(one.least, all->least) > 0)
            all->least = one.least;
        if (version_compare(one.limit, all->limit) < 0)
            all->limit = one.limit;
        text += strspn(text, " ");
        if (*text != ',')
            return *text == '\0';
    }
}

const char *form_version(const char *text) {
    Version version;
    return take_version(&text, &version) == VERSION_PARTS && *text == '\0'
               ? NULL
               : "is not a version: that is three numbers without leading zeros, such as 1.4.0";
}

const char *form_requirement(const char *text) {
    Requirement requirement;
    return parse_requirement(text, &requirement) ? NULL
                                                 : "is not a requirement such as '1.4', '=1.4.2', '>=1.2, <3' or '*'";
}

Version version_of(const char *text) {
    Version version;
    INVARIANT(take_version(&text, &version) == VERSION_PARTS);
    return version;
}

Requirement requirement_of(const char *text) {
    Requirement requirement;
    INVARIANT(parse_requirement(text, &requirement));
    return requirement;
}
