// Unsafe blocks are taken from the table of all nodes, so that no position in the grammar can hide one. One walk over
// the items, in source order, then gives each block to the item around it.
#include "tooling/audit.h"

#include <stdlib.h>

typedef VEC(Span) Spans;

typedef struct {
    Arena *arena;
    const Ast *ast;
    const Interner *interner;
    Audit audit;
    Spans blocks; // By their start.
    uint32_t next_block;
} Auditor;

static void find_blocks(Auditor *auditor) {
    const SourceMap *sources = auditor->audit.sources;
    FOR_EACH_STABLE (const AstNode, node, auditor->ast->nodes)
        if (node->kind == AST_UNSAFE && !source_is_synthesised(node->span.start) &&
            !source_package_at(sources, node->span.start)->is_relied_on)
            VEC_PUSH(auditor->arena, &auditor->blocks, node->span);
    if (auditor->blocks.count != 0)
        qsort(auditor->blocks.items, auditor->blocks.count, sizeof(Span), span_compare_starts);
}

// Texts.

// Each run of white space becomes one space.
static const char *on_one_line(Arena *arena, const char *text, size_t length) {
    Buffer line = {.arena = arena};
    bool follows_space = false;
    for (size_t i = 0; i < length; i++) {
        const bool is_space = strchr(" \t\r\n", text[i]) != NULL;
        if (!is_space && follows_space && line.length != 0)
            buffer_char(&line, ' ');
        if (!is_space)
            buffer_char(&line, text[i]);
        follows_space = is_space;
    }
    return buffer_string(&line);
}

static const char *as_written(const Auditor *auditor, Span span) {
    const SourceMap *sources = auditor->audit.sources;
    const SourceFile *file = source_file(sources, source_file_at(sources, span.start));
    return on_one_line(auditor->arena, file->text + (span.start - file->base), span.end - span.start);
}

static const char *safety_of(const Auditor *auditor, const AstItem *item) {
    const char *text = ast_safety_text(auditor->interner, item);
    return text ? on_one_line(auditor->arena, text, strlen(text)) : NULL;
}

static const char *own_name(const Auditor *auditor, const AstItem *item) {
    if (item->kind == AST_ITEM_IMPL)
        return as_written(auditor, ast_type(auditor->ast, item->container.target)->span);
    return item->kind == AST_ITEM_DROP ? "drop" : symbol_text(auditor->interner, item->name.symbol);
}

static const AstAttribute *find_attribute(const Auditor *auditor, const AstItem *item, const char *name) {
    FOR_EACH (const AstAttribute, attribute, item->attributes)
        if (symbol_is(auditor->interner, attribute->name.symbol, name))
            return attribute;
    return NULL;
}

// Findings.

static AuditFinding *add_finding(Auditor *auditor, AuditKind kind, Span span, const char *name, const char *safety) {
    VEC_PUSH(auditor->arena, &auditor->audit.findings,
             (AuditFinding){.kind = kind, .span = span, .name = name, .safety = safety});
    return &VEC_LAST(&auditor->audit.findings);
}

static void add_item(Auditor *auditor, AuditKind kind, const AstItem *item, const char *name) {
    const Span span = {item->name.span.start, item->span.end};
    AuditFinding *finding = add_finding(auditor, kind, span, name, safety_of(auditor, item));
    if (kind == AUDIT_EXTERN_STATIC && item->value.is_mutable)
        VEC_PUSH(auditor->arena, &finding->claims, "mut");
    if (kind < AUDIT_EXTERN_FUNCTION)
        return;
    FOR_EACH (const AstAttribute, attribute, item->attributes)
        VEC_PUSH(auditor->arena, &finding->claims, as_written(auditor, attribute->span));
}

static void add_headers(Auditor *auditor, const AstItem *block) {
    const AstAttribute *header = find_attribute(auditor, block, "header");
    if (!header)
        return;
    FOR_EACH (const AstAttributeArgument, path, header->arguments)
        add_finding(auditor, AUDIT_HEADER, path->span, symbol_text(auditor->interner, path->text),
                    safety_of(auditor, block));
}

static AuditKind extern_kind(const AstItem *item) {
    return item->kind == AST_ITEM_FUNCTION ? AUDIT_EXTERN_FUNCTION
           : item->kind == AST_ITEM_STATIC ? AUDIT_EXTERN_STATIC
           : item->kind == AST_ITEM_CONST  ? AUDIT_EXTERN_CONSTANT
                                           : AUDIT_EXTERN_TYPE;
}

