// Spelling suggestions from the library. A misspelled name does not select the declaration that was meant, so the
// candidates come from the library's index, which lists every declaration whether or not it was parsed.
#include "check/decl/decl.h"

// Absent if this compilation does not have the piece's file.
static FileId file_of(const Checker *checker, const Piece *piece) {
    return checker->options.library->files[piece->file];
}

static bool is_offered(const Checker *checker, const Scope *scope, const Piece *piece) {
    return PRESENT(file_of(checker, piece)) &&
           is_offered_to(checker, scope->package, file_of(checker, piece),
                         piece->is_public ? VISIBILITY_PUBLIC : VISIBILITY_INTERNAL);
}

void suggest_library_items(const Checker *checker, const Scope *scope, PackageId package, SuggestedItems which,
                           Suggester *suggester) {
    if (!checker->options.library)
        return;
    const Program *program = checker->program;
    FOR_EACH (const Piece, piece, library_index.pieces) {
        const bool is_wanted = (piece->kind == PIECE_VALUE && which != SUGGEST_TYPES) ||
                               (piece->kind == PIECE_TYPE && which != SUGGEST_VALUES);
        if (!is_wanted || !is_offered(checker, scope, piece) ||
            !SAME(source_package(program->sources, file_of(checker, piece))->id, package))
            continue;
        const char *name = library_name(key_name(library_index.keys[piece->keys.first]));
        if (!package_declares(checker, scope->package, interner_find(program->interner, name, strlen(name))))
            suggest_offer(suggester, name);
    }
}

static bool has_named_head(const Checker *checker, TypeId type, const char *name) {
    Program *program = checker->program;
    if (type_kind(program, type) == TYPE_ADT) {
        const Declaration *declaration = &type_adt_of(program, type)->declaration;
        return program_package(program, declaration)->is_lazy &&
               is_spelled(checker, syntax_of(checker, declaration)->name.symbol, name);
    }
    const Item item = builtin_item(checker, interner_find(program->interner, name, strlen(name)));
    const bool is_slice = item.kind == ITEM_SLICE || item.kind == ITEM_SLICE_MUT;
    return (is_slice || item.kind == ITEM_TYPE) &&
           SAME(type_head(program, type),
                type_head(program, is_slice ? type_slice(program, TY(U8), false) : item.type));
}

static bool adds_members_to(const Checker *checker, const Piece *piece, TypeId type) {
    switch (piece->target) {
    case TARGET_NAMED:
        return has_named_head(checker, type, library_name(piece->target_name));
    case TARGET_ANY_INTEGER:
        return type_is_integer(checker->program, type);
    case TARGET_ANY_POINTER:
        return type_kind(checker->program, type) == TYPE_POINTER;
    case TARGET_ANY_OPTIONAL:
        return type_is_optional(checker->program, type);
    }
    UNREACHABLE();
}

void suggest_library_members(const Checker *checker, const Scope *scope, TypeId owner, Suggester *suggester) {
    if (!checker->options.library)
        return;
    FOR_EACH (const Piece, piece, library_index.pieces) {
        if (piece->kind != PIECE_MEMBERS || !is_offered(checker, scope, piece) ||
            !adds_members_to(checker, piece, owner))
            continue;
        for (uint32_t i = 0; i < piece->keys.count; i++) {
            const KeyId key = library_index.keys[piece->keys.first + i];
            if (key_is_member(key))
                suggest_offer(suggester, library_name(key_name(key)));
        }
    }
}
