#include "family.h"

#include "forms.h"
#include "support/text.h"

#include <inttypes.h>

enum { STRUCT_COUNT = 3, FUNCTION_COUNT = 2, FIRST_CALLS = 4, MAX_NEW_LINES = 16, MAX_TRIES = 8 };

static bool chance(Family *family, size_t one_in) {
    return random_below(&family->random, one_in) == 0;
}

static Regions choose_regions(Family *family, bool may_elide) {
    return (Regions){.random = &family->random,
                     .count = chance(family, family->shapes.nests ? 3 : 2) ? 2 : 1,
                     .may_elide = may_elide};
}

static void write_generics(Buffer *out, const Regions *regions, bool is_bounded, bool has_parameter) {
    const char *const parameters[] = {
        regions->is_used[0] ? "region a" : NULL,
        !regions->is_used[1]                ? NULL
        : is_bounded && regions->is_used[0] ? "region b: a"
                                            : "region b",
        has_parameter ? "T" : NULL,
    };
    const char *separator = "<";
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        if (parameters[i]) {
            buffer_format(out, "%s%s", separator, parameters[i]);
            separator = ", ";
        }
    }
    buffer_text(out, *separator == '<' ? "" : ">");
}

// It frees what it can reach, and with one region it also moves a reference from one place to another.
static void write_drop_block(Family *family, Buffer *out, ShapeRef shape) {
    Shapes *shapes = &family->shapes;
    const Variable self = variable_make(shapes, "this", shape_make(shapes, SHAPE_MUTABLE, shape, NULL), false);
    const Place *target = NULL;
    buffer_text(out, "drop { let k: usize = 0; ");
    write_inspection(out, "this", shape);
    FOR_EACH (const Place, place, self.places) {
        if (place->shape->kind == SHAPE_OWN && place->is_mutable)
            buffer_format(out, "%s.leaf = Box.create(Leaf { n: 4 })!; ", place->text);
        if (target && target->shape == place->shape && shape->region_count == 1)
            buffer_format(out, "%s = %s; ", target->text, place->text);
        else if (place->shape->kind == SHAPE_SHARED && place->is_assignable)
            target = place;
    }
    buffer_text(out, "} ");
}

static void add_struct(Family *family) {
    Shape *shape = shape_new_struct(&family->shapes);
    Regions regions = choose_regions(family, false);
    Buffer members = {.arena = family->arena};
    for (uint32_t i = 0; i < shape->fields.count; i++) {
        buffer_format(&members, "f%u: ", i);
        shape_write(&members, shape->fields.items[i], &regions);
        buffer_text(&members, "; ");
    }
    shape->region_count = (uint32_t)regions.is_used[0] + regions.is_used[1];
    if (shape->has_drop_block)
        write_drop_block(family, &members, shape);
    buffer_format(&family->structs, "struct S%u", shape->number);
    write_generics(&family->structs, &regions, false, false);
    buffer_format(&family->structs, " { %s}\n", buffer_string(&members));
    VEC_PUSH(family->arena, &family->shapes.pool, shape);
}

static void add_shape(Family *family, ShapeRef shape) {
    VEC_PUSH(family->arena, &family->shapes.pool, shape);
}

void family_start(Family *family, Arena *arena, uint64_t seed) {
    static const Signature scene = {.name = "scene"};
    *family = (Family){.arena = arena, .seed = seed, .random = {seed}, .structs = {.arena = arena}};
    family->random.state = random_bits(&family->random);
    Shapes *shapes = &family->shapes;
    *shapes = (Shapes){.arena = arena, .random = &family->random, .nests = chance(family, 2)};
    add_shape(family, shape_make(shapes, SHAPE_OWN, NULL, NULL));
    add_shape(family, shape_make(shapes, SHAPE_SHARED, shape_make(shapes, SHAPE_INT, NULL, NULL), NULL));
    for (int i = 0; i < STRUCT_COUNT; i++) {
        add_struct(family);
        add_shape(family, shape_around(shapes, shapes->nests ? VEC_LAST(&shapes->pool) : shape_from_pool(shapes)));
    }
    VEC_PUSH(arena, &family->kept, (Line){.text = "fn scene(k: usize) {", .signature = &scene});
    VEC_PUSH(arena, &family->kept, (Line){.text = "}"});
}

static Draft draft_at(Family *family, const Lines *lines, uint32_t position) {
    Draft draft = {.shapes = &family->shapes,
                   .arena = family->arena,
                   .random = &family->random,
                   .name_count = &family->name_count,
                   .text = {.arena = family->arena}};
    for (uint32_t i = 0; i < position; i++)
        draft_pass(&draft, &lines->items[i]);
    return draft;
}

// Functions.

// Seldom a shape without references.
static ShapeRef choose_holder(Family *family) {
    ShapeRef shape = shape_from_pool(&family->shapes);
    return shape->is_scoped ? shape : shape_from_pool(&family->shapes);
}

