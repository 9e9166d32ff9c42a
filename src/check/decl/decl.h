// The declaration checker. declarations.c lists its phases; each other file has the rules of one kind of declaration.
#ifndef CHECK_DECL_DECL_H
#define CHECK_DECL_DECL_H

#include "check/checker.h"
#include "types/associated.h"
#include "types/dyn.h"

#define REPORT(checker, ...) diag_report((checker)->diagnostics, __VA_ARGS__)

typedef enum {
    AVAILABLE,
    UNBUILT,        // The language's library has it, and this compiler's does not.
    UNBUILT_HOSTED, // The same, for a name of the hosted profile.
} Availability;

// What a name at the top level stands for. A built-in name has no file.
typedef struct {
    Declaration declaration;
    Item item;
    Availability availability;
} Entry;

// The names that one package declares at its top level.
typedef struct {
    VEC(Entry) entries;
    Map positions; // A name, to its position in `entries` plus one. It is a private item's only if no other has it.
    Map privates;  // The same by a file and a name, for the private items of a program.
} NameTable;

// What a file's imports give one name. It is ambiguous if there is a rival.
typedef struct {
    const Entry *entry, *rival;
} Imported;

typedef struct {
    VEC(const Package *) packages; // Those that it imports whole,
    Map has_package;               // and their ids as a set.
    VEC(Imported) items;
    Map positions; // A name, to its position in `items` plus one.
} FileImports;

typedef VEC(const Entry *) Entries;

// A check that has to wait until every ADT has its fields and every interface its impls.
typedef struct {
    Span span;
    bool is_privileged;
    TypeId type;           // Either this type must be valid,
    InterfaceId interface; // or the interface's parameters, `Self` first, must accept the arguments.
    TypeListId arguments;
} Obligation;

typedef enum { UNRESOLVED, RESOLVING, RESOLVED, SUMMARISING, SUMMARISED } Progress;

typedef struct {
    FunctionId method;
    Span attribute;
} MarkedMethod;

typedef struct {
    Span span; // Where the C name is written.
    const Declaration *declaration;
} CClaim;

typedef struct {
    FunctionId first, second;
} Namesakes;

typedef struct {
    GenericId generic;
    AstTypeId type;
} ConstParameter;

// The written bounds of a parameter or an associated type that are yet to be resolved.
typedef struct {
    Scope scope;
    AstTypeList rest;
    bool is_started;
} PendingBounds;

struct Declarations {
    Symbol self_name, this_name, static_name;

    NameTable *package_names; // By PackageId.
    FileImports *imports;     // By FileId.
    VEC(Entries) offers;      // The dependencies' public items, grouped by name.
    Map offer_positions;      // A name, to its position in `offers` plus one.
    NameTable builtin_names;
    VEC(bool) is_declared; // By Symbol, up to the last that is: whether any package has an entry of that name.
    Map reserved_names;
    Map interface_methods; // An interface and a name, to the function.

    Progress *adt_progress, *interface_progress; // By id.
    uint32_t supertrait_depth, pending_depth;
    VEC(PendingBounds) pending_bounds;
    Map pending_positions;                       // A GenericId, to a position in pending_bounds plus one.
    VEC(MarkedMethod) conversions, initialisers; // The methods marked `@into`, and `@placed`.
    bool has_signatures;                         // Every function's is resolved.
    bool has_failed_length;

    VEC(ConstParameter) const_parameters;
    VEC(Obligation) obligations;
    Map validity;     // Whether the code is privileged, and a type, to a Validity.
    Map faulty_types; // Those that a declaration was refused for.

    Map c_names; // Whether a struct tag, and the name, to a position in c_claims plus one.
    VEC(CClaim) c_claims;
    Map header_paths; // To a position in Program.headers plus one.
    Map externs_by_symbol;
    VEC(Namesakes) namesakes;
    BuildCondition block_condition; // Of the `extern` block that is being collected.
    bool block_asserts_on_use;
};

static inline const char *spelling(const Checker *checker, Symbol symbol) {
    return program_text(checker->program, symbol);
}

