// Compares a constant template with the values that are given for it (§28.2), and warns of whatever would not be
// printed as it seems to be meant. lib/core/templates.cee reads the same placeholders when the program runs.
#include "check/body/library/library.h"
#include "support/text.h"

#include <stdlib.h>

enum { MOST_HEX_DIGITS = 16, HEXADECIMAL = 16 };

typedef struct {
    Body *body;
    Span span;           // Of the argument.
    const char *written; // What is left of its source if that is a quoted literal, and otherwise null.
    const Slot *values;
    uint32_t value_count, placeholder_count;
    bool has_unknown; // Then the number of placeholders that was meant is not known.
} Template;

// A brace of the template's text, as the source has it.
typedef struct {
    Span span;
    bool is_escaped;
} Brace;

static Brace next_brace(Template *template) {
    if (!template->written)
        return (Brace){template->span, false};
    const char *source = source_text_at(template->body->program->sources, template->span.start);
    for (;;) {
        const char *start = template->written;
        const bool is_escaped = *start == '\\', is_scalar = is_escaped && start[1] == 'u';
        const long character = is_scalar ? strtol(start + strlen("\\u{"), NULL, HEXADECIMAL) : start[is_escaped];
        template->written = is_scalar ? strchr(start, '}') + 1 : start + 1 + is_escaped;
        if (character == '{' || character == '}')
            return (Brace){{template->span.start + (uint32_t)(start - source),
                            template->span.start + (uint32_t)(template->written - source)},
                           is_escaped};
    }
}

// The length of the placeholder at the start of `text`, or 0.
static size_t placeholder_length(const char *text) {
    if (text_starts(text, "{}") || text_starts(text, "{x}") || text_starts(text, "{:x}"))
        return strcspn(text, "}") + 1;
    if (!text_starts(text, "{:0"))
        return 0;
    const char *digits = text + strlen("{:0");
    char *end = NULL;
    const bool has_width = *digits >= '1' && *digits <= '9' && strtoul(digits, &end, 10) <= MOST_HEX_DIGITS;
    return has_width && text_starts(end, "x}") ? (size_t)(end - text) + strlen("x}") : 0;
}

// The same for what is a placeholder in other languages, such as `{0}`, `{:>8}` or `{name}`.
static size_t lookalike_length(const char *text) {
    const size_t inside = *text == '{' ? strcspn(text + 1, "{} \t\n\"") : 0;
    return inside != 0 && text[1 + inside] == '}' ? inside + 2 : 0;
}

static void check_placeholder(Template *template, const char *text, Span span) {
    Body *body = template->body;
    const uint32_t position = template->placeholder_count++;
    if (template->has_unknown)
        return;
    if (position == template->value_count)
        report(body, DIAG_BAD_TEMPLATE, span, "there is no value for this '%s', so it is printed as it stands", text);
    if (position >= template->value_count || strcmp(text, "{}") == 0)
        return;
    const TypeId type = type_of(body, template->values[position].value);
    if (SAME(type, TY(BOOL)) || SAME(type, TY(STRING_VIEW)) || type_is_float(body->program, type))
        diag_help(report(body, DIAG_BAD_TEMPLATE, span, "'%s' is for an integer, and its value is a '%s'", text,
                         name_of(body, type)),
                  "write '{}'");
}

static void warn_of_unknown(Template *template, const char *text, Span span) {
    template->has_unknown = true;
    diag_help(report(template->body, DIAG_BAD_TEMPLATE, span,
                     "'%s' is not a placeholder, so it is printed as it stands", text),
              "write '{}', or for hexadecimal '{x}' or '{:08x}' with up to 16 digits%s",
              template->written ? "; a brace that is text is '\\{'" : "");
}

static void warn_of_lone_brace(const Template *template, char brace, Span span) {
    Diagnostic *diagnostic = report(template->body, DIAG_BAD_TEMPLATE, span,
                                    "this '%c' is not part of a placeholder, so it is printed as it stands", brace);
    diag_help(diagnostic, "write '\\%c' if the brace is meant", brace);
    diag_fix(diagnostic, REPAIR_CERTAIN, "keep the brace as text", span, brace == '{' ? "\\{" : "\\}");
}

// Checks what starts with the brace at `text`, and gives its length. Without values the text is a plain message, in
// which only a forgotten value is worth a warning. A lone brace is reported only where an escape can be written.
static size_t check_braces(Template *template, const char *text) {
    const Brace first = next_brace(template);
    const bool is_message = template->value_count == 0;
    const size_t known = placeholder_length(text), length = known != 0 ? known : lookalike_length(text);
    if (length == 0) {
        if (template->written && !first.is_escaped && !is_message)
            warn_of_lone_brace(template, *text, first.span);
        return 1;
    }
    const Span span = {first.span.start, next_brace(template).span.end};
    const char *whole = arena_text(template->body->arena, text, length);
    if (known != 0 && !(is_message && first.is_escaped))
        check_placeholder(template, whole, span);
    else if (!is_message && !first.is_escaped)
        warn_of_unknown(template, whole, span);
    return length;
}

static uint32_t template_position(const Function *callee) {
    uint32_t position = 0;
    while (!SAME(callee->parameters.items[position].type, TY(STRING_VIEW)))
        position++;
    return position;
}

void prepare_template(Body *body, const Function *callee, Slot *slots) {
    const uint32_t position = template_position(callee);
    const AstNode *literal = without_parentheses(body, slots[position].syntax);
    if (position + 1 < callee->parameters.count && literal->kind == AST_STRING && !literal->text.is_c_string)
        slots[position].checked = NODE(body, HIR_TEXT, TY(STRING_VIEW), literal->span, .text = literal->text.bytes);
}

void check_template(Body *body, const Function *callee, const Slot *slots) {
    const uint32_t position = template_position(callee);
    const HirNode *value = node_at(body, slots[position].value);
    if (value->kind != HIR_TEXT || !body->scope.package->is_editable)
        return;
    const AstNode *argument = without_parentheses(body, slots[position].syntax);
    const char *source = source_text_at(body->program->sources, argument->span.start);
    Template template = {
        .body = body,
        .span = argument->span,
        .written = argument->kind == AST_STRING && !text_starts(source, "\"\"\"") ? source : NULL,
        .values = slots + position + 1,
        .value_count = callee->parameters.count - position - 1,
    };
    const char *text = text_of(body, value->text), *end = text + symbol_length(body->program->interner, value->text);
    while (text < end)
        text += *text == '{' || *text == '}' ? check_braces(&template, text) : 1;
    if (!template.has_unknown && template.placeholder_count < template.value_count)
        diag_help(report(body, DIAG_BAD_TEMPLATE, span_of(body, template.values[template.placeholder_count].value),
                         "the template has no placeholder for this value, so it is printed after the text"),
                  "write '{}' where it belongs");
}
