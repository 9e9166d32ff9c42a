// The state of one C file (a *unit*) while it is generated, and the printers that do not depend on a function. Types,
// data and functions are written when first mentioned, each to its own section, so the file holds nothing that it does
// not use.
#ifndef BACKEND_UNIT_H
#define BACKEND_UNIT_H

#include "backend/backend.h"

typedef struct {
    const char *name; // Once it is declared, which it is when it is defined.
    uint32_t length;
    bool is_defined;
} CType;

typedef struct {
    const char *name; // Once it is wanted.
    bool is_declared;
} CStatic;

// Functions of up to this size are marked `inline`. A C compiler counts each run-time check as a call, and without the
// hint would not inline a function that it does inline in unchecked C.
enum { INLINE_MAX_STATEMENTS = 96 };

enum { USUAL_BYTES_PER_STATEMENT = 32 }; // Of C, for a buffer that is to grow seldom.

enum { STRING_MAX_LENGTH = 4095 }; // What C11 5.2.4.1 promises for one literal.

// Of something that only one unit of a split program defines.
typedef struct {
    const char *name; // Null if it is not shared.
    FileId home;      // None for main.c.
} SharedName;

typedef struct {
    SharedName *functions, *callbacks; // By InstanceId.
    SharedName *statics;               // By StaticId.
    const char *literal_or;            // main.c's, which asks every unit.
} SharedNames;

// The literals that a unit keeps together, so that a pointer to one can be told from any other.
typedef struct {
    bool is_needed;
    VEC(Symbol) texts;
    Map numbers; // A Symbol to its position in `texts` plus one.
} LiteralPool;

typedef struct {
    uint64_t bytes; // At most, apart from small locals and C state.
    bool is_probed;
    bool is_first; // A large `main` without probes. It is not inlined, so that the runtime starts before its frame is
                   // made.
} FrameBound;

typedef struct {
    Location location;
    uint32_t position;
    uint32_t earlier; // The previous site in the same stretch of text, or 0.
} PanicSite;

// A function that zeroes padding.
typedef struct {
    const char *name;
    TypeId type;
    bool is_deep; // In the parts too.
} Clearer;

typedef struct {
    Program *program;
    const Instances *instances;
    const BackendOptions *options;
    Arena *arena;
    const FrameBound *frames;      // By InstanceId.
    const bool *is_behind_builtin; // See instances_behind_builtins.

    const SharedNames *shared; // Null unless the program is split.
    FileId file;               // The source file that this unit is for, if any.
    FileId commented_file;     // That of the latest function's comment,
    Buffer commented_path;     // and its path as a comment has it.
    Map declared_exports;

    Buffer macros, types, assertions, data, prototypes, functions;
    size_t laid_out; // How much of `functions` has had its long lines broken.

    Interner stems;
    VEC(uint32_t) stem_uses; // By a Symbol of `stems`.
    const char *local_prefix;
    bool shows_field_names; // This is the exports header, or includes it.

    VEC(CType) c_types;          // By TypeId.
    const char **constant_names; // By ConstantId.
    const char **function_names; // By InstanceId.
    VEC(InstanceId) wanted;      // The instances named so far that have a body.
    Map long_texts;              // The Symbols that have an array of their own.
    Map entries_by_instance;     // An instance and its environment, if any, to a position in entry_names plus one.
    Map entries_without_caller;  // An instance that `reads_caller`, likewise.
    VEC(const char *) entry_names;
    Map apart_types;    // The imported types whose members are asserted not to overlap.
    Map used_enums;     // The imported enums whose C types are written.
    Map member_numbers; // An imported type and a field, to a small number.
    Map sized_types;    // Those that assert_size_in_range has been given.
    Map member_demands; // That number and what has been asserted of the member.
    VEC(Clearer) clearers;
    Map clearers_by_type; // A type and `is_deep`, to a position in `clearers` plus one.

    Map integer_names;     // The Symbols of the integer constants that the program uses.
    Map integer_constants; // Such a Symbol and the low half of a value, to a ConstantId.
    Map variants;          // An enum and a variant, to a position in variant_names plus one.
    VEC(const char *) variant_names;

    LiteralPool literals;
    VEC(const char *) integer_suffixes;
    bool computes_floats, probes_frames;
    CLayouts c_layouts;
    Map wanted_headers; // The paths of library headers.

    CStatic *statics;             // By StaticId.
    VEC(StaticId) wanted_statics; // Those named so far that are ours to define.
    Buffer static_definitions;

    Map tested_conditions; // The names that have a macro.

    VEC(PanicSite) sites;
    bool has_placeless_site; // Row 0 is used.
    Map site_by_stretch;     // The latest site of each: see site_at.
    Map site_messages;       // A site, to the Symbol of the literal that a freestanding `panic` there was given.
    Map enum_tables;         // The enums whose values in C have a table.
    uint32_t bit_field_checks;
} Unit;