static inline bool is_spelled(const Checker *checker, Symbol symbol, const char *text) {
    return symbol_is(checker->program->interner, symbol, text);
}

static inline const AstItem *syntax_of(const Checker *checker, const Declaration *declaration) {
    return ast_item(checker->ast, declaration->syntax);
}

static inline Span type_span(const Checker *checker, AstTypeId type) {
    return ast_type(checker->ast, type)->span;
}

// Of a struct's field or an enum's variant.
static inline Span part_span(const Adt *adt, uint32_t index) {
    return adt->kind == ADT_ENUM ? adt->variants.items[index].span : adt->variants.items[0].fields.items[index].span;
}

// names.c

enum { MOST_ERRORS_WITH_SUGGESTIONS = 100 };

void declare_builtin_names(Checker *checker);
void declare_item_name(Checker *checker, Declaration declaration, Item item);

// Null unless the package declares the name at its top level.
const Entry *package_entry(const Checker *checker, const Package *package, Symbol name);
const Entry *own_entry(const Checker *checker, const Scope *scope, Symbol name); // Not another file's private item.
bool package_declares(const Checker *checker, const Package *package, Symbol name);

// What the name means where no package declares it.
Item builtin_item(const Checker *checker, Symbol name);

// lookup_item for a name in a type or a bound.
Item lookup_type_item(Checker *checker, const Scope *scope, AstName name);

// Whether a type parameter of this name would hide an item of its own package or a built-in type.
bool hides_item(const Checker *checker, const Scope *scope, Symbol name);

// Reports that `name` is not the `wanted` thing ("type", "interface"), given what it is.
void report_wrong_item(Checker *checker, const Scope *scope, AstName name, Item found, const char *wanted);

// Reports the later of two declarations of one name, with a note at the earlier.
void report_duplicate(Checker *checker, DiagCode code, const char *what, Symbol name, Span one, Span other);

Scope scope_of_adt(const Checker *checker, AdtId adt);
Scope scope_of_interface(const Checker *checker, InterfaceId interface);
Scope scope_of_impl(const Checker *checker, ImplId impl);
Scope scope_of_static(const Checker *checker, const Static *record);

// imports.c

// Every package's names are declared by now.
void resolve_imports(Checker *checker);

// What a qualified or imported name stands for, or null if it is neither. This reports nothing.
const Entry *find_in_dependencies(const Checker *checker, const Scope *scope, Symbol name);

// False after reporting that a qualified name has no item (N0311), or an imported one has two (N0313).
bool check_dependency_name(Checker *checker, const Scope *scope, AstName name);

// For the name of a new item or type parameter. False after reporting N0315.
bool check_not_a_dependency(Checker *checker, const Package *package, AstName name);

// public_signatures.c

void check_public_signatures(Checker *checker);

// library_suggestions.c

// Offers the items that `package` has in the library's index, including those that were not parsed.
void suggest_library_items(const Checker *checker, const Scope *scope, PackageId package, SuggestedItems which,
                           Suggester *suggester);

// attributes.c

typedef enum {
    ON_NOTHING = 0,
    ON_FUNCTION = 1 << 0,         // At the top level.
    ON_METHOD = 1 << 1,           // A function of a struct's body or an inherent impl.
    ON_INTERFACE_METHOD = 1 << 2, // In an interface or an impl of one.
    ON_EXTERN_FUNCTION = 1 << 3,
    ON_EXTERN_BLOCK = 1 << 4,
    ON_CONSTANT = 1 << 5, // At the top level.
    ON_STRUCT = 1 << 6,
    ON_ENUM = 1 << 7,
    ON_VARIANT = 1 << 8,
    ON_FIELD = 1 << 9,
    ON_IMPORTED_TYPE = 1 << 16, // A struct, a union or an enum.
    ON_IMPORTED_FIELD = 1 << 17,
    ON_STATIC = 1 << 20,
    ON_EXTERN_STATIC = 1 << 21,
    ON_ASSERTED_CONSTANT = 1 << 24, // In an extern block.
    ON_IMPORTED_CONSTANT = 1 << 25, // One of those that has no value.
} AttributePlace;