static void add_imported(Auditor *auditor, const AstItem *item, const char *name, const AstItem *block) {
    const AuditKind kind = find_attribute(auditor, item, "cmacro")         ? AUDIT_EXTERN_MACRO
                           : find_attribute(auditor, item, "linkerSymbol") ? AUDIT_LINKER_SYMBOL
                                                                           : extern_kind(item);
    add_item(auditor, kind, item, name);
    VEC_LAST(&auditor->audit.findings).is_unchecked =
        item->kind == AST_ITEM_STATIC && !item->value.is_mutable && !find_attribute(auditor, block, "header");
}

// The compiler trusts what `allocate` returns, though that method is not `unsafe`.
static bool implements_allocator(const Auditor *auditor, const AstItem *item) {
    if (item->kind != AST_ITEM_IMPL || item->container.interfaces.count == 0)
        return false;
    const AstType *interface = ast_type(auditor->ast, item->container.interfaces.items[0]);
    return interface->kind == AST_TYPE_NAMED &&
           symbol_is(auditor->interner, VEC_LAST(&interface->named.path).symbol, "Allocator");
}

static void add_bare_metal(Auditor *auditor, const AstItem *item, const char *name) {
    const AstAttribute *section = find_attribute(auditor, item, "section"),
                       *hook = find_attribute(auditor, item, "hook");
    if (section) {
        add_item(auditor, AUDIT_SECTION, item, name);
        VEC_LAST(&auditor->audit.findings).trusted_mark = as_written(auditor, section->span);
    }
    if (hook)
        add_item(auditor, AUDIT_HOOK, item, name);
    if (hook && hook->arguments.count != 0 && symbol_is(auditor->interner, hook->arguments.items[0].text, "slot"))
        VEC_LAST(&auditor->audit.findings).trusted_mark = "@hook(slot)";
    if (find_attribute(auditor, item, "interrupt"))
        add_item(auditor, AUDIT_INTERRUPT, item, name);
}

static void add_defined(Auditor *auditor, const AstItem *item, const char *name) {
    if (item->kind == AST_ITEM_FUNCTION && item->function.is_unsafe)
        add_item(auditor, AUDIT_UNSAFE_FUNCTION, item, name);
    if (item->kind == AST_ITEM_STATIC && item->value.is_mutable)
        add_item(auditor, AUDIT_STATIC_MUT, item, name);
    if (implements_allocator(auditor, item))
        add_item(auditor, AUDIT_ALLOCATOR, item, name);
    if (find_attribute(auditor, item, "threadSafe")) {
        add_item(auditor, AUDIT_THREAD_SAFE, item, name);
        VEC_LAST(&auditor->audit.findings).trusted_mark = "@threadSafe";
    }
    add_bare_metal(auditor, item, name);
    if (find_attribute(auditor, item, "export"))
        add_item(auditor, AUDIT_EXPORT, item, name);
    if (find_attribute(auditor, item, "callback"))
        add_item(auditor, AUDIT_CALLBACK, item, name);
}

static bool has_members(const AstItem *item) {
    return item->kind == AST_ITEM_STRUCT || item->kind == AST_ITEM_UNION || item->kind == AST_ITEM_ENUM ||
           item->kind == AST_ITEM_INTERFACE || item->kind == AST_ITEM_IMPL || item->kind == AST_ITEM_EXTERN_BLOCK;
}

static void add_blocks_before(Auditor *auditor, uint32_t end, const AstItem *item, const char *name) {
    const char *safety = NULL;
    for (; auditor->next_block < auditor->blocks.count; auditor->next_block++) {
        const Span block = auditor->blocks.items[auditor->next_block];
        if (block.start >= end)
            break;
        safety = safety ? safety : safety_of(auditor, item);
        add_finding(auditor, AUDIT_UNSAFE_BLOCK, block, name, safety);
    }
}