// names.c

static inline void write_symbol(Buffer *out, const Program *program, Symbol symbol) {
    buffer_bytes(out, program_text(program, symbol), symbol_length(program->interner, symbol));
}

// The stem of a name is for the reader; a counter after the prefix keeps equal stems apart.
const char *name_type(Unit *unit, TypeId type);
const char *name_instance(Unit *unit, const Instance *instance);
const char *name_entry(Unit *unit, const char *instance_name); // Of a function that only leads to the instance.
const char *name_clearer(Unit *unit, TypeId type);
const char *name_constant(Unit *unit, const Constant *constant);
const char *name_static(Unit *unit, const Static *record);
const char *name_variant(Unit *unit, const Adt *adt, uint32_t variant);

// What must precede `v_` and `t_` so that no local hides a C name of the program.
const char *name_local_prefix(const Program *program);
bool looks_like_a_local(const char *name);

void write_field_name(Buffer *out, const Unit *unit, const Adt *adt, uint32_t field);
void write_variant_name(Buffer *out, const Program *program, const Adt *adt, uint32_t variant);

// types.c

// `void`, `never` and arrays of them. C has no object of size 0, so such a value is never stored or passed.
static inline bool type_is_erased(const Program *program, TypeId type) {
    while (type.index >= BUILTIN_TYPE_END && type_kind(program, type) == TYPE_ARRAY)
        type = type_get(program, type)->inner;
    return SAME(type, TY(VOID)) || SAME(type, TY(NEVER));
}

// Whether the C type is an integer or a pointer.
bool type_is_c_scalar(const Program *program, TypeId type);
uint64_t type_size(Program *program, TypeId type);
uint64_t type_least_size(Program *program, TypeId type); // See type_least_layout.

// `c_type` is enough behind a pointer; `c_complete_type` also defines it.
const char *c_type(Unit *unit, TypeId type);
const char *define_c_type(Unit *unit, TypeId type);

static inline const char *c_complete_type(Unit *unit, TypeId type) {
    const bool is_defined = type.index < unit->c_types.count && unit->c_types.items[type.index].is_defined;
    return is_defined ? unit->c_types.items[type.index].name : define_c_type(unit, type);
}

// "u32" for uint32_t, as rt.h's helpers are named. It defines those of a type only for a unit that has asked this.
const char *c_integer_suffix(Unit *unit, const Type *type);

// The type with a space after it, unless it ends in `*`.
void write_type_before_name(Buffer *out, const char *type);

static inline void write_complete_type(Buffer *out, Unit *unit, TypeId type) {
    const char *name = c_complete_type(unit, type);
    buffer_bytes(out, name, unit->c_types.items[type.index].length);
}

static inline void write_complete_type_before_name(Buffer *out, Unit *unit, TypeId type) {
    write_complete_type(out, unit, type);
    if (out->bytes[out->length - 1] != '*')
        buffer_char(out, ' ');
}

