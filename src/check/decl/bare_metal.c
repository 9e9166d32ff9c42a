// The attributes for a program that has no C around it (spec/bare-metal.md): where its statics go, the symbols of its
// linker script, its interrupt handlers, and the hooks that an environment would otherwise define.
#include "check/decl/decl.h"

#define SYMBOL_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_."

typedef struct {
    const char *name, *symbol, *signature;
} HookRule;

static const HookRule HOOKS[] = {
    [HOOK_PANIC] = {"panic", "ceesafe_panic", "fn(StringView, Slice<u8>, u32, u32) -> never"},
    [HOOK_NOW] = {"now", "ceesafe_env_now_ms", "fn() -> u64"},
    [HOOK_IDLE] = {"idle", "ceesafe_env_idle", "fn(*mut void, u64)"},
    [HOOK_WAKE] = {"wake", "ceesafe_env_wake", "fn(*mut void)"},
    [HOOK_SLOT] = {"slot", "ceesafe_env_slot", "fn() -> *mut *mut void"},
};

// The name goes into the assembler's input as it is, so it has nothing that means something there.
static Symbol read_linker_name(Checker *checker, const AstAttribute *attribute) {
    const AstAttributeArgument *name = attribute->arguments.items;
    const char *text = spelling(checker, name->text);
    const uint32_t length = symbol_length(checker->program->interner, name->text);
    if (length == 0 || strspn(text, SYMBOL_CHARACTERS) != length || (text[0] >= '0' && text[0] <= '9'))
        REPORT(checker, DIAG_BAD_ATTRIBUTE, name->span,
               "a name for the linker is letters, digits, '_' and '.', and does not start with a digit");
    return name->text;
}

static void require_safety(Checker *checker, const Declaration *declaration, const char *claim) {
    if (!ast_safety_text(checker->program->interner, syntax_of(checker, declaration)))
        REPORT(checker, DIAG_MISSING_SAFETY, declaration->span, "'%s' needs a '/// Safety:' comment that says why %s",
               spelling(checker, declaration->name), claim);
}

// Statics.

void declare_placement(Checker *checker, Static *record, const Attributes *attributes) {
    record->is_kept = attributes->of[ATTRIBUTE_USED] != NULL;
    if (!attributes->of[ATTRIBUTE_SECTION])
        return;
    record->section = read_linker_name(checker, attributes->of[ATTRIBUTE_SECTION]);
    require_safety(checker, &record->declaration, "its section suits it");
}

Symbol declare_linker_symbol(Checker *checker, const Attributes *attributes) {
    const AstAttribute *value = attributes->of[ATTRIBUTE_CVALUE];
    if (value)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, value->span, "a '@linkerSymbol' has no '@cvalue'");
    return read_linker_name(checker, attributes->of[ATTRIBUTE_LINKER_SYMBOL]);
}

// A C compiler gives a section one set of flags.
void check_sections(Checker *checker) {
    Program *program = checker->program;
    Map first_in = {0};
    for (StaticId id = {1}; id.index < program->statics.count; id.index++) {
        const Static *record = program_static(program, id);
        if (!PRESENT(record->section) || SAME(record->type, TY(ERROR)))
            continue;
        const uint32_t first = map_get(&first_in, record->section.index);
        const Static *other = first ? program_static(program, (StaticId){first}) : NULL;
        if (!other)
            map_put(program->arena, &first_in, record->section.index, id.index);
        else if (other->is_read_only != record->is_read_only)
            diag_note(REPORT(checker, DIAG_SECTION_CONFLICT, record->declaration.span,
                             "'%s' is %s, so it cannot be in the section '%s'",
                             spelling(checker, record->declaration.name),
                             record->is_read_only ? "read-only" : "writable", spelling(checker, record->section)),
                      other->declaration.span, "this static of that section is %s",
                      other->is_read_only ? "read-only" : "writable");
    }
}

// Functions.

static bool has_interrupts(Arch arch) {
    return arch == ARCH_RISCV32 || arch == ARCH_RISCV64 || arch == ARCH_CORTEX_M0 || arch == ARCH_CORTEX_M3 ||
           arch == ARCH_CORTEX_M4;
}

static void declare_interrupt(Checker *checker, Function *function, const AstAttribute *attribute) {
    if (checker->program->profile == PROFILE_HOSTED || !has_interrupts(checker->program->target.arch))
        REPORT(checker, DIAG_NOT_BARE_METAL, attribute->span,
               "'@interrupt' needs '--profile freestanding', and '--arch' with a Cortex-M or RISC-V processor");
    function->c.entry = function->c.entry == C_ENTRY_NONE ? C_ENTRY_CALLBACK : function->c.entry;
    function->c.is_interrupt = true;
    function->effects.context = CONTEXT_IRQ;
}