// `owner` is the name of the type that the item is a member of, and `block` the `extern` block that it is directly in.
// Each may be null.
static void audit_item(Auditor *auditor, const AstItem *item, const char *owner, const AstItem *block) {
    const bool is_block = item->kind == AST_ITEM_EXTERN_BLOCK;
    const char *name = own_name(auditor, item);
    if (owner)
        name = arena_format(auditor->arena, "%s.%s", owner, name);
    if (is_block)
        add_headers(auditor, item);
    else if (block)
        add_imported(auditor, item, name, block);
    else
        add_defined(auditor, item, name);
    if (has_members(item)) {
        FOR_EACH (const AstItemId, id, item->container.members) {
            const AstItem *member = ast_item(auditor->ast, *id);
            add_blocks_before(auditor, member->span.start, item, name);
            audit_item(auditor, member, is_block ? NULL : name, is_block ? item : NULL);
        }
    }
    add_blocks_before(auditor, item->span.end, item, name);
}

static bool is_unsafe(const AuditFinding *finding) {
    return finding->kind == AUDIT_UNSAFE_BLOCK || finding->kind == AUDIT_UNSAFE_FUNCTION;
}

// A line counts if it has any code, and is unsafe if any of that is in an unsafe block or function.
static AuditedFile count_lines(const Audit *audit, const AstFile *syntax, uint32_t finding) {
    const SourceFile *file = source_file(audit->sources, syntax->file);
    AuditedFile counts = {.file = syntax->file};
    uint32_t comment = 0, comment_end = 0, unsafe_end = 0;
    bool has_code = false, has_unsafe = false;
    for (uint32_t i = 0; i <= file->length; i++) {
        const uint32_t position = file->base + i;
        if (comment < syntax->comments.count && syntax->comments.items[comment].start <= position)
            comment_end = syntax->comments.items[comment++].end;
        for (; finding < audit->findings.count && audit->findings.items[finding].span.start <= position; finding++)
            if (is_unsafe(&audit->findings.items[finding]) && audit->findings.items[finding].span.end > unsafe_end)
                unsafe_end = audit->findings.items[finding].span.end;
        const char c = file->text[i];
        if (c == '\n' || c == '\r' || i == file->length) {
            counts.lines += has_code;
            counts.unsafe_lines += has_unsafe;
            has_code = has_unsafe = false;
        } else if (c != ' ' && c != '\t' && position >= comment_end) {
            has_code = true;
            has_unsafe |= position < unsafe_end;
        }
    }
    return counts;
}

Audit audit_program(Arena *arena, const Ast *ast, const Interner *interner, const SourceMap *sources) {
    Auditor auditor = {.arena = arena, .ast = ast, .interner = interner, .audit.sources = sources};
    find_blocks(&auditor);
    FOR_EACH (const AstFile, file, ast->files) {
        if (file->is_synthesised || source_package(sources, file->file)->is_relied_on)
            continue;
        const uint32_t first_finding = auditor.audit.findings.count;
        FOR_EACH (const AstItemId, item, file->items)
            audit_item(&auditor, ast_item(ast, *item), NULL, NULL);
        VEC_PUSH(arena, &auditor.audit.files, count_lines(&auditor.audit, file, first_finding));
    }
    INVARIANT(auditor.next_block == auditor.blocks.count);
    return auditor.audit;
}

void audit_forbid_unsafe(const Audit *audit, Diagnostics *diagnostics) {
    FOR_EACH (const AuditFinding, finding, audit->findings) {
        if (finding->is_unchecked)
            diag_help(diag_report(diagnostics, DIAG_UNSAFE_FORBIDDEN, (Span){finding->span.start, finding->span.start},
                                  "nothing checks the type of '%s', which '--forbid-unsafe' does not allow",
                                  finding->name),
                      "name the header that declares it: write '@header(\"path.h\")' before the 'extern' block");
        if (finding->trusted_mark)
            diag_report(diagnostics, DIAG_UNSAFE_FORBIDDEN, (Span){finding->span.start, finding->span.start},
                        "nothing checks that '%s' is '%s', which '--forbid-unsafe' does not allow", finding->name,
                        finding->trusted_mark);
        if (!is_unsafe(finding))
            continue;
        const Span keyword = {finding->span.start, finding->span.start + (uint32_t)strlen("unsafe")};
        if (finding->kind == AUDIT_UNSAFE_BLOCK)
            diag_report(diagnostics, DIAG_UNSAFE_FORBIDDEN, keyword, "'--forbid-unsafe' allows no 'unsafe' block");
        else
            diag_report(diagnostics, DIAG_UNSAFE_FORBIDDEN, (Span){finding->span.start, finding->span.start},
                        "'%s' is 'unsafe', which '--forbid-unsafe' does not allow", finding->name);
    }
}