// `T name`, or `T name[2][3]` for an array without its wrappers.
void write_bare_declaration(Buffer *out, Unit *unit, TypeId type, const char *name);

// literals.c

// Of a number, `bool`, CChar or fieldless enum. It has its type's value, but may have a narrower C type.
void write_integer(Buffer *out, const Program *program, TypeId id, uint64_t value);
void write_text(Buffer *out, Unit *unit, Symbol text);
void write_text_storage(Buffer *out, Unit *unit, Symbol text); // A string literal, or the name of an array.

// Goes between two elements of a list whose current line began at `*line_start`.
void separate_elements(Buffer *out, size_t *line_start);

// An array that `is_bare` has no wrapper.
void write_initialiser(Buffer *out, Unit *unit, const Value *value, bool is_bare);
const char *c_constant(Unit *unit, ConstantId id);

// spellings.c

// Of the letters, digits and underscores that the text starts with.
size_t word_length(const char *text);

void index_constants(Unit *unit);

// Like write_integer, for a value that the source gives at `span`.
void write_spelled_integer(Buffer *out, Unit *unit, TypeId type, uint64_t value, Span span);

// A macro for the variant's tag.
const char *c_variant(Unit *unit, TypeId type, uint32_t variant);

// layout.c

// The last character of the literal or the comment that starts here, or else this one.
const char *end_of_token(const char *at, const char *end);

// `code` has whole lines of C from `start` on.
void break_long_lines(Buffer *code, size_t start, Arena *scratch);
void write_function_comment(Buffer *out, Unit *unit, const Declaration *declaration);

// debugger.c

// The function may be null. One that has an alias is never inlined, or a breakpoint on that would not be reached.
bool has_debugger_alias(const Unit *unit, const Function *function);

// Follows a function's definition.
void write_debugger_alias(Buffer *out, Unit *unit, const Function *function, const char *c_name);

// literal_pool.c

void start_literal_pool(Unit *unit);
bool is_pooled(const Unit *unit, Symbol text);
void write_pooled_text(Buffer *out, Unit *unit, Symbol text);

// The function that does the work of the intrinsic `literalOr` for the whole program.
const char *c_literal_or(const Unit *unit);

// Goes ahead of all data, once the unit is complete.
void write_literal_pool(Buffer *out, const Unit *unit);

// Defines `literalOr`, as `name`, for this unit's literals and those of the functions that `others` names.
typedef VEC(const char *) CNames;
void write_literal_or(Buffer *out, const Unit *unit, const char *name, const CNames *others);

// unloading.c

typedef enum { MODULE_NONE, MODULE_INIT, MODULE_SHUTDOWN } ModuleRole;

// MODULE_NONE unless the export is a kernel module's entry point, and the library has something to give back after it.
ModuleRole unloading_role(const Unit *unit, const Function *export);

// The statements that follow the call of the program's own function, whose result is in `cee_status`.
void write_unloading(Buffer *out, Unit *unit, ModuleRole role);

// floats.c

void write_float(Buffer *out, const Program *program, const Type *type, uint64_t bits);

// statics.c, static_values.c

// Naming a static queues it to be defined, ahead of every function. An initialiser needs it declared as well.
const char *c_static(Unit *unit, StaticId id);
const char *c_static_to_read(Unit *unit, StaticId id);
const char *c_declared_static(Unit *unit, StaticId id);
void define_static(Unit *unit, StaticId id);
void want_exported_statics(Unit *unit);
void declare_exported_statics(Buffer *out, Unit *unit);

// True if it needs `__extension__`.
void assert_static(Unit *unit, StaticId id); // If it is C's.
bool write_static_value(Buffer *out, Unit *unit, StaticId id);

// c_calls.c

// Writes, after a C function's prototype, what its calls need in case the header makes it a macro.
void guard_against_macro(Unit *unit, const Function *function);

