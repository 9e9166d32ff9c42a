// Struct templates, with which the library writes several structs once (spec/library.md).
//
//     @template(T) struct Atomic { value: T; … }
//     @expands(Atomic, u8) public struct AtomicU8 {}
//
// `AtomicU8` is collected from the syntax of `Atomic`, and in its scope `T` means `u8`. It is then an ordinary struct
// with no type parameters, so diagnostics and the generated C show its own name, which a generic struct would not give.
#include "check/decl/decl.h"

static AstItemId struct_named(const Checker *checker, FileId file, Symbol name) {
    FOR_EACH (const AstFile, parsed, checker->ast->files) {
        if (!SAME(parsed->file, file))
            continue;
        FOR_EACH (const AstItemId, id, parsed->items) {
            const AstItem *item = ast_item(checker->ast, *id);
            if (item->kind == AST_ITEM_STRUCT && SAME(item->name.symbol, name))
                return *id;
        }
    }
    return (AstItemId){0};
}

static Symbol parameter_of(Checker *checker, AstItemId template) {
    const AstAttribute *mark =
        read_attributes(checker, ast_item(checker->ast, template), ON_STRUCT, true).of[ATTRIBUTE_TEMPLATE];
    return mark ? mark->arguments.items[0].text : (Symbol){0};
}

bool find_template(Checker *checker, FileId file, const AstAttribute *expands, AstItemId *template,
                   TypeAlias *argument) {
    if (expands->arguments.count == 2) {
        *template = struct_named(checker, file, expands->arguments.items[0].text);
        const Item type = builtin_item(checker, expands->arguments.items[1].text);
        if (PRESENT(*template) && type.kind == ITEM_TYPE)
            *argument = (TypeAlias){parameter_of(checker, *template), type.type};
    }
    if (!PRESENT(argument->name))
        REPORT(checker, DIAG_BAD_ATTRIBUTE, expands->span,
               "'@expands' takes a '@template' of this file and a built-in type");
    return PRESENT(argument->name);
}
