// The forms of the texts in manifests, locks and indexes. Those files come from strangers, and their texts become
// arguments of git and of the C compiler, and names in the cache. So each is checked here as it is read.
//
// Each function is a Form (fields.h): it gives null, or what is wrong with the text.
#ifndef PACKAGES_FORMS_H
#define PACKAGES_FORMS_H

#include "support/base.h"

const char *form_package_name(const char *text);
const char *form_path(const char *text);
const char *form_library(const char *text);

// A path that may start with `$NAME` or `${NAME}`.
const char *form_search_folder(const char *text);

// A relative path that means the same on every system.
const char *form_portable_path(const char *text);

// Such a path that does not lead out of a checkout.
const char *form_checkout_folder(const char *text);

// A URL, `host:path` or a path.
const char *form_repository(const char *text);

// The same, but no relative path.
const char *form_public_repository(const char *text);

const char *form_reference(const char *text); // A tag or a branch.
const char *form_revision(const char *text);  // A commit's id, or its start.
const char *form_commit(const char *text);
const char *form_hash(const char *text);

bool repository_is_relative(const char *repository);

// The length of the identifier that `text` starts with, or 0.
size_t identifier_length(const char *text);

#endif