// A program's own `extern … -> never`. The header may not say so, and then a trap follows each call.
bool is_trusted_not_to_return(const Program *program, const Function *function);

// bit_fields.c

// `file:line: type.field`, and then the complaint.
const char *complain_of(Unit *unit, const Adt *adt, const Field *field, const char *complaint);
void assert_bit_field(Unit *unit, const Adt *adt, const Field *field);
void assert_bit_fields_apart(Unit *unit, const Adt *adt);

// sites.c

// A freestanding `panic` at this place is given a literal.
void note_panic_message(Unit *unit, Span span, Symbol message);

uint32_t site_at(Unit *unit, Span span);
void write_site_table(Buffer *out, const Unit *unit);

// For a split program: writes the table to `elsewhere`, in a function called `name`, and a call of that to `out`.
void write_distant_site_table(Buffer *out, Buffer *elsewhere, const Unit *unit, const char *name);

// includes.c

// Notes that the C uses this declaration. If the library declares it from a header, that header is then included.
void want_header_of(Unit *unit, const Declaration *declaration);

// The program's headers, then the library's that are wanted so far.
void write_header_includes(Buffer *out, const Unit *unit);

// The library's other headers that the program's own imports may need.
void write_implied_includes(Buffer *out, const Unit *unit);

// foreign.c

typedef enum { TO_C, FROM_C } Crossing;

// As a prototype has it, ready for a name to follow.
void write_foreign_type(Buffer *out, Unit *unit, TypeId id);

// These enclose a value that crosses the boundary. `site` is where a bad enum value from C is reported.
void begin_crossing(Buffer *out, Unit *unit, TypeId type, Crossing crossing);
void end_crossing(Buffer *out, Unit *unit, TypeId type, Crossing crossing, Span site);

// A function called `name`, in C's types, that calls the instance. One that another unit has is only declared.
void define_callback(Unit *unit, InstanceId instance, const char *name);

// `T name[2][3]` in C's own types. The name may be empty.
void write_foreign_object(Buffer *out, Unit *unit, TypeId type, bool is_const, const char *name);

void declare_extern(Unit *unit, const Function *function);

// Defines the program's `@repr(C)` structs, in source order but for what each contains.
void define_repr_structs(Unit *unit);
void declare_export(Unit *unit, InstanceId instance);
void define_export(Unit *unit, InstanceId instance);
void define_exported_constants(Unit *unit);

// function_values.c

const char *spell_function_type(Unit *unit, TypeId id);

// The name of a C function that leads to the instance, and whose address has `type`, a plain or a C function type.
const char *c_function_address(Unit *unit, InstanceId instance, TypeId type);

// The function in C's types that leads to the instance, and whether the unit has needed it.
const char *c_callback(Unit *unit, InstanceId instance);
bool has_callback(const Unit *unit, InstanceId instance);

// Names the C function that goes in the first field of a closure's environment. Without an instance it is an adapter,
// which calls the function in the second field.
const char *c_closure_code(Unit *unit, InstanceId instance, TypeId environment);

// configured.c

// These enclose whole lines in `#if`, unless every build meets the condition.
void begin_configured(Buffer *out, const Program *program, BuildCondition condition);
void end_configured(Buffer *out, BuildCondition condition);

// A macro that is `true` or `false` in every build.
const char *c_condition(Unit *unit, Symbol name);

// `static` and a space, marked so that a build may leave the function or object unused if the program is configured.
const char *c_static_keyword(const Unit *unit);

// c_integers.c

// Ends a `_Static_assert` after its condition, with a message that says how `name` is declared and where.
void end_claim(Unit *unit, Span span, Symbol name, const char *declared);
void assert_c_integers(Unit *unit);

// An enum that is asserted on use is used where its C type is written.
void assert_enum_in_use(Unit *unit, TypeId type);

// c_types.c

