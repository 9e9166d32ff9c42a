// Filling the holes of forms (forms.h). Types are kept right, and so, mostly, is mutability; what is moved or lent is
// not followed at all. A place that is wanted and does not exist is declared on a line before the current one.
#include "draft.h"

#include "forms.h"
#include "support/text.h"

enum {
    MAX_DEPTH = 5, // Forms within this many others are the plainest.
    MAX_NESTING = 24,
};

bool line_opens(const Line *line) {
    return line->text[strlen(line->text) - 1] == '{';
}

bool line_closes(const Line *line) {
    return line->text[0] == '}';
}

static Block block_opened_by(const Draft *draft, const Line *line) {
    Block block = line->signature ? (Block){.can_return = true} : VEC_LAST(&draft->blocks);
    block.first_variable = draft->variables.count;
    block.is_bare = line->text[0] == '{';
    block.holds_arms = text_starts(line->text, "match");
    if (text_starts(line->text, "for") || text_starts(line->text, "while"))
        block.is_in_loop = true;
    if (text_starts(line->text, "defer") || text_starts(line->text, "let"))
        block.is_in_loop = block.can_return = false;
    return block;
}

void draft_pass(Draft *draft, const Line *line) {
    if (line_closes(line))
        draft->variables.count = VEC_POP(&draft->blocks).first_variable;
    if (line->signature)
        VEC_PUSH(draft->arena, &draft->functions, line->signature);
    if (line_opens(line)) {
        const Block block = block_opened_by(draft, line);
        VEC_PUSH(draft->arena, &draft->blocks, block);
    }
    FOR_EACH (const Variable, variable, line->declared)
        VEC_PUSH(draft->arena, &draft->variables, *variable);
    draft->has_returned = text_starts(line->text, "return");
}

bool draft_can_hold_statement(const Draft *draft) {
    return draft->blocks.count != 0 && !VEC_LAST(&draft->blocks).holds_arms && !draft->has_returned;
}

void draft_end_line(Draft *draft, const Signature *signature) {
    draft->text.length -= draft->text.length != 0 && draft->text.bytes[draft->text.length - 1] == ' ';
    const Line line = {buffer_string(&draft->text), draft->bound, signature};
    draft->text = (Buffer){.arena = draft->arena};
    draft->bound = (Variables){0};
    if (draft->is_stuck)
        return;
    VEC_PUSH(draft->arena, &draft->lines, line);
    draft_pass(draft, &line);
}

static bool chance(Draft *draft, size_t one_in) {
    return random_below(draft->random, one_in) == 0;
}

static bool is_rebindable(ShapeRef shape) {
    return !shape_is_reference(shape) || shape->kind == SHAPE_SLICE;
}

Variable draft_name(Draft *draft, ShapeRef shape, bool is_mutable) {
    const char *name = arena_format(draft->arena, "v%u", ++*draft->name_count);
    buffer_text(&draft->text, name);
    return variable_make(draft->shapes, name, shape, is_mutable);
}

// Choosing places.

// `role` is the letter of a hole. Now and then a place is taken that the checker must refuse for it.
static bool fits(const Place *place, char role, ShapeRef shape, bool is_careless) {
    const ShapeKind kind = place->shape->kind;
    const bool is_exclusive = shape_is_exclusive(place->shape);
    const bool is_mutable = is_exclusive ? !place->is_shared : place->is_mutable;
    if (role == 'q' || role == 'Q')
        return place->shape->first == shape && (role == 'q' || (is_mutable && kind != SHAPE_SLICE)) &&
               (kind == SHAPE_ARRAY || kind == SHAPE_VECTOR || kind == SHAPE_SLICE || kind == SHAPE_SLICE_MUT);
    if (place->shape != shape)
        return false;
    if (role == 'o')
        return place->is_movable && is_mutable && !strchr(place->text, '.');
    if (role == 'p' || is_careless)
        return true;
    if (role == 'e')
        return shape->is_copy || (is_exclusive ? is_mutable : place->is_movable);
    return role == 'm' ? is_mutable : place->is_assignable;
}

