// The unit's declarations as CeeSafe: translated for each configuration, merged, chosen, and written.
#ifndef CBIND_BINDINGS_H
#define CBIND_BINDINGS_H

#include "cbind/c_unit.h"

// A use of an imported type.
typedef struct {
    Symbol key;
    bool is_by_value;
} Mention;

// Either `text` or `obstacle` is null.
typedef struct {
    const char *text;
    const char *obstacle; // Why it is left out.
    VEC(Mention) mentions;
} Translation;

typedef struct {
    const char *c_name;
    Translation translation;
    uint32_t overlay; // The members of one union have the same number, which is not zero.
} BoundMember;

// In the order in which they are written.
typedef enum { BINDS_RECORD, BINDS_ENUM, BINDS_CONSTANT, BINDS_STATIC, BINDS_FUNCTION } BindingKind;

// How much of a binding is written. A type may be needed by its name alone.
typedef enum { SHOWS_NOTHING, SHOWS_NAME, SHOWS_ALL } Shown;

typedef struct {
    BindingKind kind;
    Symbol key;    // As C writes it: `name`, or `struct name`.
    Symbol c_name; // Without the keyword.
    Symbol name;   // In CeeSafe.
    Symbol parent; // The key of an enumerator's enum, if it has that type.
    HeaderId owner;
    Translation translation; // That of a struct or a union stops before its members.
    VEC(BoundMember) members;
    Shown shown;
    bool is_guest; // A type of another header, which its owner only mentions.
} Binding;

typedef struct {
    VEC(Binding) list;
    Map by_key; // To a position plus one.
} Bindings;

static inline Binding *bindings_find(const Bindings *bindings, Symbol key) {
    const uint32_t position = map_get(&bindings->by_key, key.index);
    return position ? &bindings->list.items[position - 1] : NULL;
}

static inline void bindings_add(Arena *arena, Bindings *bindings, Binding binding) {
    VEC_PUSH(arena, &bindings->list, binding);
    map_put(arena, &bindings->by_key, binding.key.index, bindings->list.count);
}

static inline bool binding_is_type(const Binding *binding) {
    return binding->kind == BINDS_RECORD || binding->kind == BINDS_ENUM;
}

// wishes.c: what `--only`, `--leave` and `--with` ask for.

typedef struct {
    VEC(Symbol) only_in_order;
    Map only, left;
    Map types, values; // The names that the `--with` files declare.
    Map c_symbols;     // And the C functions and variables that they declare or export.
} Wishes;

bool wishes_read(Job *job, Wishes *wishes);
bool wishes_leave(const Wishes *wishes, const Binding *binding);

// names.c

// Why the generated C cannot write this name, or null.
const char *name_obstacle(const CUnit *unit, Symbol name);

// `wanted` with as many `_` after it as make it no keyword and new in `taken`, to which it is added.
Symbol name_take(Job *job, Arena *arena, Map *taken, Symbol wanted);

// Gives each binding without an obstacle a name of its own.
void name_bindings(const CUnit *unit, const Wishes *wishes, Bindings *bindings);

// spelling.c

enum { STANDARD_INTEGER_COUNT = 10 };

typedef struct {
    CUnit *unit;
    const Bindings *bindings; // They have their names.
    const CType *standard_integers[STANDARD_INTEGER_COUNT];
} Speller;

// One declaration as it is put together. After the first obstacle, the text no longer matters.
typedef struct {
    const Speller *speller;
    Buffer text;
    Translation translation;
} Draft;

typedef enum { AS_PASSED, AS_MEMBER, AS_STATIC } TypeUse;

Speller speller_for(CUnit *unit, const Bindings *bindings);
Symbol key_of_tag(const CUnit *unit, const CTag *tag);

Draft draft_start(const Speller *speller);
void draft_refuse(Draft *draft, const char *format, ...) PRINTF_LIKE(2, 3);
void draft_type(Draft *draft, const CType *type, TypeUse use);
void draft_c_name(Draft *draft, const char *attribute, const char *c_name, Symbol name); // If one is needed.
Translation draft_finish(Draft *draft);

// members.c, translate.c

void translate_members(const Speller *speller, const CTag *tag, Binding *binding);
Bindings translate_unit(CUnit *unit, const Wishes *wishes);

// merge.c, choose.c, write.c

// Keeps what is alike in all. There is one `each` for each configuration.
Bindings bindings_merge(Job *job, const Configurations *configurations, const Bindings *each);

// Sets `shown`, and gives an owner to all that is shown or is to be listed as left out.
bool bindings_choose(Job *job, const Wishes *wishes, Bindings *bindings);

void bindings_write(Buffer *out, const Job *job, const Bindings *bindings, HeaderId header);

#endif