typedef enum {
    ATTRIBUTE_EXPORT,
    ATTRIBUTE_CALLBACK,
    ATTRIBUTE_SECTION,
    ATTRIBUTE_USED,
    ATTRIBUTE_LINKER_SYMBOL,
    ATTRIBUTE_INTERRUPT,
    ATTRIBUTE_HOOK,
    ATTRIBUTE_HEADER,
    ATTRIBUTE_IMPLIED,
    ATTRIBUTE_ASSERT_ON_USE,
    ATTRIBUTE_RUNTIME,
    ATTRIBUTE_CNAME,
    ATTRIBUTE_CTYPE,
    ATTRIBUTE_BITS,
    ATTRIBUTE_MACRO,
    ATTRIBUTE_LVALUE,
    ATTRIBUTE_CFG,
    ATTRIBUTE_CVALUE,
    ATTRIBUTE_ALIGN,
    ATTRIBUTE_REPR,
    ATTRIBUTE_NONCOPY,
    ATTRIBUTE_CONSTANT,
    ATTRIBUTE_THREAD_SAFE,
    ATTRIBUTE_MUST_DROP,
    ATTRIBUTE_INTERIOR_MUTABLE,
    ATTRIBUTE_TRANSPARENT,
    ATTRIBUTE_EFFECTS,
    ATTRIBUTE_EFFECTS_OF,
    ATTRIBUTE_CONTEXT,
    ATTRIBUTE_NO_PANIC,
    ATTRIBUTE_FROM,
    ATTRIBUTE_INTO,
    ATTRIBUTE_PLACED,
    ATTRIBUTE_LANG,
    ATTRIBUTE_ON_DEMAND,
    ATTRIBUTE_UNMET,
    ATTRIBUTE_COLLECTION,
    ATTRIBUTE_PROPERTY,
    ATTRIBUTE_OTHERWISE,
    ATTRIBUTE_APPENDER,
    ATTRIBUTE_CELL,
    ATTRIBUTE_FORWARDED,
    ATTRIBUTE_CALLED_AS,
    ATTRIBUTE_TAKES_CALL,
    ATTRIBUTE_TAKES_TEMPLATE,
    ATTRIBUTE_CROSSES_THREADS,
    ATTRIBUTE_OUTLIVES_CALLER,
    ATTRIBUTE_PRIMITIVE,
    ATTRIBUTE_TEMPLATE,
    ATTRIBUTE_EXPANDS,
    ATTRIBUTE_TEST,
    ATTRIBUTE_DERIVE,
    ATTRIBUTE_OUT_OF_LINE,
    ATTRIBUTE_NO_POLL, // Every function has what it asks for: no build has polls.
    ATTRIBUTE_MODULE,
    ATTRIBUTE_DESCRIPTION,
    ATTRIBUTE_AUTHOR,
    ATTRIBUTE_PARAMETER,
    ATTRIBUTE_PCI_IDS,
    ATTRIBUTE_EXPORT_SYMBOL,
    ATTRIBUTE_COUNT,
} AttributeKind;

// Each is null unless it is written, in its place and with the right kind of arguments.
typedef struct {
    const AstAttribute *of[ATTRIBUTE_COUNT];
} Attributes;

Attributes read_attributes(Checker *checker, const AstItem *item, AttributePlace place, bool is_privileged);

// bare_metal.c

void declare_placement(Checker *checker, Static *record, const Attributes *attributes);
Symbol declare_linker_symbol(Checker *checker, const Attributes *attributes);
void declare_handler(Checker *checker, FunctionId id, const Attributes *attributes);

// These need the types.
void check_sections(Checker *checker);
void check_handler(Checker *checker, const Function *function);

// templates.c

// Reads the `@expands` of a struct of `file`. False after an error.
bool find_template(Checker *checker, FileId file, const AstAttribute *expands, AstItemId *template,
                   TypeAlias *argument);

// collect.c

// Gives each declaration of the file its record, its name and its type parameters. No type is resolved.
void collect_file(Checker *checker, const AstFile *file);

// Makes `name` mean a field or a variant, unless it means another already.
void name_part(Checker *checker, AdtId id, AstName name, uint32_t index);

// generics.c