typedef VEC(const Place *) PlaceChoice;

static PlaceChoice visible_places(Draft *draft) {
    PlaceChoice places = {0};
    const Variables lists[] = {draft->variables, draft->bound};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (const Variable, variable, lists[i])
            FOR_EACH (const Place, place, variable->places)
                VEC_PUSH(draft->arena, &places, place);
    return places;
}

// Newer names are the likelier.
static const Place *choose_place(Draft *draft, PlaceChoice places) {
    if (places.count == 0)
        return NULL;
    const size_t skipped = chance(draft, 2) ? random_below(draft->random, places.count) : 0;
    return places.items[skipped + random_below(draft->random, places.count - skipped)];
}

static const Place *find_place(Draft *draft, char role, ShapeRef shape) {
    const bool is_careless = chance(draft, 32);
    PlaceChoice places = visible_places(draft);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < places.count; i++)
        if (fits(places.items[i], role, shape, is_careless) && (role == 'a' || places.items[i] != draft->last_place))
            places.items[kept++] = places.items[i];
    places.count = kept;
    return draft->last_place = choose_place(draft, places);
}

// Gives the new variable's places, or null.
static const Place *declare_before(Draft *draft, ShapeRef shape) {
    const Buffer text = draft->text;
    const Variables bound = draft->bound;
    if (!shape || draft->declares_nothing || !draft_can_hold_statement(draft) ||
        (text.length != 0 && text.bytes[0] == '}'))
        return NULL;
    draft->text = (Buffer){.arena = draft->arena};
    draft->bound = (Variables){0};
    draft_form(draft, is_rebindable(shape) ? "var $Vt: $Tt = $et;$D\n" : "let $Nt: $Tt = $et;$D\n", shape);
    draft->text = text;
    draft->bound = bound;
    return draft->is_stuck ? NULL : VEC_LAST(&draft->variables).places.items;
}

// A number is best kept in a box, which can be freed under a reference.
static const Place *declare_place(Draft *draft, char role, ShapeRef shape) {
    if (role == 'q' || role == 'Q')
        return declare_before(
            draft,
            shape_make(draft->shapes, shape->is_copy && chance(draft, 2) ? SHAPE_ARRAY : SHAPE_VECTOR, shape, NULL));
    if (shape->kind != SHAPE_INT)
        return role != 'a' || is_rebindable(shape) ? declare_before(draft, shape) : NULL;
    const Place *owner = declare_before(draft, shape_make(draft->shapes, SHAPE_OWN, NULL, NULL));
    return owner ? owner + 1 : NULL;
}

// In a bare block, what is lent is mostly new, so that it ends before what it is stored in.
static bool wants_new_place(Draft *draft, ShapeRef shape) {
    const bool is_rare = VEC_LAST(&draft->functions)->parameters.count != 0;
    return !shape->is_generic && !draft->declares_nothing && (!is_rare || chance(draft, 4)) &&
           chance(draft, !VEC_LAST(&draft->blocks).is_bare ? 5
                         : shape->is_scoped                ? 8
                                                           : 2);
}

static void write_place(Draft *draft, char role, ShapeRef shape) {
    const Place *place = find_place(draft, role, shape);
    if (!place || (role != 'a' && wants_new_place(draft, shape)))
        place = declare_place(draft, role, shape);
    draft->is_stuck |= !place;
    if (place)
        buffer_text(&draft->text, place->text);
}

// Choosing forms.

static const Form *choose_form(Draft *draft, Forms forms, ShapeRef about) {
    const Form *chosen = NULL;
    size_t total = 0;
    for (const Form *form = forms.items; form != forms.items + forms.count; form++) {
        if (form->about != SHAPE_ANY && (!about || form->about != about->kind))
            continue;
        total += form->weight;
        if (random_below(draft->random, total) < form->weight)
            chosen = form;
    }
    return chosen;
}

