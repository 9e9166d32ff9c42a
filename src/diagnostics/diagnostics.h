// Collecting diagnostics. Nothing is printed here: render.h shows them once a run has ended.
#ifndef DIAGNOSTICS_DIAGNOSTICS_H
#define DIAGNOSTICS_DIAGNOSTICS_H

#include "diagnostics/catalogue.h"
#include "diagnostics/source.h"
#include "support/map.h"

typedef struct {
    Span span; // Empty at position 0 for a note that has no place.
    const char *message;
} DiagNote;

typedef struct {
    Span span;
    const char *replacement;
} DiagEdit;

// Whether a repair may be made without being looked at (docs/tools.md).
typedef enum {
    REPAIR_CERTAIN, // It only spells out the one thing that the code can mean, even if a file of the program is
                    // missing.
    REPAIR_GUESS,   // It chooses what the program does: which name is meant, or what happens to a value.
} Applicability;

// Its edits are made together, and do not overlap.
typedef struct {
    Applicability applicability;
    const char *title;
    VEC(DiagEdit) edits;
} DiagFix;

typedef struct {
    Arena *arena;
    DiagCode code;
    bool is_error;
    Span span;
    const char *message;
    const char *label; // Shown under the marked span; may be null.
    const char *help;  // May be null.
    VEC(DiagNote) notes;
    VEC(DiagFix) fixes;
} Diagnostic;

typedef struct {
    Arena *arena;
    VEC(Diagnostic *) list; // In the order found.
    uint32_t error_count;   // Also counts repeats, so a pass can tell whether it failed by comparing two readings.
    bool deny_warnings;
    Span quiet;         // A warning that starts in this is dropped: it is about the dependencies' files.
    bool is_for_fixing; // A pass may go on as if a certain repair were made, so that one round finds them all.
    Map seen;
} Diagnostics;

// A second report of one code and message at one place is dropped, and so is a warning's or error's decoration then:
// the result is never null, and is always safe to add to.
Diagnostic *diag_report(Diagnostics *diagnostics, DiagCode code, Span span, const char *format, ...) PRINTF_LIKE(4, 5);
Diagnostic *diag_vreport(Diagnostics *diagnostics, DiagCode code, Span span, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);

void diag_label(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2, 3);
void diag_note(Diagnostic *diagnostic, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_help(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2, 3);
void diag_fix(Diagnostic *diagnostic, Applicability applicability, const char *title, Span span,
              const char *replacement);

// Another edit of the latest fix.
void diag_edit(Diagnostic *diagnostic, Span span, const char *replacement);

// Adds everything in `from`, which must share the arena of `to`.
void diag_append(Diagnostics *to, const Diagnostics *from);

typedef LIST(const Diagnostic *) DiagnosticList;

// By place, then in the order found. Those without a place come last.
DiagnosticList diag_sorted(const Diagnostics *diagnostics, Arena *arena);

#endif