// False after reporting a parameter list that this compiler cannot take.
bool accept_generics(Checker *checker, AstGenericList written);

GenericId add_generic(Checker *checker, AstName name, uint32_t position);

// `inherited`, and then the type parameters among those written.
GenericList declare_generics(Checker *checker, GenericList inherited, AstGenericList written);

// Gives the type parameters from `first` on as a list of type arguments, as in `Pair<A, B>` inside `Pair` itself.
TypeListId own_arguments(Program *program, GenericList generics, uint32_t first);

uint32_t count_regions(AstGenericList written);
bool generics_have_error(const Program *program, GenericList generics);

void resolve_const_parameters(Checker *checker);

// Checks the names of all parameter lists, and resolves supertraits and bounds.
void resolve_all_bounds(Checker *checker);

// Gives a parameter or a projection its bounds ahead of its turn, so that its associated types can be found.
void resolve_bounds_early(Checker *checker, TypeId type);

// Resolves `I<arguments>`, and for a bound checks it as asked of `subject`. False after an error.
bool resolve_interface(Checker *checker, const Scope *scope, AstTypeId syntax, TypePosition position, Bound *bound);
bool resolve_bound(Checker *checker, const Scope *scope, AstTypeId syntax, TypeId subject, Bound *bound);

// Adds the bounds of `from`, whose own parameter list stands for `arguments`.
void inherit_bounds(Program *program, Generic *generic, const Generic *from, TypeListId arguments);

// regions.c

// The name, if the type is written as one identifier and no more.
Symbol bare_name(const Checker *checker, AstTypeId type);

bool is_region_in_scope(const Checker *checker, const Scope *scope, Symbol name);
void check_region_bounds(Checker *checker, const Scope *scope, AstGenericList written);

// Whether two lists bound the regions at the same positions alike.
bool have_same_region_bounds(const Checker *checker, AstGenericList one, AstGenericList other);

// resolve.c

void report_argument_count(Checker *checker, Span span, Symbol name, uint32_t wanted, uint32_t given);

// validity.c

// Makes the check now if the program is complete, and is false if it fails; otherwise keeps it for later.
bool require(Checker *checker, Obligation obligation);

// check_bounds for one parameter. Its bounds are in terms of a parameter list that `arguments` is for.
bool check_bounds_of(Checker *checker, const Generic *generic, TypeId argument, TypeListId arguments, Span span,
                     DiagCode code);
void discharge_obligations(Checker *checker);
void check_adt_sizes(Checker *checker);

// associated.c

// Pairs an impl's constants and types with those of its interface. Gives the defaults that it inherits.
typedef VEC(ConstantId) ConstantIds;
ConstantIds link_associated_members(Checker *checker, ImplId impl);
void report_stranger(Checker *checker, const Interface *interface, const char *what, AstName member);

// Once the constants are checked: their types, and the bounds of the associated types.
void check_associated_members(Checker *checker);

// dyn.c

// False after reporting the member that keeps the interface, or a supertrait, from having a `dyn` type (§37.1).
bool check_dyn_compatible(Checker *checker, InterfaceId interface, Span span);

// adts.c

void resolve_all_fields(Checker *checker);

// Gives the ADTs that `type` holds their fields ahead of the others, for a constant that an array length needs.
bool complete_early(Checker *checker, TypeId type, Span span);

// members.c

// The members of the program's struct bodies and inherent impls, which takes no type to be resolved.
void declare_own_members(Checker *checker);
void resolve_impl_targets(Checker *checker);
void declare_other_members(Checker *checker);

// conditions.c

// The declaration's own `@cfg`, or its block's.
BuildCondition declare_condition(Checker *checker, const Attributes *attributes);
void configure_function(Checker *checker, Function *function, const Attributes *attributes);
void configure_static(Checker *checker, Static *record, const Attributes *attributes);
void configure_block(Checker *checker, const AstItem *block, const Attributes *attributes);
void assume_condition(const Checker *checker, Scope *scope, BuildCondition condition);

// namesakes.c

void declare_extern_symbol(Checker *checker, FunctionId id, const AstAttribute *cname);