// Mostly one that some place has, and seldom a mere number.
static ShapeRef choose_subject(Draft *draft) {
    const PlaceChoice places = visible_places(draft);
    const Place *place = choose_place(draft, places);
    for (int tries = 0; place && !place->shape->is_scoped && tries < (place->shape->kind == SHAPE_INT ? 4 : 1); tries++)
        place = choose_place(draft, places);
    return place && !chance(draft, 8) ? place->shape : shape_from_pool(draft->shapes);
}

static void write_any(Draft *draft, Forms forms, ShapeRef about) {
    const Form *form = choose_form(draft, forms, about);
    draft->is_stuck |= !form;
    if (form)
        draft_form(draft, form->text, about);
}

// The names that it binds end with it.
static void write_within_line(Draft *draft, Forms forms, ShapeRef about) {
    const uint32_t bound_count = draft->bound.count;
    write_any(draft, forms, about);
    draft->bound.count = bound_count;
}

void draft_statement(Draft *draft) {
    if (draft->depth >= MAX_DEPTH)
        draft_form(draft, "$s\n", NULL);
    else if (VEC_LAST(&draft->functions)->result && chance(draft, 4))
        draft_form(draft, "if ($c) {\n$j\n}\n", NULL);
    else
        write_any(draft, STATEMENTS, choose_subject(draft));
}

void draft_store(Draft *draft) {
    const PlaceChoice places = visible_places(draft);
    ShapeRef shape = NULL;
    for (uint32_t i = 0, count = 0; i < places.count; i++)
        if (places.items[i]->is_assignable && places.items[i]->shape->is_scoped && chance(draft, ++count))
            shape = places.items[i]->shape;
    const bool is_enclosed = chance(draft, 2);
    draft_form(draft, is_enclosed ? "{\n" : "", NULL);
    write_any(draft, STORES, shape);
    draft_form(draft, is_enclosed ? "}\n" : "", NULL);
}

static void write_new_place(Draft *draft, ShapeRef shape) {
    const Place *place = declare_before(draft, shape);
    draft->is_stuck |= !place;
    if (place)
        buffer_text(&draft->text, place->text);
}

// A function with parameters mostly passes on what it was given, since little else may leave it.
static bool wants_literal(Draft *draft, ShapeRef shape) {
    if (!shape->is_scoped)
        return !chance(draft, 3);
    return VEC_LAST(&draft->functions)->parameters.count != 0 ? chance(draft, 3) : !chance(draft, 3);
}

static void write_value(Draft *draft, ShapeRef shape) {
    if (draft->depth < MAX_DEPTH && chance(draft, shape->is_scoped ? 4 : 8)) {
        write_within_line(draft, EXPRESSIONS, shape);
        return;
    }
    const Place *place = find_place(draft, 'e', shape);
    if (shape->is_scoped && chance(draft, 2) && wants_new_place(draft, shape))
        write_new_place(draft, shape);
    else if (place && (shape->kind == SHAPE_PARAMETER || !wants_literal(draft, shape)))
        buffer_text(&draft->text, place->text);
    else
        write_within_line(draft, LITERALS, shape);
}

static void write_argument(Draft *draft, ShapeRef shape) {
    if (shape->kind == SHAPE_MUTABLE && !chance(draft, 3))
        draft_form(draft, "mut $m1", shape);
    else
        write_value(draft, shape);
}

static ShapeRef result_of(Draft *draft, const Signature *callee) {
    return shape_substitute(draft->shapes, callee->result, callee->argument);
}

// With a null `result`, any.
static const Signature *choose_callee(Draft *draft, ShapeRef result) {
    const Signature *callee = NULL;
    for (uint32_t i = 0, count = 0; i + 1 < draft->functions.count; i++)
        if ((!result || result_of(draft, draft->functions.items[i]) == result) && chance(draft, ++count))
            callee = draft->functions.items[i];
    draft->is_stuck |= !callee;
    return callee;
}