static ShapeRef choose_parameter(Family *family, ShapeRef generic) {
    Shapes *shapes = &family->shapes;
    ShapeRef shape = generic && !chance(family, 3) ? generic : choose_holder(family);
    if (chance(family, shape == generic ? 2 : 4))
        shape = shape_around(shapes, shape);
    ShapeRef reference = shape_make(shapes, chance(family, 4) ? SHAPE_SHARED : SHAPE_MUTABLE, shape, NULL);
    return reference && chance(family, 2) ? reference : shape;
}

// Mostly something that the parameters can give.
static ShapeRef choose_result(Family *family, const Variables *parameters) {
    if (chance(family, 2))
        return NULL;
    if (chance(family, 4))
        return shape_from_pool(&family->shapes);
    const Variable *parameter = &parameters->items[random_below(&family->random, parameters->count)];
    const Place *place = &parameter->places.items[random_below(&family->random, parameter->places.count)];
    ShapeRef reference = shape_make(
        &family->shapes, place->is_mutable && chance(family, 2) ? SHAPE_MUTABLE : SHAPE_SHARED, place->shape, NULL);
    return reference && chance(family, 2) ? reference : place->shape;
}

static void draft_function(Family *family, Draft *draft) {
    Signature *signature = ARENA_NEW(family->arena, Signature);
    signature->name = arena_format(family->arena, "g%u", ++family->name_count);
    signature->argument = chance(family, 4) ? choose_holder(family) : NULL;
    ShapeRef generic = signature->argument ? shape_make(&family->shapes, SHAPE_PARAMETER, NULL, NULL) : NULL;
    Regions regions = choose_regions(family, true);
    buffer_text(&draft->text, "(k: usize");
    for (size_t count = 1 + random_below(&family->random, chance(family, 2) ? 3 : 2); count != 0; count--) {
        ShapeRef shape = choose_parameter(family, generic);
        draft->is_stuck |= !shape_substitute(&family->shapes, shape, signature->argument);
        VEC_PUSH(family->arena, &signature->parameters, shape);
        buffer_text(&draft->text, ", ");
        const Variable parameter = draft_name(draft, shape, false);
        VEC_PUSH(family->arena, &draft->bound, parameter);
        buffer_text(&draft->text, ": ");
        shape_write(&draft->text, shape, &regions);
    }
    signature->result = choose_result(family, &draft->bound);
    buffer_text(&draft->text, signature->result ? ") -> " : ")");
    if (signature->result)
        shape_write(&draft->text, signature->result, &regions);

    Buffer header = {.arena = family->arena};
    buffer_format(&header, "fn %s", signature->name);
    write_generics(&header, &regions, chance(family, 4), generic != NULL);
    buffer_format(&header, "%s {", buffer_string(&draft->text));
    draft->text = header;
    draft_end_line(draft, signature);
    if (family->shapes.nests && !signature->result)
        draft_store(draft);
    draft_form(draft,
               signature->result      ? "return $et;\n}\n"
               : family->shapes.nests ? "}\n"
                                      : "$B}\n",
               signature->result);
}

// Proposals.

static void insert(Family *family, uint32_t position, const Line *lines, uint32_t count) {
    Lines *all = &family->proposed;
    VEC_RESERVE(family->arena, all, all->count + count);
    memmove(all->items + position + count, all->items + position, (all->count - position) * sizeof(Line));
    memcpy(all->items + position, lines, count * sizeof(Line));
    all->count += count;
}

// A position between the statements of the block that is open after `line`: its end, or else any later one.
static uint32_t choose_later_position(Family *family, uint32_t line) {
    const Line *lines = family->proposed.items;
    const bool is_last = !chance(family, 3);
    uint32_t chosen = line + 1, count = 0, depth = 0;
    for (uint32_t at = line + 1;; at++) {
        if (depth == 0 && (is_last || chance(family, ++count)))
            chosen = at;
        if (depth == 0 && (line_closes(&lines[at]) || text_starts(lines[at].text, "return")))
            return chosen;
        depth = depth + line_opens(&lines[at]) - line_closes(&lines[at]);
    }
}

static void inspect_later(Family *family, uint32_t line, const Place *variable) {
    Buffer text = {.arena = family->arena};
    write_inspection(&text, variable->text, variable->shape);
    if (text.length == 0)
        return;
    text.length--; // The last space.
    insert(family, choose_later_position(family, line), &(Line){.text = buffer_string(&text)}, 1);
}

static void add_late_uses(Family *family, uint32_t first, uint32_t count) {
    for (uint32_t i = first + count; i-- > first;) {
        const Line line = family->proposed.items[i];
        FOR_EACH (const Variable, variable, line.declared) {
            const Place *whole = variable->places.items;
            if (whole->shape->is_scoped && !line.signature ? !chance(family, 4) : chance(family, 3))
                inspect_later(family, i, whole);
        }
    }
}

