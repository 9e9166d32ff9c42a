// What C checks of the bit-fields of imported types (§31.3). `sizeof`, `typeof` and `offsetof` do not apply to one, so
// each check is a function that is never called, and that does not compile if the header differs. ceesafe/rt.h has the
// means by which GCC and Clang are each made to tell.
#include "backend/unit.h"
#include "types/c_members.h"

#include <inttypes.h>

static void begin_check(Unit *unit) {
    buffer_format(&unit->assertions, "CEE_BEGIN_CHECK(%u)\n", ++unit->bit_field_checks);
}

// The C compiler shows the line that it refuses, so the complaint is a comment there.
static void end_line(Unit *unit, const Adt *adt, const Field *field, const char *complaint) {
    const char *message = complain_of(unit, adt, field, complaint);
    buffer_text(&unit->assertions, " // ");
    write_string(&unit->assertions, message, strlen(message));
    buffer_char(&unit->assertions, '\n');
}

void assert_bit_field(Unit *unit, const Adt *adt, const Field *field) {
    const Program *program = unit->program;
    const char *owner = c_type(unit, adt->type);
    const bool is_signed = bit_field_min(program, field) != 0;
    begin_configured(&unit->assertions, program, field->condition);
    begin_check(unit);
    buffer_format(&unit->assertions, "    CEE_%s_BITS(%s, %s, %" PRIu64 "%s);", is_signed ? "SIGNED" : "UNSIGNED",
                  owner, program_text(program, field->c_name), bit_field_max(program, field), is_signed ? "LL" : "ULL");
    end_line(unit, adt, field,
             arena_format(unit->arena, "is declared with %u bits, and the header differs", field->bits));
    buffer_text(&unit->assertions, "CEE_END_CHECK\n");
    end_configured(&unit->assertions, field->condition);
}

// Members that overlap.
//
// A *probe* is a constant that initialises some bit-fields, and then members that were not declared to share storage
// with them. If one does, it displaces the bit-field. A probe can name only one member of a union, so there is one for
// each position in the largest.

typedef struct {
    Unit *unit;
    const Adt *adt;
    FieldList fields;
    const Field *subject; // A bit-field of a union. Null for all the bit-fields that are in none.
} Probe;

static bool is_subject(const Probe *probe, const Field *field) {
    return probe->subject ? field == probe->subject : field->bits != 0 && field->overlay == 0;
}

static void write_designator(const Probe *probe, const Field *field) {
    Buffer *out = &probe->unit->assertions;
    const Program *program = probe->unit->program;
    begin_configured(out, program, field->condition);
    buffer_format(out, "            .%s = %s,\n", program_text(program, field->c_name),
                  type_is_c_scalar(program, field->type) ? "0" : "{}");
    end_configured(out, field->condition);
}

// False if no union has a member after the one at `position`.
static bool write_others(const Probe *probe, uint32_t position) {
    bool has_more = false;
    uint32_t own_position = 0;
    FOR_EACH (const Field, field, probe->fields) {
        const bool continues =
            field != probe->fields.items && field->overlay != 0 && field[-1].overlay == field->overlay;
        own_position = continues ? own_position + 1 : 0;
        if (field->bits != 0 || field->is_flexible || (probe->subject && field->overlay == probe->subject->overlay))
            continue;
        has_more |= own_position > position;
        if (own_position == position)
            write_designator(probe, field);
    }
    return has_more;
}

static bool write_one_probe(const Probe *probe, uint32_t position) {
    Unit *unit = probe->unit;
    Buffer *out = &unit->assertions;
    buffer_format(out, "    {\n        static const %s cee_probed = {\n", c_type(unit, probe->adt->type));
    FOR_EACH (const Field, field, probe->fields)
        if (is_subject(probe, field))
            write_designator(probe, field);
    const bool has_more = write_others(probe, position);
    buffer_text(out, "        };\n");
    FOR_EACH (const Field, field, probe->fields) {
        if (!is_subject(probe, field))
            continue;
        begin_configured(out, unit->program, field->condition);
        buffer_format(out, "        CEE_STILL_SET(cee_probed.%s);", program_text(unit->program, field->c_name));
        end_line(unit, probe->adt, field, "overlaps another member: declare both in one 'union'");
        end_configured(out, field->condition);
    }
    buffer_text(out, "    }\n");
    return has_more;
}

static void write_probes(const Probe *probe) {
    begin_check(probe->unit);
    for (uint32_t position = 0; write_one_probe(probe, position);)
        position++;
    buffer_text(&probe->unit->assertions, "CEE_END_CHECK\n");
}

void assert_bit_fields_apart(Unit *unit, const Adt *adt) {
    Probe probe = {unit, adt, asserted_members(unit, adt), NULL};
    bool has_others = false;
    FOR_EACH (const Field, field, probe.fields) {
        probe.subject = field;
        if (field->bits != 0 && field->overlay != 0)
            write_probes(&probe);
        has_others |= field->bits != 0 && field->overlay == 0;
    }
    probe.subject = NULL;
    if (has_others)
        write_probes(&probe);
}
