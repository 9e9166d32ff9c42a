// Checks that an object needs nothing that a kernel lacks: undefined symbols that nothing provides, start-up code, or a
// hosted runtime.
#include "object/checks.h"
#include "support/interner.h"
#include "support/text.h"

#define MEMORY_FUNCTIONS "memcpy memmove memset memcmp"

// A module brings its own.
#define RUNTIME_HOOKS "ceesafe_panic ceesafe_env_now_ms ceesafe_env_idle ceesafe_env_wake ceesafe_env_slot"

// What lib/kernel and the kernel's flags make a module call.
#define COSMOOS_EXPORTS                                                                                  \
    "kmalloc kfree kmem_cache_create kmem_cache_destroy kmem_cache_alloc kmem_cache_free spinlock_init " \
    "spin_lock spin_unlock spin_lock_irqsave spin_unlock_irqrestore mutex_init mutex_lock mutex_unlock " \
    "kobject_init kobject_get kobject_put kobject_refcount synchronize_quiesce call_quiesce klog panic " \
    "__stack_chk_fail"

static bool is_provided(const char *name, bool is_module, const ObjectRequest *request) {
    if (text_matches(name, MEMORY_FUNCTIONS) || (!is_module && text_matches(name, RUNTIME_HOOKS)))
        return true;
    return (is_module || request->is_for_cosmoos) && !request->has_export_list && text_matches(name, COSMOOS_EXPORTS);
}

void object_check_symbols(ObjectReport *report, const ElfObject *object, const ObjectRequest *request) {
    // The allowed names are interned first, so they are the ones with the lowest ids.
    Interner names;
    interner_init(&names, report->arena);
    FOR_EACH (const ObjectName, name, request->allowed)
        intern_text(&names, *name);
    const uint32_t allowed_count = names.texts.count;
    const bool is_module = object_find_metadata(object) != NULL;

    for (uint32_t i = 1; i < object->symbols.count; i++) {
        const ElfSymbol *symbol = &object->symbols.items[i];
        const char *name = symbol->name;
        if (symbol->section == ELF_COMMON)
            object_fail(report, OBJECT_CHECK_SYMBOLS, name, "'%s' is a COMMON symbol; compile with -fno-common", name);
        if (symbol->type == ELF_TLS && name[0] != '$')
            object_fail(report, OBJECT_CHECK_SYMBOLS, name, "'%s' is thread-local (TLS)", name);
        if (symbol->type == ELF_IFUNC)
            object_fail(report, OBJECT_CHECK_SYMBOLS, name, "'%s' is an IFUNC, which needs a dynamic linker", name);
        if (symbol->section != ELF_UNDEFINED)
            continue;
        VEC_PUSH(report->arena, &report->undefined, name);
        if (intern_text(&names, name).index >= allowed_count && !is_provided(name, is_module, request))
            object_fail(report, OBJECT_CHECK_SYMBOLS, name, "'%s' is undefined, and neither exported nor allowed",
                        name);
    }
    object_conclude(report, OBJECT_CHECK_SYMBOLS, "%u undefined, all allowed", report->undefined.count);
}

static const char *hosted_contents(const ElfSection *section) {
    if (section->flags & SECTION_TLS)
        return "thread-local storage (TLS)";
    if (section->type == SECTION_INIT_ARRAY || section->type == SECTION_PREINIT_ARRAY ||
        text_matches(section->name, ".init .ctors .ctors.* .init_array* .preinit_array*"))
        return "constructors, which nothing will run";
    if (section->type == SECTION_FINI_ARRAY || text_matches(section->name, ".fini .dtors .dtors.* .fini_array*"))
        return "destructors, which nothing will run";
    if (text_matches(section->name, ".eh_frame* .gcc_except_table* .sframe"))
        return "unwind tables; compile with -fno-asynchronous-unwind-tables -fno-unwind-tables";
    if (text_starts(section->name, ".gnu.lto_"))
        return "code for link-time optimisation, which cannot be checked before it is linked";
    return NULL;
}

void object_check_sections(ObjectReport *report, const ElfObject *object) {
    FOR_EACH (const ElfSection, section, object->sections) {
        const char *contents = section->size != 0 ? hosted_contents(section) : NULL;
        if (contents)
            object_fail(report, OBJECT_CHECK_SECTIONS, section->name, "'%s' holds %s", section->name, contents);
    }
    object_conclude(report, OBJECT_CHECK_SECTIONS, "no constructors, TLS or unwind tables");
}
