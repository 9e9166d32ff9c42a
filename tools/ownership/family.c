#include "family.h"

#include "forms.h"

#include <inttypes.h>

enum { STRUCT_COUNT = 3, FUNCTION_COUNT = 3, MAX_NEW_LINES = 14 };

static bool chance(Family *family, size_t one_in) {
    return random_below(&family->random, one_in) == 0;
}

static Regions choose_regions(Family *family, bool may_elide) {
    return (Regions){.random = &family->random, .count = chance(family, 2) ? 1 : 2, .may_elide = may_elide};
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

static void add_struct(Family *family) {
    Shape *shape = shape_new_struct(&family->shapes);
    Regions regions = choose_regions(family, false);
    Buffer members = {.arena = family->arena};
    for (uint32_t i = 0; i < shape->fields.count; i++) {
        buffer_format(&members, "f%u: ", i);
        shape_write(&members, shape->fields.items[i], &regions);
        buffer_text(&members, "; ");
    }
    if (shape->has_drop_block) {
        buffer_text(&members, "drop { ");
        write_inspection(&members, "this", shape);
        buffer_text(&members, "} ");
    }
    shape->region_count = (uint32_t)regions.is_used[0] + regions.is_used[1];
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
    *shapes = (Shapes){.arena = arena, .random = &family->random};
    add_shape(family, shape_make(shapes, SHAPE_OWN, NULL, NULL));
    add_shape(family, shape_make(shapes, SHAPE_SHARED, shape_make(shapes, SHAPE_INT, NULL, NULL), NULL));
    for (int i = 0; i < STRUCT_COUNT; i++) {
        add_struct(family);
        add_shape(family, shape_around(shapes, shape_from_pool(shapes)));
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

static ShapeRef choose_parameter(Family *family, ShapeRef generic) {
    Shapes *shapes = &family->shapes;
    ShapeRef shape = generic && !chance(family, 3) ? generic : shape_from_pool(shapes);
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
    signature->argument = chance(family, 3) ? shape_from_pool(&family->shapes) : NULL;
    ShapeRef generic = signature->argument ? shape_make(&family->shapes, SHAPE_PARAMETER, NULL, NULL) : NULL;
    Regions regions = choose_regions(family, true);
    buffer_text(&draft->text, "(k: usize");
    for (size_t count = 1 + random_below(&family->random, 3); count != 0; count--) {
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
    draft_form(draft, signature->result ? "return $et;\n}\n" : "$B}\n", signature->result);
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
        if (depth == 0 && (line_closes(&lines[at]) || strncmp(lines[at].text, "return", strlen("return")) == 0))
            return chosen;
        depth = depth + line_opens(&lines[at]) - line_closes(&lines[at]);
    }
}

static void inspect_later(Family *family, uint32_t line, const Place *variable) {
    Buffer text = {.arena = family->arena};
    write_inspection(&text, variable->text, variable->shape);
    if (text.length == 0)
        return;
    text.length--;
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

static uint32_t scene_position(const Family *family) {
    uint32_t position = family->kept.count - 1;
    while (!family->kept.items[position].signature)
        position--;
    return position;
}

static bool try_to_propose(Family *family, bool adds_function) {
    const uint32_t scene = scene_position(family), first = chance(family, 3) ? scene : 0;
    const uint32_t position =
        adds_function ? scene : first + (uint32_t)random_below(&family->random, family->kept.count - first);
    Draft draft = draft_at(family, &family->kept, position);
    family->proposed.count = 0;
    insert(family, 0, family->kept.items, family->kept.count);
    if (adds_function) {
        draft_function(family, &draft);
    } else if (!draft_can_hold_statement(&draft)) {
        return false;
    } else if (draft.variables.count != 0 && chance(family, 12)) {
        inspect_later(family, position - 1,
                      draft.variables.items[random_below(&family->random, draft.variables.count)].places.items);
        return family->proposed.count != family->kept.count;
    } else {
        draft_statement(&draft);
    }
    if (draft.is_stuck || draft.lines.count > MAX_NEW_LINES)
        return false;
    insert(family, position, draft.lines.items, draft.lines.count);
    add_late_uses(family, position, draft.lines.count);
    return true;
}

void family_propose(Family *family, Buffer *out) {
    const bool adds_function = family->function_count < FUNCTION_COUNT && chance(family, 2);
    while (!try_to_propose(family, adds_function))
        continue;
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
    if (strstr(buffer_string(out), "two<"))
        buffer_text(out, VECTOR_MAKER);
    buffer_text(out, EPILOGUE);
}

void family_keep(Family *family) {
    const Lines spare = family->kept;
    family->kept = family->proposed;
    family->proposed = spare;
    family->function_count = 0;
    FOR_EACH (const Line, line, family->kept)
        family->function_count += line->signature && line->signature->parameters.count != 0;
}