// `file.cee:12`, but without the line in the unit of one source file, which must not change when lines move.
const char *origin_of(Unit *unit, Span span);

const char *declare_imported_type(Unit *unit, const Adt *adt);

// Whether a header may declare the function too, or make its name a macro. Null, for drop glue, is not.
bool may_be_in_header(const Program *program, const Function *function);

// Ends a line that a header may contradict, and that the C compiler then shows, with where it was declared.
void write_origin_comment(Buffer *out, Unit *unit, Span span);

// Whether C checks a constant, an enum or a struct's members even if the program does not use them (§31.3).
static inline bool is_always_asserted(const Unit *unit, const Declaration *declaration) {
    return !declaration->is_asserted_on_use || unit->options->asserts_all;
}

FieldList asserted_members(Unit *unit, const Adt *adt);

// Has C assert that the header's members are as the program declares them. assert_imported_types does this for all of
// the program's own types.
void assert_members(Unit *unit, const Adt *adt);
void assert_imported_types(Unit *unit);

// Has C assert that the fields overlap only within a declared `union`. The type has at least one field.
void assert_members_apart(Unit *unit, const Adt *adt);

typedef struct {
    TypeId owner; // Imported.
    uint32_t field;
} MemberOf;

typedef enum { QUALIFIER_CONST, QUALIFIER_VOLATILE, QUALIFIER_COUNT } Qualifier;

// Has C assert that the member is aligned for a reference to a `referent` within it, which in a packed struct it may
// not be.
void assert_member_aligned(Unit *unit, MemberOf member, TypeId referent);
void assert_member_lacks(Unit *unit, MemberOf member, Qualifier qualifier);
void assert_member_reusable(Unit *unit, MemberOf member);

// That the size of a type with C state is in the range that the prover takes it to have.
void assert_size_in_range(Unit *unit, TypeId type);

// What the intrinsic `sizeOf`, `alignOf` or `fieldOffset` gives, as a constant expression that C works out.
void write_layout_query(Buffer *out, Unit *unit, Intrinsic query, TypeId type, uint32_t field);

// A number, or `sizeof` for C state.
void write_size(Buffer *out, Unit *unit, TypeId type);

// padding.c

const char *c_clearer(Unit *unit, TypeId type, bool is_deep);

// field_names.c

// Has C check that no header defines, as a macro, a field name that the exports header uses.
void assert_field_names(Unit *unit);

// frames.c

const FrameBound *measure_frames(Arena *arena, Program *program, const Instances *instances);

// The line that touches the stack which the instance may need.
void write_probe(Buffer *out, Unit *unit, InstanceId id);

// function.c

// Naming an instance declares it, and queues it to be defined.
const char *c_function(Unit *unit, InstanceId id);

// Like c_function, for a call from C. If the function `reads_caller`, the return address is one more argument.
const char *c_function_for_c(Unit *unit, InstanceId instance);
void define_function(Unit *unit, InstanceId id, Arena *scratch);

// unit.c

void unit_init(Unit *unit, Arena *arena, Program *program, const BackendOptions *options);

// The same for a unit that has functions. Its finished text will be in `text_arena`.
void unit_start(Unit *unit, Arena *arena, Arena *text_arena, Program *program, const Instances *instances,
                const BackendOptions *options);

void take_types_from_exports_header(Unit *unit);

// What one unit must hold whatever it uses: the assertions about C, and the exported constants.
void define_program_facts(Unit *unit);
void define_root(Unit *unit, InstanceId root);
void define_wanted(Unit *unit);

// The unit's text, all but the table of sites. It takes over `functions`, which is the bulk of it.
Buffer join_sections(Unit *unit);

// split.c

// `whole` has been made as if it were the only unit.
void write_split(Buffer *out, CParts *parts, Unit *whole);

static inline bool is_defined_elsewhere(const Unit *unit, const SharedName *shared) {
    return shared && shared->name && !SAME(shared->home, unit->file);
}

#endif
