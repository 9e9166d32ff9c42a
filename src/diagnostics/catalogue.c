// The meaning of each code. The switch has no default, so a code without a summary does not compile.
#include "diagnostics/catalogue.h"

#include "support/base.h"

const char *diag_summary(DiagCode code) {
    switch (code) {
    case DIAG_UNEXPECTED_CHARACTER:
        return "a character that starts no token, or text that is not UTF-8";
    case DIAG_UNTERMINATED_COMMENT:
        return "a block comment is never closed";
    case DIAG_LITERAL_TOO_WIDE:
        return "an integer literal needs more than 64 bits";
    case DIAG_UNTERMINATED_STRING:
        return "a string literal is never closed";
    case DIAG_BAD_ESCAPE:
        return "an escape that the language does not have, or a NUL in a C string";
    case DIAG_BAD_CHARACTER_LITERAL:
        return "a character literal does not hold exactly one character";
    case DIAG_BAD_DIGIT:
        return "a digit outside the literal's base, or a base prefix without digits";
    case DIAG_BAD_SUFFIX:
        return "a number ends in something other than a type it can have";
    case DIAG_BAD_SEPARATOR:
        return "a '_' in a number is not between two digits";
    case DIAG_BAD_RAW_STRING:
        return "a raw string has text on its opening line, or a line indented too little";
    case DIAG_EXPECTED_TOKEN:
        return "the grammar needs another token here";
    case DIAG_EXPECTED_ITEM:
        return "something other than an item stands at the top level";
    case DIAG_EXPECTED_EXPRESSION:
        return "an expression is missing";
    case DIAG_CHAINED_COMPARISON:
        return "one comparison is the operand of another, without parentheses";
    case DIAG_BAD_ASSIGNMENT_TARGET:
        return "the left of an assignment is not a name, 'this', a member or an element";
    case DIAG_EXPECTED_TYPE:
        return "a type is missing, or 'Self' is used where it names none";
    case DIAG_LATE_NAMESPACE:
        return "'namespace' is not the first thing in its file";
    case DIAG_EXPECTED_MEMBER:
        return "something other than a member stands in a struct or union";
    case DIAG_EXPECTED_PATTERN:
        return "a pattern is missing";
    case DIAG_LATE_IMPORT:
        return "an 'import' follows an item";
    case DIAG_TOO_DEEP:
        return "the source nests more than 1,000 levels deep";
    case DIAG_UNKNOWN_NAME:
        return "a name that nothing in scope has";
    case DIAG_DUPLICATE_ITEM:
        return "two items, type parameters or C symbols share a name";
    case DIAG_DUPLICATE_PARAMETER:
        return "two parameters share a name";
    case DIAG_SHADOWED_LOCAL:
        return "a local takes the name of another that is still in scope";
    case DIAG_UNKNOWN_TYPE:
        return "a name that is not a type or interface, or has the wrong number of type arguments";
    case DIAG_TYPE_MISMATCH:
        return "a value or pattern has another type than its place needs";
    case DIAG_LITERAL_OUT_OF_RANGE:
        return "a literal is not a value of its type";
    case DIAG_BAD_OPERAND:
        return "an operator is applied to types that do not have it";
    case DIAG_BAD_CAST:
        return "'as' cannot make this conversion without loss";
    case DIAG_ARGUMENT_COUNT:
        return "too many or too few arguments";
    case DIAG_NOT_CALLABLE:
        return "a call of something that is not a function, or a function used as a value";
    case DIAG_IMMUTABLE_ASSIGNMENT:
        return "an assignment to something that cannot change";
    case DIAG_UNINITIALISED:
        return "a variable is read where it may have no value yet";
    case DIAG_REACHABLE_END:
        return "control can reach the end of a block that must be left earlier";
    case DIAG_OUTSIDE_LOOP:
        return "'break' or 'continue' has no loop around it";
    case DIAG_BAD_RETURN:
        return "a 'return' does not agree with the function's result type";
    case DIAG_UNSUPPORTED:
        return "a construct that this compiler does not support yet";
    case DIAG_NOT_CONSTANT:
        return "a constant's value cannot be worked out at compile time";
    case DIAG_CONSTANT_CYCLE:
        return "a constant is defined through itself";
    case DIAG_BAD_MAIN:
        return "'main' has a signature that an entry point cannot have";
    case DIAG_LET_WITHOUT_VALUE:
        return "a 'let' is given no value";
    case DIAG_VAR_WITHOUT_TYPE:
        return "a 'var' has neither a type nor a value";
    case DIAG_BAD_INSTANCE:
        return "generic code is not valid for the type arguments that it is given";
    case DIAG_VOID_VALUE:
        return "an expression that gives no value is used as one";
    case DIAG_UNUSED_EXPRESSION:
        return "a statement computes a value and does nothing with it";
    case DIAG_MISPLACED_VOID:
        return "'void' or 'never' stands where values must exist";
    case DIAG_RECURSIVE_TYPE:
        return "a type holds itself by value, or an interface extends itself";
    case DIAG_DUPLICATE_MEMBER:
        return "two members of one type share a name";
    case DIAG_MISSING_FIELD:
        return "a struct literal or pattern leaves out a field";
    case DIAG_UNKNOWN_FIELD:
        return "a field or variant that the type does not have";
    case DIAG_DUPLICATE_FIELD:
        return "a struct literal or pattern names a field twice";
    case DIAG_MISPLACED_THIS:
        return "'this' is used outside a method";
    case DIAG_RECEIVER_MISMATCH:
        return "a method is called on a type, or a type's function on a value";
    case DIAG_NO_MEMBERS:
        return "a member is asked of a type that has no such members";
    case DIAG_BRANCH_WITHOUT_VALUE:
        return "a branch of an 'if' or 'match' expression can end without a value";
    case DIAG_UNTYPED_CLOSURE:
        return "a closure's parameter or result has no type";
    case DIAG_WRITE_WHILE_BORROWED:
        return "a place is assigned or moved while it is borrowed";
    case DIAG_BORROW_CONFLICT:
        return "two loans of one place overlap, and one is mutable";
    case DIAG_READ_WHILE_BORROWED:
        return "a place is read while it is mutably borrowed";
    case DIAG_ENDS_WHILE_BORROWED:
        return "a value ends while a reference to it is still needed";
    case DIAG_RETURNS_LOCAL:
        return "a result refers to storage that ends with the call";
    case DIAG_RETURN_SOURCE:
        return "a result borrows from something that the signature does not name";
    case DIAG_MISPLACED_REFERENCE:
        return "a reference or other scoped type stands where it could outlive its loan";
    case DIAG_NOT_A_PLACE:
        return "a borrow of a value that has no place";
    case DIAG_IMMUTABLE_BORROW:
        return "a mutable borrow of something that cannot change";
    case DIAG_MUT_MARKER:
        return "an argument lacks the 'mut' that its parameter needs, or has one too many";
    case DIAG_USE_AFTER_MOVE:
        return "a value is used where it may have been moved away";
    case DIAG_MOVE_THROUGH_REFERENCE:
        return "a move out of something that is only borrowed, or out of an array";
    case DIAG_MOVE_OUT_OF_DROP:
        return "a move out of a field of a struct that has a 'drop' block";
    case DIAG_MOVE_OUT_OF_USING:
        return "a move out of a 'using' binding";
    case DIAG_EXIT_FROM_DEFER:
        return "a deferred statement tries to leave, or to defer";
    case DIAG_NOT_EXHAUSTIVE:
        return "some value matches none of the patterns";
    case DIAG_UNREACHABLE_ARM:
        return "earlier patterns leave nothing for an arm or alternative to match";
    case DIAG_BAD_ARRAY:
        return "an array's length, size or element type is not allowed";
    case DIAG_NEEDS_EXPECTED_TYPE:
        return "'Ok', 'Err' or 'null' stands where nothing gives it its type";
    case DIAG_CANNOT_PROPAGATE:
        return "'?' passes on a failure that the function cannot return";
    case DIAG_NOT_FALLIBLE:
        return "'?', '!' or '?\?' on a value that cannot fail, or a malformed '@from'";
    case DIAG_NOT_AN_ALLOCATOR:
        return "a box's allocator is not a struct without fields that implements 'Allocator'";
    case DIAG_UNFIT_FOR_REGION:
        return "a region cannot hold a value that needs drop or holds a loan";
    case DIAG_CANNOT_INFER:
        return "nothing determines a type argument";
    case DIAG_INSTANTIATION_LIMIT:
        return "generic instances nest more than 64 deep";
    case DIAG_BAD_IMPL:
        return "an 'impl' disagrees with its interface, or overlaps another";
    case DIAG_UNMET_BOUND:
        return "a type lacks a bound that is required of it";
    case DIAG_SCOPED_FIELD:
        return "a type without a region parameter has a field that holds loans";
    case DIAG_STORE_WITHOUT_FLOW:
        return "a loan is stored where the signature does not let it go";
    case DIAG_BAD_REGION:
        return "a region is unknown, misplaced or miscounted";
    case DIAG_SCOPED_ARGUMENT:
        return "a type argument holds loans where the generic cannot allow them";
    case DIAG_NEEDS_UNSAFE:
        return "an unsafe operation outside 'unsafe'";
    case DIAG_BAD_POINTEE:
        return "a raw pointer to a type that cannot be pointed to";
    case DIAG_BAD_POINTER_OPERATION:
        return "an access that this kind of raw pointer does not allow";
    case DIAG_MISSING_SAFETY:
        return "a function that uses 'unsafe' has no 'Safety:' line in its doc comment";
    case DIAG_BAD_ATTRIBUTE:
        return "an attribute or extern declaration is unknown, misplaced or malformed";
    case DIAG_NOT_FFI_SAFE:
        return "a type that C cannot be given, or give back";
    case DIAG_BAD_C_NAME:
        return "a name that cannot be used in C";
    case DIAG_C_STATE:
        return "a type that C lays out is used as a value, or a pointer or size member of one is borrowed";
    case DIAG_FORBIDDEN_SPIN:
        return "a plain spin lock is taken where an interrupt may wait for it";
    case DIAG_RISKY_SPIN:
        return "a plain spin lock is taken where an interrupt may wait for it, under CosmoOS";
    case DIAG_BAD_EFFECTS_OF:
        return "'@effectsOf' names something other than a function or closure parameter";
    case DIAG_BAD_OFFSET_OF:
        return "'offsetOf' does not name a field of a struct";
    case DIAG_MISPLACED_CALLER_ADDRESS:
        return "'callerAddress()' is outside an exported function's own body";
    case DIAG_MISPLACED_AWAIT:
        return "'await' is outside an async function or closure";
    case DIAG_MISPLACED_TASK:
        return "a task is not awaited, run or spawned, or what is awaited is not a task";
    case DIAG_AWAIT_CYCLE:
        return "a task awaits itself, so its frame would contain itself";
    case DIAG_CHILD_BORROWS_BODY:
        return "a child of a scope borrows a local of the scope's body";
    case DIAG_LIBRARY_PRIMITIVE:
        return "a program calls a primitive of the executor";
    case DIAG_CHILD_HOLDS_LOAN:
        return "a child of a task set captures a loan";
    case DIAG_BAD_VARIADIC_ARGUMENT:
        return "a further argument of a variadic C function has a type that C would change or cannot take";
    case DIAG_BAD_TEST:
        return "a '@test' function has the wrong form, or is used by other code";
    case DIAG_UNCONFIGURED_USE:
        return "something that only some builds have is used where its condition is not known to hold";
    case DIAG_BAD_UNION_MEMBER:
        return "a member of a C union has a type that not every bit pattern is a value of";
    case DIAG_HOSTED_ONLY:
        return "a freestanding program uses something of the hosted profile";
    case DIAG_FORBIDDEN_EFFECT:
        return "code may have an effect that is not allowed where it is used";
    case DIAG_PRIVATE:
        return "something 'private' is named from another file";
    case DIAG_FLOAT_DISABLED:
        return "floating point is used under '--no-float'";
    case DIAG_NOT_A_FUNCTION_VALUE:
        return "a function that cannot be a value is used as one";
    case DIAG_FUNCTION_CONVERSION:
        return "a function value or closure may do more than the expected type allows";
    case DIAG_NO_MAIN:
        return "an executable is asked of a program that has no 'main'";
    case DIAG_UNKNOWN_PACKAGE:
        return "a package that is not a dependency";
    case DIAG_NO_SUCH_ITEM:
        return "a dependency has no item of that name";
    case DIAG_AMBIGUOUS_IMPORT:
        return "two imports give the same name";
    case DIAG_HIDDEN_TYPE:
        return "a public signature names a type that its users cannot see";
    case DIAG_DEPENDENCY_NAME:
        return "an item or a type parameter has the name of a dependency";
    case DIAG_NOT_PUBLIC:
        return "something of another package is not 'public'";
    case DIAG_BAD_TOML:
        return "a manifest or a lock file cannot be read";
    case DIAG_BAD_MANIFEST_FIELD:
        return "a field of a manifest is missing, unknown or invalid";
    case DIAG_MISSING_DEPENDENCY:
        return "a dependency is not where the manifest says";
    case DIAG_CANNOT_FETCH:
        return "a repository, a commit or an index cannot be fetched";
    case DIAG_STALE_LOCK:
        return "the lock file is missing or does not match the manifest";
    case DIAG_CHANGED_CHECKOUT:
        return "a fetched package is not the one that was recorded";
    case DIAG_TWO_SOURCES:
        return "one package comes from two sources";
    case DIAG_DEPENDENCY_CYCLE:
        return "a package depends on itself";
    case DIAG_BAD_VERSION:
        return "a version, a requirement or an entry of an index is invalid";
    case DIAG_NO_VERSION:
        return "no choice of versions meets every requirement";
    case DIAG_UNPUBLISHABLE:
        return "a package cannot be published as it is";
    case DIAG_MISPLACED_DYN:
        return "a 'dyn' type is not behind a reference or in a box";
    case DIAG_NOT_DYN_COMPATIBLE:
        return "an interface has a member that a 'dyn' value cannot answer";
    case DIAG_SCOPED_CAPTURE:
        return "a 'move' closure captures a value that holds a loan";
    case DIAG_MISPLACED_MOVE_CLOSURE:
        return "a 'move' closure is neither boxed nor given to a thread";
    case DIAG_BAD_BIT_FIELD:
        return "a bit-field's width or value does not fit";
    case DIAG_UNLENDABLE_MEMBER:
        return "a bit-field or a packed field is borrowed";
    case DIAG_BAD_MODULE_DESCRIPTION:
        return "a Linux module is described wrongly";
    case DIAG_SECTION_CONFLICT:
        return "a section would be both read-only and writable";
    case DIAG_NOT_BARE_METAL:
        return "a hook or an interrupt handler needs a program that owns its processor";
    case DIAG_BAD_HANDLER:
        return "a hook or an interrupt handler has the wrong signature";
    case DIAG_BAD_MACRO:
        return "a macro cannot take this parameter";
    case DIAG_NOT_THREAD_SAFE:
        return "a type that is not Send or not Share is used where one must be";
    case DIAG_BAD_STATIC:
        return "a static is generic or local, or its type may not be shared";
    case DIAG_BAD_INITIALISER:
        return "something is not a static initialiser, or is used outside one";
    case DIAG_SCOPED_CELL:
        return "a cell of a type that holds a loan";
    case DIAG_BAD_CONST_PARAMETER:
        return "a const parameter is not a 'bool', an integer or an enum without payloads";
    case DIAG_LENGTH_NOT_CONSTANT:
        return "an array length or constant argument is known only at run time";
    case DIAG_WRONG_ARGUMENT_KIND:
        return "a value is given for a type parameter, or a type for a constant one";
    case DIAG_GUARD_CHANGES_SCRUTINEE:
        return "a guard moves or changes the value being matched";
    case DIAG_ALTERNATIVES_DIFFER:
        return "the alternatives of a pattern do not bind the same names alike";
    case DIAG_EMPTY_RANGE:
        return "a range pattern holds no value";
    case DIAG_BAD_CONSTANT_PATTERN:
        return "a name in a pattern is not an integer or 'bool' constant";
    case DIAG_MISPLACED_BINDING:
        return "'is' binds a name where the test may have failed";
    case DIAG_IMPURE_DEBUG_ASSERT:
        return "the arguments of 'debugAssert' may change something, which a release build would not";
    case DIAG_EMBED_NOT_TEXT:
        return "the file of an 'embedText' is not UTF-8";
    case DIAG_BAD_EMBED:
        return "a path does not lead to a file that may be embedded";
    case DIAG_NOT_ZEROABLE:
        return "'Secret.wipe' is given a type of which zeros may not be a value";
    case DIAG_UNINTERPOLATED_NAME:
        return "a string has '{name}' in it, which is not replaced";
    case DIAG_HIDDEN_DEPENDENCY:
        return "a local hides the dependency whose item seems to be meant";
    case DIAG_UNUSED_RESULT:
        return "the 'Result' of a call is dropped unread";
    case DIAG_COPY_CHANGED_IN_CLOSURE:
        return "a 'move' closure changes its copy of a variable that is read afterwards";
    case DIAG_IRREFUTABLE_TEST:
        return "a test whose pattern matches every value";
    case DIAG_BAD_MODULE_ENTRY:
        return "a module lacks an entry point, or has one with the wrong signature";
    case DIAG_FIELD_NAME_TAKEN:
        return "the exports header has a field whose name is a macro or a keyword in C";
    case DIAG_CELL_GUARD_ACROSS_AWAIT:
        return "the guard of a 'RefCell' is held across an 'await'";
    case DIAG_STEPS_NOT_ENDED:
        return "a chain of appending steps does not end with 'done()'";
    case DIAG_ITERATOR_COPIED:
        return "a 'for' loop advances its copy of an iterator that is read afterwards";
    case DIAG_MAY_PANIC:
        return "a '@noPanic' function may panic";
    case DIAG_UNSAFE_FORBIDDEN:
        return "'unsafe', or C's data without a header, in a program that is compiled with '--forbid-unsafe'";
    case DIAG_DIRECTION_CONTROL:
        return "an invisible character that changes the direction of text";
    case DIAG_UNPROVED_PROMISE:
        return "a generic '@noPanic' function has no instance, and so is not proved";
    case DIAG_BAD_TEMPLATE:
        return "a template has an unknown placeholder or a lone brace, or does not fit its values";
    case DIAG_LACKING_ATOMIC:
        return "an atomic operation that the processor has no instruction for";
    case DIAG_LEADING_ZERO:
        return "a decimal literal that C would read as octal";
    case DIAG_LIMIT:
        return "the program passes a limit of this compiler";
    case DIAG_NONE:
        break;
    }
    UNREACHABLE();
}