static void write_call(Draft *draft, const Signature *callee) {
    if (!callee)
        return;
    buffer_text(&draft->text, callee->name);
    draft_form(draft, callee->argument ? "$It(k" : "(k", callee->argument);
    FOR_EACH (const ShapeRef, parameter, callee->parameters)
        draft_form(draft, ", $gt", shape_substitute(draft->shapes, *parameter, callee->argument));
    buffer_char(&draft->text, ')');
}

static void write_call_statement(Draft *draft, const Signature *callee) {
    ShapeRef result = callee ? result_of(draft, callee) : NULL;
    const bool is_kept = result && !chance(draft, 4), is_wrapped = is_kept && !is_rebindable(result);
    draft_form(draft, is_wrapped ? "$aot = Some(" : is_kept ? "$at = " : result ? "let _ = " : "", result);
    write_call(draft, callee);
    buffer_text(&draft->text, is_wrapped ? ");" : ";");
}

// Declares what a callee could store into by way of a value of the shape.
static void declare_targets(Draft *draft, ShapeRef shape) {
    if (!shape || !shape->is_scoped || shape->is_copy)
        return;
    if (shape->kind == SHAPE_MUTABLE && shape->first->is_scoped && (shape->first->is_copy || chance(draft, 2))) {
        (void)declare_before(draft, shape->first);
        return;
    }
    declare_targets(draft, shape->first);
    declare_targets(draft, shape->second);
    FOR_EACH (const ShapeRef, field, shape->fields)
        declare_targets(draft, *field);
}

// What it may store into outlasts the block that the call and its other arguments are in.
void draft_newest_call(Draft *draft) {
    const Signature *callee = draft->functions.items[draft->functions.count - 2];
    ShapeRef result = result_of(draft, callee);
    FOR_EACH (const ShapeRef, parameter, callee->parameters)
        declare_targets(draft, shape_substitute(draft->shapes, *parameter, callee->argument));
    if (result && chance(draft, 2)) {
        draft_form(draft, "let $Nt: $Tt = $Ct;$D\n", result);
        return;
    }
    if (result)
        (void)declare_before(draft,
                             is_rebindable(result) ? result : shape_make(draft->shapes, SHAPE_OPTIONAL, result, NULL));
    draft_form(draft, "{\n", NULL);
    write_call_statement(draft, callee);
    draft_form(draft, "\n}\n", NULL);
}

static void write_jump(Draft *draft) {
    const Block block = VEC_LAST(&draft->blocks);
    ShapeRef result = VEC_LAST(&draft->functions)->result;
    draft->is_stuck |= (!block.is_in_loop && !block.can_return) || strstr(buffer_string(&draft->text), ") => {");
    if (block.is_in_loop && (!block.can_return || !chance(draft, 4)))
        buffer_text(&draft->text, chance(draft, 2) ? "break;" : "continue;");
    else
        draft_form(draft, result ? "return $et;" : "return;", result);
}

static void write_fields(Draft *draft, ShapeRef shape, const char *form) {
    for (uint32_t i = 0; i < shape->fields.count; i++) {
        buffer_format(&draft->text, "%sf%u: ", i == 0 ? "" : ", ", i);
        draft_form(draft, form, shape->fields.items[i]);
    }
}

// Type arguments in an expression cannot have parentheses, so those are left to inference.
static void write_in_expression(Draft *draft, ShapeRef shape, bool is_argument) {
    Buffer spelling = {.arena = draft->arena};
    shape_write(&spelling, shape, NULL);
    const char *text = buffer_string(&spelling);
    if (!strchr(text, '('))
        buffer_format(&draft->text, is_argument ? "<%s>" : "%s", text);
    else if (!is_argument)
        buffer_bytes(&draft->text, text, strcspn(text, "<"));
}

