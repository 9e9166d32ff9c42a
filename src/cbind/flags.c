// Clang's flags for each configuration: from the options, from Kbuild, or from a compilation database. A build's own
// command is usually gcc's, so only the flags that decide what a header declares are taken from it.
#include "cbind/job.h"

#include "support/json_reader.h"
#include "support/text.h"

enum { DATABASE_BYTES = 1 << 30 };

// Each is followed by its value, in the same word or the next.
static const char *const PATH_FLAGS[] = {"-I",       "-isystem",  "-iquote",    "-idirafter", "-include",
                                         "-imacros", "-isysroot", "--sysroot=", "--sysroot"};
static const char *const TEXT_FLAGS[] = {"-D", "-U", "--target=", "-target"};
static const char PLAIN_FLAGS[] =
    "-nostdinc -std=* -ansi -O* -pthread -m16 -m32 -m64 -mx32 -mbig-endian -mlittle-endian -ffreestanding "
    "-fsigned-char -funsigned-char -fshort-wchar -fshort-enums -fms-extensions -fpack-struct*";

// Splits at blanks and removes quotes as a shell does, and expands nothing. False if a quote is not closed.
static bool split_words(Arena *arena, const char *text, Words *words) {
    for (text += strspn(text, " \t\r\n"); *text; text += strspn(text, " \t\r\n")) {
        Buffer word = {.arena = arena};
        char quote = '\0';
        for (; *text && (quote || !strchr(" \t\r\n", *text)); text++) {
            if (*text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\$`", text[1]))))
                buffer_char(&word, *++text);
            else if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                buffer_char(&word, *text);
        }
        if (quote)
            return false;
        VEC_PUSH(arena, words, buffer_string(&word));
    }
    return true;
}

static const char *flag_at_start(const char *word, const char *const *flags, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_starts(word, flags[i]))
            return flags[i];
    return NULL;
}

static const char *path_from(Arena *arena, const char *folder, const char *path) {
    return path[0] == '/' ? path : path_join(arena, folder, path);
}

// The `aarch64-linux-gnu` of `aarch64-linux-gnu-gcc-12`, or null.
static const char *target_of_compiler(Arena *arena, const char *word) {
    const char *name = path_name(word), *end = strstr(name, "-gcc");
    return end && word[0] != '-' && strchr(name, '-') != end ? arena_text(arena, name, (size_t)(end - name)) : NULL;
}

// `command` runs in `folder`.
static void take_build_flags(Arena *arena, const Words *command, const char *folder, Words *flags) {
    bool is_before_flags = true;
    for (uint32_t i = 0; i < command->count && strcmp(command->items[i], ";") != 0; i++) {
        const char *word = command->items[i];
        is_before_flags &= word[0] != '-';
        word += text_matches(word, "-Wp,-D* -Wp,-U*") ? strlen("-Wp,") : 0;
        const char *path_flag = flag_at_start(word, PATH_FLAGS, COUNT_OF(PATH_FLAGS));
        const char *flag = path_flag ? path_flag : flag_at_start(word, TEXT_FLAGS, COUNT_OF(TEXT_FLAGS));
        if (is_before_flags && target_of_compiler(arena, word)) {
            VEC_PUSH(arena, flags, arena_format(arena, "--target=%s", target_of_compiler(arena, word)));
        } else if (text_matches(word, PLAIN_FLAGS)) {
            VEC_PUSH(arena, flags, word);
        } else if (flag && (word[strlen(flag)] || i + 1 < command->count)) {
            const char *value = word[strlen(flag)] ? word + strlen(flag) : command->items[++i];
            value = path_flag ? path_from(arena, folder, value) : value;
            if (!text_ends(flag, "="))
                VEC_PUSH(arena, flags, flag);
            VEC_PUSH(arena, flags, text_ends(flag, "=") ? arena_format(arena, "%s%s", flag, value) : value);
        }
    }
}

// Kbuild. Only it knows its flags, so it is asked to compile an empty module, and records the command that it used.

static bool take_kbuild_flags(Job *job, const char *tree, Words *flags) {
    Arena *arena = job->arena;
    Buffer kbuild = {.arena = arena}, source = {.arena = arena}, record = {.arena = arena};
    buffer_text(&kbuild, "obj-m := cbind.o\n");
    buffer_text(&source, "int cbind;\n");
    const char *path = NULL;
    if (host_path_kind(path_join(arena, tree, "Makefile")) != PATH_FILE)
        return job_fail(job, EXIT_ENVIRONMENT, "'%s' is not a kernel's build folder: it has no Makefile", tree);
    if (!job_write_file(job, "Kbuild", &kbuild, &path) || !job_write_file(job, "cbind.c", &source, &path))
        return false;
    Word make[] = {"make", "-C", tree, arena_format(arena, "M=%s", host_resolve_path(arena, job->folder)), "cbind.o"};
    Buffer progress = {.arena = arena};
    ToolEnd end;
    if (!job_run(job, &(Words){make, COUNT_OF(make), COUNT_OF(make)}, host_sink_into(&progress), &end))
        return false;
    const HostError error = host_read_file(&record, path_join(arena, job->folder, ".cbind.o.cmd"), DATABASE_BYTES);
    const char *line = error ? NULL : strstr(buffer_string(&record), " := ");
    Words command = {0};
    if (!line || !split_words(arena, arena_text(arena, line, strcspn(line, "\n")), &command))
        return job_fail(job, EXIT_ENVIRONMENT, "Kbuild cannot compile a module in '%s':\n%s", tree,
                        job_excerpt(job, &end));
    take_build_flags(arena, &command, tree, flags);
    return true;
}

// compile_commands.json

static bool read_entry(Job *job, const Json *entry, const char *folder, Words *flags) {
    Words command = {0};
    const char *line = json_name(json_member(entry, "command"));
    FOR_EACH (const Json, argument, json_member(entry, "arguments")->parts)
        if (json_name(argument))
            VEC_PUSH(job->arena, &command, json_name(argument));
    if (command.count == 0 && (!line || !split_words(job->arena, line, &command)))
        return job_fail(job, EXIT_ENVIRONMENT, "'%s' has an entry without a command", job->options->compile_commands);
    FOR_EACH (const Word, word, command)
        if (**word == '@')
            return job_fail(job, EXIT_ENVIRONMENT, "'%s' leaves flags to the file '%s', which 'cbind' does not read",
                            job->options->compile_commands, *word + 1);
    take_build_flags(job->arena, &command, folder, flags);
    return true;
}

static bool are_same_words(const Words *first, const Words *second) {
    bool are_same = first->count == second->count;
    for (uint32_t i = 0; are_same && i < first->count; i++)
        are_same = strcmp(first->items[i], second->items[i]) == 0;
    return are_same;
}

static bool is_wanted_source(Job *job, const char *source) {
    const char *wanted = job->options->flags_of;
    if (!wanted)
        return text_ends(source, ".c");
    return text_ends(source, path_name(wanted)) &&
           (text_ends(source, path_from(job->arena, "/", wanted)) || host_is_same_file(source, wanted));
}

static bool take_database_flags(Job *job, const char *path, Words *flags) {
    Arena *arena = job->arena;
    Buffer text = {.arena = arena};
    const HostError error = host_read_file(&text, path, DATABASE_BYTES);
    if (error)
        return job_fail(job, EXIT_ENVIRONMENT, "cannot read '%s': %s", path, host_error_text(error));
    const size_t mark = text_starts(buffer_string(&text), "\xEF\xBB\xBF") ? 3 : 0;
    JsonError fault = {"expected an array", 0};
    const Json *database = json_read(arena, text.bytes + mark, text.length - mark, &fault);
    if (!database || database->kind != JSON_ARRAY)
        return job_fail(job, EXIT_ENVIRONMENT, "'%s' is not a compilation database: %s at byte %zu", path, fault.reason,
                        fault.offset + mark);
    const char *chosen = NULL;
    Words chosen_flags = {0};
    FOR_EACH (const Json, entry, database->parts) {
        const char *folder = json_name(json_member(entry, "directory")), *file = json_name(json_member(entry, "file"));
        if (!folder || !file)
            return job_fail(job, EXIT_ENVIRONMENT, "'%s' has an entry without a directory or a file", path);
        folder = path_from(arena, path_folder(arena, path), folder);
        Words own = {0};
        if (!is_wanted_source(job, path_from(arena, folder, file)))
            continue;
        if (!read_entry(job, entry, folder, &own))
            return false;
        if (chosen && !are_same_words(&chosen_flags, &own))
            return job_fail(job, EXIT_ENVIRONMENT,
                            "'%s' compiles '%s' and '%s' with different flags; name one source with '--flags-of'", path,
                            chosen, file);
        chosen = file;
        chosen_flags = own;
    }
    FOR_EACH (const Word, flag, chosen_flags)
        VEC_PUSH(arena, flags, *flag);
    return chosen ||
           job_fail(job, EXIT_ENVIRONMENT, "'%s' has no command for %s", path,
                    job->options->flags_of ? arena_format(arena, "'%s'", job->options->flags_of) : "a C file");
}

static void add_each(Arena *arena, Words *flags, const char *flag, const Words *values) {
    FOR_EACH (const Word, value, *values) {
        if (flag)
            VEC_PUSH(arena, flags, flag);
        VEC_PUSH(arena, flags, *value);
    }
}

static bool read_common_flags(Job *job, const Words *cflags, Words *flags) {
    const CbindOptions *options = job->options;
    if (options->kbuild && !take_kbuild_flags(job, options->kbuild, flags))
        return false;
    if (options->compile_commands && !take_database_flags(job, options->compile_commands, flags))
        return false;
    add_each(job->arena, flags, "-I", &options->include_folders);
    add_each(job->arena, flags, "-D", &options->macros);
    if (options->target)
        VEC_PUSH(job->arena, flags, arena_format(job->arena, "--target=%s", options->target));
    add_each(job->arena, flags, NULL, cflags);
    split_words(job->arena, "-idirafter .", flags);
    return true;
}

// As `build` compiles. This machine's C library is not that of another target.
static Words with_defaults(Arena *arena, const Words *given) {
    bool has_target = false;
    FOR_EACH (const Word, flag, *given)
        has_target |= text_matches(*flag, "--target=* -target");
    Words flags = {0};
    split_words(arena, has_target ? "-std=c11 -ffreestanding" : "-std=c11", &flags);
    add_each(arena, &flags, NULL, given);
    return flags;
}

bool cbind_read_configurations(Job *job, const Words *cflags, Configurations *configurations) {
    Words common = {0};
    if (!read_common_flags(job, cflags, &common))
        return false;
    FOR_EACH (const Word, written, job->options->configurations) {
        const size_t length = strcspn(*written, "=\r\n");
        Configuration configuration = {.name = arena_text(job->arena, *written, length)};
        add_each(job->arena, &configuration.flags, NULL, &common);
        if (length == 0 || (*written)[length] != '=' ||
            !split_words(job->arena, *written + length + 1, &configuration.flags))
            return job_fail(job, EXIT_ENVIRONMENT, "'--config' takes NAME=FLAGS with every quote closed, not '%s'",
                            *written);
        VEC_PUSH(job->arena, configurations, configuration);
    }
    if (configurations->count == 0)
        VEC_PUSH(job->arena, configurations, (Configuration){.flags = common});
    FOR_EACH (Configuration, configuration, *configurations)
        if (!job->options->kbuild && !job->options->compile_commands)
            configuration->flags = with_defaults(job->arena, &configuration->flags);
    return true;
}
