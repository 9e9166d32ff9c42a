#include "packages/forms.h"

#include "support/digits.h"
#include "support/path.h"
#include "support/sha256.h"
#include "support/text.h"
#include "syntax/token.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum { SHORTEST_REVISION = 4, COMMIT_DIGITS = 40 };

static bool consists_of(const char *text, const char *characters) {
    return text[strspn(text, characters)] == '\0';
}

size_t identifier_length(const char *text) {
    return is_digit(*text) ? 0 : strspn(text, NAME_CHARACTERS);
}

const char *form_package_name(const char *text) {
    if (*text == '\0' || text[identifier_length(text)] != '\0')
        return "cannot name a package: a name is letters, digits and '_', and starts with no digit";
    for (unsigned kind = FIRST_KEYWORD; kind < TOKEN_KIND_COUNT; kind++)
        if (strcmp(text, token_text((TokenKind)kind)) == 0)
            return "cannot name a package: it is a keyword";
    return strcmp(text, "core") == 0 ? "cannot name a package: it is the name of the language's library" : NULL;
}

static const char *form_argument(const char *text) {
    return *text == '\0' ? "is empty" : *text == '-' ? "starts with '-', as an option does" : NULL;
}

const char *form_path(const char *text) {
    return *text == '\0' ? "is empty; the package's own folder is '.'" : NULL;
}

const char *form_library(const char *text) {
    return consists_of(text, NAME_CHARACTERS ".+-") ? form_argument(text)
                                                    : "is not a library's name: that has letters, digits and '_.+-'";
}

const char *form_search_folder(const char *text) {
    if (*text != '$')
        return form_argument(text);
    const bool has_braces = text[1] == '{';
    const char *name = text + 1 + has_braces;
    const size_t length = identifier_length(name);
    return length != 0 && (!has_braces || name[length] == '}') ? NULL : "names no variable: write $NAME or ${NAME}";
}

const char *form_portable_path(const char *text) {
    return *text == '/' || *text == '~' || strpbrk(text, "\\:$%")
               ? "must be a relative path with '/', without any of '\\:$%' or a leading '~'"
               : form_path(text);
}

const char *form_checkout_folder(const char *text) {
    Arena scratch = {0};
    const bool leaves = text_matches(path_normalise(&scratch, text), ".. ../*");
    arena_free(&scratch);
    return leaves ? "leads out of the repository" : form_portable_path(text);
}

// To git, a colon before the first slash makes the text a URL or `host:path`.
bool repository_is_relative(const char *repository) {
    return *repository != '/' && repository[strcspn(repository, ":/")] != ':';
}

// For `name::address` and for a scheme that it does not know, git runs the program `git-remote-name`.
const char *form_repository(const char *text) {
    const char *after_scheme = text + strcspn(text, ":/");
    const bool is_url = text_starts(after_scheme, "://");
    if (text_starts(after_scheme, "::") ||
        (is_url && !text_matches(text, "https://* http://* ssh://* git://* file://*")))
        return "asks git for a transport other than https, http, ssh, git or file";
    const char *host = is_url ? after_scheme + strlen("://") : text;
    for (const char *at = host; *at && *at != '/'; at++)
        if (*at == '-' && (at == host || strchr("@[:", at[-1])))
            return "has a part that starts with '-', as an option does";
    return form_argument(text);
}

const char *form_public_repository(const char *text) {
    return repository_is_relative(text) ? "must be a URL or an absolute path" : form_repository(text);
}

// git refuses more. These are the texts that it would take for something other than one name.
const char *form_reference(const char *text) {
    return strpbrk(text, " ~^:?*[\\") || strstr(text, "..") || strstr(text, "@{")
               ? "is not the name of a tag or a branch"
               : form_argument(text);
}

const char *form_revision(const char *text) {
    return consists_of(text, "0123456789abcdefABCDEF") && strlen(text) >= SHORTEST_REVISION &&
                   strlen(text) <= COMMIT_DIGITS
               ? NULL
               : "is not a commit's id of 4 to 40 hexadecimal digits; for a name, write 'tag' or 'branch'";
}

static bool is_digest(const char *text, size_t digits) {
    return consists_of(text, "0123456789abcdef") && strlen(text) == digits;
}

const char *form_commit(const char *text) {
    return is_digest(text, COMMIT_DIGITS) ? NULL : "is not a commit's id of 40 lower-case hexadecimal digits";
}

const char *form_hash(const char *text) {
    return text_starts(text, "sha256:") && is_digest(text + strlen("sha256:"), SHA256_DIGITS)
               ? NULL
               : "is not 'sha256:' and 64 lower-case hexadecimal digits";
}
