// Prints types as the source writes them. One call prints at most a fixed number of types, which bounds both the length
// of the text and the depth of the recursion.
#include "types/integer.h"
#include "types/program.h"

enum { MOST_TYPES_PRINTED = 64 };

static const char *const BUILTIN_NAMES[BUILTIN_TYPE_END] = {
    [0] = "{error}",         [BUILTIN_ERROR] = "{error}",          [BUILTIN_NEVER] = "never", [BUILTIN_VOID] = "void",
    [BUILTIN_BOOL] = "bool", [BUILTIN_C_CHAR] = "CChar",           [BUILTIN_F32] = "f32",     [BUILTIN_F64] = "f64",
    [BUILTIN_STR] = "str",   [BUILTIN_STRING_VIEW] = "StringView",
#define X(name, text, bits, is_signed) [BUILTIN_##name] = (text),
    INTEGER_TYPES(X)
#undef X
};

typedef struct {
    Buffer *out;
    const Program *program;
    uint32_t allowance;
} Printer;

static void print(Printer *printer, TypeId id);

static void print_between(Printer *printer, const char *before, TypeId type, const char *after) {
    buffer_text(printer->out, before);
    print(printer, type);
    buffer_text(printer->out, after);
}

// `?` applies to the whole type before it, so an optional after a prefix needs parentheses (§22.1).
static void print_prefixed(Printer *printer, const char *prefix, TypeId inner) {
    const Type *type = type_get(printer->program, inner);
    const bool is_enclosed =
        type_is_optional(printer->program, inner) || (type->kind == TYPE_FUNCTION && type->form != FORM_CLOSURE);
    buffer_text(printer->out, prefix);
    print_between(printer, is_enclosed ? "(" : "", inner, is_enclosed ? ")" : "");
}

static void print_applied(Printer *printer, const Declaration *item, TypeList arguments) {
    buffer_text(printer->out, program_item_name(printer->program, item));
    for (uint32_t i = 0; i < arguments.count; i++) {
        const bool is_last = i + 1 == arguments.count || printer->allowance == 0;
        print_between(printer, i == 0 ? "<" : ", ", arguments.items[i], is_last ? ">" : "");
        if (is_last)
            break;
    }
}

static void print_adt(Printer *printer, const Type *type) {
    const Program *program = printer->program;
    const Adt *adt = program_adt(program, type->adt);
    TypeList arguments = type_list(program, type->arguments);
    const TypeId allocator = adt->marks.has_allocator ? arguments.items[arguments.count - 1] : TY(VOID);
    const bool is_pooled =
        SAME(type->adt, program->lang.box) && type_is_instance(program, allocator, program->lang.poolSlots);
    if (adt->kind == ADT_CLOSURE || is_pooled || type_is_instance(program, allocator, program->lang.systemHeap))
        arguments.count--;
    print_applied(printer, &(is_pooled ? program_adt(program, program->lang.poolBox) : adt)->declaration, arguments);
}

static void print_dyn(Printer *printer, const Type *type) {
    const Program *program = printer->program;
    buffer_text(printer->out, type->is_mutable ? "dyn mut " : "dyn ");
    if (PRESENT(type->inner))
        print(printer, type->inner);
    else
        print_applied(printer, &program_interface(program, type->interface)->declaration,
                      type_list(program, type->arguments));
    if (type->markers)
        buffer_text(printer->out, type->markers & MARKER_SHARE ? " + Share" : " + Send");
}

static void print_value(Printer *printer, const Type *value) {
    const Type *type = type_get(printer->program, value->inner);
    if (type->kind == TYPE_ADT) {
        print_between(printer, "", value->inner, ".");
        const Variant *variant = &program_adt(printer->program, type->adt)->variants.items[value->length];
        buffer_text(printer->out, program_text(printer->program, variant->name));
    } else if (type->kind == TYPE_BOOL) {
        buffer_text(printer->out, value->length ? "true" : "false");
    } else {
        integer_print(printer->out, type, value->length);
    }
}

static void print_effect_list(Buffer *out, Effects effects) {
    buffer_text(out, "@effects(");
    for (unsigned i = 0; i < EFFECT_COUNT; i++)
        if (effects & (1U << i))
            buffer_format(out, "%s%s", effects & ((1U << i) - 1) ? ", " : "", effect_name(i));
    buffer_text(out, ") ");
}

static void print_function(Printer *printer, const Type *type) {
    if (type->effects != EFFECTS_UNKNOWN)
        print_effect_list(printer->out, type->effects);
    buffer_text(printer->out, type->form == FORM_C ? "extern \"C\" fn(" : "fn(");
    const TypeList parameters = type_list(printer->program, type->arguments);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const bool is_cut = printer->allowance == 0;
        print_between(printer, i == 0 ? "" : ", ", parameters.items[i], "");
        if (is_cut)
            break;
    }
    buffer_char(printer->out, ')');
    if (!SAME(type->inner, TY(VOID)))
        print_between(printer, " -> ", type->inner, "");
}

static void print(Printer *printer, TypeId id) {
    const Program *program = printer->program;
    const Type *type = type_get(program, id);
    if (printer->allowance == 0) {
        buffer_text(printer->out, "…");
        return;
    }
    printer->allowance--;
    if (PRESENT(type->name)) {
        buffer_text(printer->out, program_text(program, type->name));
    } else if (id.index < BUILTIN_TYPE_END) {
        buffer_text(printer->out, BUILTIN_NAMES[id.index]);
    } else if (type->kind == TYPE_GENERIC) {
        const Generic *generic = program_generic(program, type->generic);
        if (PRESENT(generic->base))
            print_between(printer, "", generic->base, ".");
        buffer_text(printer->out, program_text(program, generic->name));
    } else if (type->kind == TYPE_VALUE) {
        print_value(printer, type);
    } else if (type_is_optional(program, id)) {
        const bool is_enclosed = type_signature(program, type_argument(program, id, 0)) != NULL;
        print_between(printer, is_enclosed ? "(" : "", type_argument(program, id, 0), is_enclosed ? ")?" : "?");
    } else if (type->kind == TYPE_FUNCTION) {
        print_function(printer, type);
    } else if (type->kind == TYPE_ADT) {
        print_adt(printer, type);
    } else if (type->kind == TYPE_DYN) {
        print_dyn(printer, type);
    } else if (type->kind == TYPE_ARRAY) {
        print_between(printer, "[", type->inner, "; ");
        if (PRESENT(type->arguments))
            print(printer, type_argument(program, id, 0));
        else
            buffer_decimal(printer->out, type->length);
        buffer_char(printer->out, ']');
    } else if (type->kind == TYPE_SLICE) {
        print_between(printer, "[", type->inner, "]");
    } else if (type->kind == TYPE_POINTER) {
        print_prefixed(printer, type->is_mutable ? "*mut " : "*", type->inner);
    } else if (type_kind(program, type->inner) == TYPE_SLICE) {
        print_between(printer, type->is_mutable ? "SliceMut<" : "Slice<", type_get(program, type->inner)->inner, ">");
    } else {
        print_prefixed(printer, type->is_mutable ? "borrow mut " : "borrow ", type->inner);
    }
}

void type_print(Buffer *out, const Program *program, TypeId type) {
    print(&(Printer){out, program, MOST_TYPES_PRINTED}, type);
}

const char *type_name(const Program *program, TypeId type) {
    Buffer out = {.arena = program->arena};
    type_print(&out, program, type);
    return buffer_string(&out);
}
