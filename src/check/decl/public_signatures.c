// A public signature names no type that its users cannot name (§2). That is never so of a private type. An internal one
// is refused only in a library, since nothing depends on a program.
//
// Only a package's own types can be at fault, and no type parameter hides one, so the syntax is enough to decide.
#include "check/decl/decl.h"

typedef struct {
    Checker *checker;
    Scope scope;
} Surface;

// Null unless the type is written as the name of one of the package's own types or interfaces.
static const Declaration *own_type(const Surface *surface, const AstType *type) {
    if (type->kind != AST_TYPE_NAMED || type->named.path.count != 1)
        return NULL;
    const Entry *entry = own_entry(surface->checker, &surface->scope, type->named.path.items[0].symbol);
    const ItemKind kind = entry ? entry->item.kind : ITEM_NONE;
    return kind == ITEM_ADT || kind == ITEM_TYPE || kind == ITEM_INTERFACE ? &entry->declaration : NULL;
}

static void check_name(const Surface *surface, const AstItem *item, const AstType *type) {
    Checker *checker = surface->checker;
    const Declaration *named = own_type(surface, type);
    if (!named || named->visibility == VISIBILITY_PUBLIC ||
        (named->visibility == VISIBILITY_INTERNAL && !surface->scope.package->is_library))
        return;
    Diagnostic *diagnostic =
        REPORT(checker, DIAG_HIDDEN_TYPE, type->named.path.items[0].span, "'%s' is public, and its type '%s' is %s",
               spelling(checker, item->name.symbol), spelling(checker, named->name),
               named->visibility == VISIBILITY_PRIVATE ? "private" : "internal");
    diag_note(diagnostic, named->span, "it is declared here");
    diag_help(diagnostic, "make both 'public', or neither");
}

static void check_type(const Surface *surface, const AstItem *item, AstTypeId id);

static void check_types(const Surface *surface, const AstItem *item, AstTypeList types) {
    FOR_EACH (const AstTypeId, type, types)
        check_type(surface, item, *type);
}

static void check_type(const Surface *surface, const AstItem *item, AstTypeId id) {
    if (!PRESENT(id))
        return;
    const AstType *type = ast_type(surface->checker->ast, id);
    switch (type->kind) {
    case AST_TYPE_NAMED:
        check_name(surface, item, type);
        check_types(surface, item, type->named.arguments);
        break;
    case AST_TYPE_REFERENCE:
    case AST_TYPE_POINTER:
    case AST_TYPE_DYN:
        check_type(surface, item, type->indirect.inner);
        break;
    case AST_TYPE_OPTIONAL:
        check_type(surface, item, type->inner);
        break;
    case AST_TYPE_ARRAY:
        check_type(surface, item, type->array.element);
        break;
    case AST_TYPE_FUNCTION:
        check_types(surface, item, type->function->parameters);
        check_type(surface, item, type->function->result);
        break;
    case AST_TYPE_ERROR:
    case AST_TYPE_VALUE:
        break;
    }
}

// Whether other packages can reach the item's public members.
static bool offers_members(const Surface *surface, const AstItem *item) {
    if (item->kind != AST_ITEM_IMPL)
        return item->kind == AST_ITEM_EXTERN_BLOCK ||
               (item->kind == AST_ITEM_STRUCT && item->visibility == VISIBILITY_PUBLIC);
    const Declaration *target = own_type(surface, ast_type(surface->checker->ast, item->container.target));
    return item->container.interfaces.count == 0 && target && target->visibility == VISIBILITY_PUBLIC;
}

static void check_items(const Surface *surface, AstItemList items) {
    FOR_EACH (const AstItemId, id, items) {
        const AstItem *item = ast_item(surface->checker->ast, *id);
        if (offers_members(surface, item))
            check_items(surface, item->container.members);
        if (item->visibility != VISIBILITY_PUBLIC)
            continue;
        if (item->kind == AST_ITEM_CONST || item->kind == AST_ITEM_FIELD)
            check_type(surface, item, item->value.type);
        if (item->kind != AST_ITEM_FUNCTION)
            continue;
        FOR_EACH (const AstParameter, parameter, item->function.parameters)
            check_type(surface, item, parameter->type);
        check_type(surface, item, item->function.result);
    }
}

void check_public_signatures(Checker *checker) {
    FOR_EACH (const AstFile, file, checker->ast->files) {
        const Surface surface = {checker, scope_of_file(checker, file->file)};
        if (!surface.scope.package->is_standard && !file->is_synthesised)
            check_items(&surface, file->items);
    }
}