// What the new lines name may have been given a loan that does not outlast them.
static void inspect_named(Family *family, const Draft *draft, uint32_t visible, uint32_t last_line) {
    for (uint32_t i = 0; i < visible; i++) {
        const Place *whole = draft->variables.items[i].places.items;
        bool is_named = false;
        FOR_EACH (const Line, line, draft->lines)
            is_named |= strstr(line->text, whole->text) != NULL;
        if (is_named && whole->shape->is_scoped && chance(family, 2))
            inspect_later(family, last_line, whole);
    }
}

static uint32_t scene_position(const Family *family) {
    uint32_t position = family->kept.count - 1;
    while (!family->kept.items[position].signature)
        position--;
    return position;
}

typedef enum { STEP_FUNCTION, STEP_CALL, STEP_PROBE, STEP_STORE, STEP_STATEMENT } Step;

static uint32_t choose_position(Family *family, Step step) {
    const uint32_t scene = scene_position(family), end = family->kept.count;
    if (step == STEP_FUNCTION)
        return scene;
    if (step < STEP_STORE && chance(family, 2))
        return end - 1;
    const uint32_t first = step >= STEP_STORE && !chance(family, 4) ? 0 : scene;
    if (step == STEP_STORE && first != scene && chance(family, 2))
        return (uint32_t)random_below(&family->random, scene);
    return first + (uint32_t)random_below(&family->random, end - first);
}

// A probe frees something, and then reads a variable that may refer to it.
static void draft_probe(Family *family, Draft *draft) {
    const Place *holder = NULL;
    size_t count = 0;
    FOR_EACH (const Variable, variable, draft->variables)
        if (variable->places.items->shape->is_scoped && chance(family, ++count))
            holder = variable->places.items;
    draft->is_stuck |= !holder;
    if (!holder)
        return;
    draft->declares_nothing = true;
    draft_form(draft, "$mw.leaf = Box.create(Leaf { n: 5 })!; ", NULL);
    write_inspection(&draft->text, holder->text, holder->shape);
    draft_end_line(draft, NULL);
}

static bool try_to_propose(Family *family, Step step) {
    const uint32_t position = choose_position(family, step);
    Draft draft = draft_at(family, &family->kept, position);
    const uint32_t visible = draft.variables.count;
    if (step == STEP_FUNCTION)
        draft_function(family, &draft);
    else if (!draft_can_hold_statement(&draft))
        return false;
    else if (step == STEP_CALL)
        draft_newest_call(&draft);
    else if (step == STEP_PROBE)
        draft_probe(family, &draft);
    else if (step == STEP_STORE)
        draft_store(&draft);
    else
        draft_statement(&draft);
    if (draft.is_stuck || draft.lines.count > MAX_NEW_LINES)
        return false;
    family->proposed.count = 0;
    insert(family, 0, family->kept.items, family->kept.count);
    insert(family, position, draft.lines.items, draft.lines.count);
    if (step == STEP_CALL || step >= STEP_STORE)
        inspect_named(family, &draft, visible, position + draft.lines.count - 1);
    add_late_uses(family, position, draft.lines.count);
    family->is_passing = step == STEP_PROBE && chance(family, 2);
    return true;
}

static Step choose_step(Family *family) {
    if (family->calls_owed != 0) {
        family->calls_owed--;
        return STEP_CALL;
    }
    if (family->function_count < FUNCTION_COUNT && chance(family, family->function_count == 0 ? 1 : 6))
        return STEP_FUNCTION;
    if (chance(family, 6))
        return STEP_PROBE;
    return chance(family, family->shapes.nests ? 2 : 5) ? STEP_STORE : STEP_STATEMENT;
}

static void propose(Family *family) {
    for (;;) {
        const Step step = choose_step(family);
        for (int tries = 0; tries < MAX_TRIES; tries++)
            if (try_to_propose(family, step))
                return;
    }
}

void family_propose(Family *family, Buffer *out) {
    propose(family);
    buffer_format(out, "// Program %u of seed %" PRIu64 ".\n%s%s", ++family->proposal_count, family->seed, PRELUDE,
                  buffer_string(&family->structs));
    size_t depth = 0;
    FOR_EACH (const Line, line, family->proposed) {
        depth -= line_closes(line);
        buffer_repeat(out, ' ', 4 * depth);
        buffer_text(out, line->text);
        buffer_char(out, '\n');
        depth += line_opens(line);
    }
    if (strstr(buffer_string(out), "two"))
        buffer_text(out, VECTOR_MAKER);
    buffer_text(out, EPILOGUE);
}

void family_keep(Family *family) {
    if (family->is_passing)
        return;
    const Lines spare = family->kept;
    family->kept = family->proposed;
    family->proposed = spare;
    uint32_t count = 0;
    FOR_EACH (const Line, line, family->kept)
        count += line->signature && line->signature->parameters.count != 0;
    if (count != family->function_count)
        family->calls_owed = FIRST_CALLS;
    family->function_count = count;
}