// Pairs the function with an earlier one that has the same name and the opposite `@cfg`. True if there is one; this
// function is then its stand-in, and gets no name of its own.
bool pair_with_namesake(Checker *checker, FunctionId id);
void check_namesakes(Checker *checker);

// c_integers.c

// What stands for a constant of an extern block in C: its name or its `@cvalue`, checked.
Symbol declare_c_value(Checker *checker, const Declaration *declaration, const AstAttribute *cvalue);
void check_asserted_constant(Checker *checker, const Constant *constant);
void collect_imported_enum(Checker *checker, Declaration declaration, bool has_header);

// c_types.c

// Reports a declaration that only a header can define, in a block that names none.
void require_header(Checker *checker, const Declaration *declaration, bool has_header);

// `struct name`, `union name`, `enum name` or the `@ctype`, checked.
Symbol spell_in_c(Checker *checker, const Declaration *declaration);
void collect_imported_type(Checker *checker, Declaration declaration, bool has_header);
void declare_alignment(Checker *checker, Adt *adt, const AstAttribute *align);

// The fields of imported types, and where other types may hold them.
void check_c_types(Checker *checker);

// False after reporting a parameter or a result that holds C state by value.
bool check_c_state_in_signature(Checker *checker, const Function *function);

// statics.c

// `has_header` is for one in an `extern` block.
void collect_static(Checker *checker, Declaration declaration, bool has_header);
void collect_c_value(Checker *checker, Declaration declaration, bool has_header); // `const NAME: T;`
void resolve_all_statics(Checker *checker);

// effects.c

// The arguments of `@effects`. False after an error.
bool read_effect_list(Checker *checker, const AstAttribute *attribute, bool is_of_extern, Effects *effects);

void declare_function_effects(Checker *checker, Function *function, const Attributes *attributes);
void declare_struct_context(Checker *checker, Adt *adt, const AstAttribute *attribute);

// Applies `@effectsOf` to the resolved parameters.
void mark_counted_parameters(Checker *checker, Function *function);

// conformance.c

// Whether a function of `impl I for T` has the signature of the interface's method.
bool check_conformance(Checker *checker, const Function *function);

// signatures.c

void resolve_signature(Checker *checker, FunctionId function);
void resolve_all_signatures(Checker *checker);

// interop.c

// False after reporting a name that is no C identifier, or a reserved one.
bool check_c_name(Checker *checker, AstName name, bool is_privileged);

// The name that a `@cname` or a `@ctype` gives, which may be one that C reserves, or else the declared one.
bool check_imported_name(Checker *checker, AstName declared, const AstAttribute *given, bool is_privileged);

// The same for a member, whose `@cname` may be a path such as `u.bytes`.
void check_member_name(Checker *checker, AstName declared, const AstAttribute *given, bool is_privileged);

// Whether it has the same representation in C, so that it may be a field or a pointee.
bool is_c_object(const Program *program, TypeId id);

// The C name that an optional string argument gives the declaration, checked and claimed.
Symbol declare_c_symbol(Checker *checker, const Declaration *declaration, const AstAttribute *attribute);

// The built-in integer type of fixed width that has this name, if any.
TypeId fixed_integer_named(const Checker *checker, Symbol name);

void declare_headers(Checker *checker, const AstAttribute *header, Span block, bool is_implied);
void declare_repr(Checker *checker, Adt *adt, const AstAttribute *repr);

// macros.c

// `@cmacro` and `@lvalue`: the first before the signature is resolved, and the second after.
void declare_macro(Checker *checker, Function *function, const Attributes *attributes);
void check_macro_parameters(Checker *checker, Function *function);

// Whether a macro calls this parameter each time that it evaluates the argument.
bool is_macro_closure(const Program *program, const Function *function, TypeId parameter);

// Reports a parameter or result of a C function pointer type that cannot cross (§29.5).
bool check_c_signature(Checker *checker, const Type *signature, Span span);

// Whether C can declare an object of the type; reports N0291 if not.
bool check_c_data(Checker *checker, TypeId type, Span span);

// Checks the types of all that crosses to C.
void check_foreign_types(Checker *checker);

#endif
