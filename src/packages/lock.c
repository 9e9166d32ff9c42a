#include "packages/lock.h"

#include "host/folders.h"
#include "packages/forms.h"
#include "packages/git.h"
#include "packages/version.h"
#include "support/text.h"

// The original's, so that a project that is built with both compilers has one lock.
static const char FIRST_LINE[] = "# Written by ceesafec fetch (spec/tooling.md \xC2\xA7"
                                 "4.3). Commit it with ceesafe.toml.\n";

static const char *const PREFIXES[] = {[FROM_PATH] = "path+", [FROM_GIT] = "git+", [FROM_REGISTRY] = "registry+"};

void lock_init(Lock *lock, Arena *arena) {
    *lock = (Lock){0};
    interner_init(&lock->names, arena);
}

bool lock_add(Lock *lock, Pin pin) {
    if (intern_text(&lock->names, pin.name).index <= lock->pins.count)
        return false;
    VEC_PUSH(lock->names.arena, &lock->pins, pin);
    return true;
}

const Pin *lock_find(const Lock *lock, const char *name) {
    const Symbol symbol = interner_find(&lock->names, name, strlen(name));
    return PRESENT(symbol) ? &lock->pins.items[symbol.index - 1] : NULL;
}

void pin_read_contents(Pin *pin, Fields *fields) {
    pin->commit = fields_required_text(fields, "commit", form_commit).text;
    pin->dir = manifest_read_dir(fields);
    pin->hash = fields_required_text(fields, "hash", form_hash).text;
}

void pin_write_contents(Buffer *out, const Pin *pin) {
    toml_write_field(out, "commit", pin->commit);
    toml_write_field(out, "dir", pin->dir);
    toml_write_field(out, "hash", pin->hash);
}

static bool read_source(Pin *pin, Fields *fields) {
    Setting source = fields_required_text(fields, "source", NULL);
    if (!source.text)
        return false;
    for (pin->kind = FROM_PATH; pin->kind < COUNT_OF(PREFIXES); pin->kind++) {
        if (!text_starts(source.text, PREFIXES[pin->kind]))
            continue;
        source.text += strlen(PREFIXES[pin->kind]);
        pin->location = fields_check_text(fields, source, pin->kind == FROM_PATH ? form_path : form_repository).text;
        return true;
    }
    diag_report(fields->diagnostics, fields->code, source.span, "a source starts with 'path+', 'git+' or 'registry+'");
    return false;
}

static void read_pin(Lock *lock, Fields *fields) {
    Pin pin = {.name = fields_required_text(fields, "name", form_package_name).text, .span = fields->table->span};
    if (!read_source(&pin, fields))
        return;
    if (pin.kind == FROM_REGISTRY) {
        pin.version = fields_required_text(fields, "version", form_version).text;
        pin.repository = fields_required_text(fields, "repository", form_public_repository).text;
    }
    if (pin.kind != FROM_PATH)
        pin_read_contents(&pin, fields);
    fields_finish(fields);
    if (pin.name && !lock_add(lock, pin))
        diag_report(fields->diagnostics, fields->code, pin.span, "'%s' is locked twice", pin.name);
}

bool lock_read(Lock *lock, const SourceFile *file, Diagnostics *diagnostics) {
    const uint32_t errors = diagnostics->error_count;
    Fields document = {diagnostics, DIAG_BAD_TOML, .table = toml_parse(file, diagnostics)};
    if (document.table) {
        const TomlTables packages = fields_repeated(&document, "package");
        for (uint32_t i = 0; i < packages.count; i++)
            read_pin(lock, &(Fields){diagnostics, DIAG_BAD_TOML, .table = packages.items[i]});
        fields_finish(&document);
    }
    if (diagnostics->error_count == errors)
        return true;
    diag_help(VEC_LAST(&diagnostics->list), "'ceesafec fetch --update' writes the lock anew");
    return false;
}

const char *lock_text(const Lock *lock, Arena *arena) {
    Words names = {0};
    FOR_EACH (const Pin, pin, lock->pins)
        VEC_PUSH(arena, &names, pin->name);
    host_sort_paths(&names);
    Buffer out = {.arena = arena};
    buffer_text(&out, FIRST_LINE);
    FOR_EACH (const Word, name, names) {
        const Pin *pin = lock_find(lock, *name);
        buffer_text(&out, "\n[[package]]\n");
        toml_write_field(&out, "name", pin->name);
        toml_write_field(&out, "source", arena_format(arena, "%s%s", PREFIXES[pin->kind], pin->location));
        toml_write_field(&out, "version", pin->version);
        toml_write_field(&out, "repository", pin->repository);
        pin_write_contents(&out, pin);
    }
    return buffer_string(&out);
}

const char *pin_describe(Arena *arena, const Pin *pin) {
    const char *location = git_without_credentials(arena, pin->location);
    switch (pin->kind) {
    case FROM_PATH:
        return arena_format(arena, "the folder '%s'", location);
    case FROM_GIT:
        return arena_format(arena, "%s%s%scommit %.12s of %s", pin->dir ? "'" : "", pin->dir ? pin->dir : "",
                            pin->dir ? "' in " : "", pin->commit, location);
    case FROM_REGISTRY:
        return arena_format(arena, "version %s of the index %s", pin->version, location);
    }
    UNREACHABLE();
}
