// Reads and writes dependency files. make has no general way to quote a path: each special character has its own
// escape, and a few cannot be escaped at all.
#include "driver/toolchain/depfile.h"

#include "driver/report.h"
#include "support/interner.h"
#include "support/text.h"

// gcc and clang write a blank or '#' after a backslash, and '$' twice. Some versions of gcc escape ':' too.
static const char *read_path(Buffer *path, const char *at) {
    for (; *at && *at != ' ' && *at != '\n'; at++) {
        if (at[0] == '\\' && at[1] == '\n')
            return at + 2;
        if ((at[0] == '\\' && at[1] && strchr(" \t#:", at[1])) || (at[0] == '$' && at[1] == '$'))
            at++;
        buffer_char(path, *at);
    }
    return *at == ' ' ? at + 1 : at;
}

void depfile_read(Arena *arena, const char *text, Words *prerequisites) {
    const char *colon = strchr(text, ':');
    for (const char *at = colon ? colon + 1 : ""; *at && *at != '\n';) {
        Buffer path = {.arena = arena};
        at = read_path(&path, at);
        if (path.length != 0)
            VEC_PUSH(arena, prerequisites, buffer_string(&path));
    }
}

// `~user` would be a home folder, and `archive(member)` a member.
static bool can_spell(const char *path) {
    const char *start = path;
    while (text_starts(start, "./"))
        start += 1 + strspn(start + 1, "/");
    return *start != '~' && !text_ends(path, ")") && !strpbrk(path, ";\\\t\n\v\f\r");
}

typedef enum { AS_TARGET, AS_PREREQUISITE } Position;

static void write_path(Buffer *out, const char *path, Position position) {
    const char *escaped = position == AS_TARGET ? " #:*?[%" : " #:*?[|";
    for (; *path; path++) {
        if (strchr(escaped, *path))
            buffer_char(out, '\\');
        if (*path == '=')
            buffer_text(out, "$(strip =)");
        else
            buffer_repeat(out, *path, *path == '$' ? 2 : 1);
    }
}

static Words distinct(Arena *arena, const Words *paths) {
    Interner seen;
    interner_init(&seen, arena);
    Words kept = {0};
    FOR_EACH (const Word, path, *paths) {
        const uint32_t known = seen.texts.count;
        if (intern_text(&seen, *path).index >= known)
            VEC_PUSH(arena, &kept, *path);
    }
    return kept;
}

static bool check_path(Arena *arena, const char *path) {
    return can_spell(path) || driver_fail(arena, "'--depfile' cannot name '%s': make has no way to write it", path);
}

// The blank before a colon keeps a path that ends with '&' from making it `&:`.
bool depfile_write(Buffer *out, const char *target, const Words *prerequisites) {
    const Words paths = distinct(out->arena, prerequisites);
    if (!check_path(out->arena, target))
        return false;
    write_path(out, target, AS_TARGET);
    buffer_text(out, text_ends(target, "&") ? " :" : ":");
    FOR_EACH (const Word, path, paths) {
        if (!check_path(out->arena, *path))
            return false;
        buffer_text(out, path == paths.items ? " " : " \\\n  ");
        write_path(out, *path, AS_PREREQUISITE);
    }
    buffer_char(out, '\n');
    FOR_EACH (const Word, path, paths) {
        write_path(out, *path, AS_TARGET);
        buffer_text(out, text_ends(*path, "&") ? " :\n" : ":\n");
    }
    return true;
}

// One prerequisite a line, and then as many empty rules, where a C compiler's `-MP` writes one fewer. No recipe.
bool depfile_is_written_form(const char *text) {
    const char *line = text_next_line(text);
    if (!text_ends(text, ":\n") || strchr(text, '\t') || !memchr(text, ':', (size_t)(line - text)))
        return false;
    uint32_t prerequisites = 1;
    for (; text_starts(line, "  ") && line[-2] == '\\'; line = text_next_line(line))
        prerequisites++;
    for (; prerequisites != 0 && *line; prerequisites--) {
        line = text_next_line(line);
        if (line[-2] != ':')
            return false;
    }
    return prerequisites == 0 && *line == '\0';
}