// The library calls each hook but `idle` where nothing may sleep or allocate. A panic in the handler would call it
// again.
static void limit_hook(Checker *checker, Function *function) {
    const Effects allowed = function->c.hook == HOOK_IDLE ? EFFECT_SLEEP : 0;
    function->effects.list = function->effects.has_list ? function->effects.list & allowed : allowed;
    function->effects.has_list = true;
    function->effects.no_panic |= function->c.hook == HOOK_PANIC;
    checker->program->has_no_panic |= function->effects.no_panic;
    if (function->c.hook == HOOK_SLOT)
        require_safety(checker, &function->declaration, "the slot is the calling thread's alone");
}

static void declare_hook(Checker *checker, FunctionId id, const Attributes *attributes) {
    Program *program = checker->program;
    Function *function = program->functions.items[id.index];
    const AstAttribute *attribute = attributes->of[ATTRIBUTE_HOOK];
    Hook hook = HOOK_PANIC;
    while (hook < HOOK_COUNT && !is_spelled(checker, attribute->arguments.items[0].text, HOOKS[hook].name))
        hook++;
    if (hook == HOOK_COUNT) {
        REPORT(checker, DIAG_BAD_ATTRIBUTE, attribute->span, "a hook is 'panic', 'now', 'idle', 'wake' or 'slot'");
    } else if (function->c.entry != C_ENTRY_NONE || attributes->of[ATTRIBUTE_CFG] || attributes->of[ATTRIBUTE_TEST]) {
        REPORT(checker, DIAG_BAD_ATTRIBUTE, attribute->span,
               "a hook cannot have '@export', '@callback', '@interrupt', '@cfg' or '@test' too");
    } else if (program->profile == PROFILE_HOSTED || checker->options.has_kernel) {
        REPORT(checker, DIAG_NOT_BARE_METAL, attribute->span,
               "'@hook' needs '--profile freestanding' and no '--kernel': a host or a kernel has its own");
    } else if (PRESENT(program->hooks[hook])) {
        diag_note(
            REPORT(checker, DIAG_DUPLICATE_ITEM, attribute->span, "the hook '%s' is defined twice", HOOKS[hook].name),
            program_function(program, program->hooks[hook])->declaration.span, "this is the first");
    } else {
        program->hooks[hook] = id;
        function->c.hook = hook;
        limit_hook(checker, function);
        if (checker->options.runs_on_host) // As its tests do, with the host's hooks.
            return;
        function->c.entry = C_ENTRY_EXPORT;
        function->c.name = intern_text(program->interner, HOOKS[hook].symbol);
    }
}

void declare_handler(Checker *checker, FunctionId id, const Attributes *attributes) {
    if (attributes->of[ATTRIBUTE_INTERRUPT])
        declare_interrupt(checker, checker->program->functions.items[id.index], attributes->of[ATTRIBUTE_INTERRUPT]);
    if (attributes->of[ATTRIBUTE_HOOK])
        declare_hook(checker, id, attributes);
}

static const char *signature_of(const Checker *checker, const Function *function) {
    Program *program = checker->program;
    Buffer text = {.arena = program->arena};
    buffer_text(&text, function->is_unsafe ? "unsafe " : "");
    buffer_text(&text, function->is_async ? "async " : "");
    buffer_text(&text, syntax_of(checker, &function->declaration)->generics.count != 0 ? "fn<...>(" : "fn(");
    FOR_EACH (const Parameter, parameter, function->parameters)
        buffer_format(&text, "%s%s", parameter == function->parameters.items ? "" : ", ",
                      type_name(program, parameter->type));
    buffer_char(&text, ')');
    if (!SAME(function->result, TY(VOID)))
        buffer_format(&text, " -> %s", type_name(program, function->result));
    return buffer_string(&text);
}

void check_handler(Checker *checker, const Function *function) {
    if (function->has_error)
        return;
    const char *found = signature_of(checker, function);
    if (function->c.hook != HOOK_NONE && strcmp(found, HOOKS[function->c.hook].signature) != 0)
        REPORT(checker, DIAG_BAD_HANDLER, function->declaration.span, "the hook '%s' is a '%s', not a '%s'",
               HOOKS[function->c.hook].name, HOOKS[function->c.hook].signature, found);
    else if (function->c.is_interrupt && strcmp(found, "fn()") != 0)
        REPORT(checker, DIAG_BAD_HANDLER, function->declaration.span, "an interrupt handler is a 'fn()', not a '%s'",
               found);
}