// Filling holes.

typedef struct {
    const char *rest;
    ShapeRef about, other;
    Variable named;
    uint32_t bound_count; // When the form began.
} Filling;

static ShapeRef read_shape(Draft *draft, Filling *filling) {
    static const char letters[] = "iwrmoavcs";
    static const ShapeKind kinds[] = {SHAPE_INT,   SHAPE_OWN,    SHAPE_SHARED, SHAPE_MUTABLE, SHAPE_OPTIONAL,
                                      SHAPE_ARRAY, SHAPE_VECTOR, SHAPE_CELL,   SHAPE_SLICE};
    const char letter = *filling->rest++;
    if (letter == 'x')
        return filling->other = filling->other ? filling->other : shape_from_pool(draft->shapes);
    if (letter == 't')
        return filling->about;
    if (letter == '1' || letter == '2')
        return !filling->about ? NULL : letter == '1' ? filling->about->first : filling->about->second;
    const ShapeKind kind = kinds[strchr(letters, letter) - letters];
    return shape_make(draft->shapes, kind, kind <= SHAPE_OWN ? NULL : read_shape(draft, filling), NULL);
}

static void bind(Draft *draft, Variable variable) {
    VEC_PUSH(draft->arena, &draft->bound, variable);
}

static void fill_with_shape(Draft *draft, Filling *filling, char role, ShapeRef shape) {
    if (!shape || (role == 'V' && !is_rebindable(shape))) {
        draft->is_stuck = true;
        return;
    }
    switch (role) {
    case 'e':
        write_value(draft, shape);
        break;
    case 'g':
        write_argument(draft, shape);
        break;
    case 'C':
        write_call(draft, choose_callee(draft, shape));
        break;
    case 'T':
        shape_write(&draft->text, shape, NULL);
        break;
    case 'I':
    case 'H':
        write_in_expression(draft, shape, role == 'I');
        break;
    case 'n':
        bind(draft, draft_name(draft, shape, false));
        break;
    case 'N':
    case 'V':
        filling->named = draft_name(draft, shape, role == 'V');
        break;
    default:
        write_place(draft, role, shape);
    }
}

static void fill(Draft *draft, Filling *filling) {
    const char role = *filling->rest++;
    switch (role) {
    case 'c':
        write_within_line(draft, (Forms){CONDITIONS.items, draft->depth < MAX_DEPTH ? CONDITIONS.count : 1}, NULL);
        break;
    case 'j':
        write_jump(draft);
        break;
    case 's':
        write_within_line(draft, (Forms){ACTIONS.items, draft->depth < MAX_DEPTH ? ACTIONS.count : 1},
                          choose_subject(draft));
        break;
    case 'B':
        draft_statement(draft);
        break;
    case 'D':
        bind(draft, filling->named);
        break;
    case 'X':
        INVARIANT(filling->named.places.count != 0);
        buffer_text(&draft->text, filling->named.places.items[0].text);
        break;
    case '-':
        draft->bound.count = filling->bound_count;
        break;
    case 'F':
    case 'P':
        INVARIANT(filling->about);
        write_fields(draft, filling->about, role == 'F' ? "$et" : "$nt");
        break;
    case 'A':
        write_call_statement(draft, choose_callee(draft, NULL));
        break;
    default:
        fill_with_shape(draft, filling, role, read_shape(draft, filling));
    }
}

void draft_form(Draft *draft, const char *form, ShapeRef about) {
    Filling filling = {.rest = form, .about = about, .bound_count = draft->bound.count};
    draft->is_stuck |= ++draft->depth > MAX_NESTING;
    while (*filling.rest && !draft->is_stuck) {
        const char c = *filling.rest++;
        if (c == '$')
            fill(draft, &filling);
        else if (c == '\n')
            draft_end_line(draft, NULL);
        else
            buffer_char(&draft->text, c);
    }
    draft->depth--;
}
