// For the fact oracle (oracle.h): gives the prover's unknowns the values that they have in the real run, and evaluates
// its facts with those.
#include "interpreter/oracle.h"

// Reports.

_Noreturn void refute(const Follower *follower, const char *format, ...) {
    Machine *machine = follower->machine;
    va_list arguments;
    va_start(arguments, format);
    const char *claim = arena_vformat(&machine->arena, format, arguments);
    va_end(arguments);
    Buffer name = {.arena = &machine->arena};
    instance_write_name(&name, machine->program, instances_get(machine->instances, follower->instance));
    fault(machine, "the proof of '%s' holds a false fact (%s)", buffer_string(&name), claim);
}

static void write_digits(Buffer *out, Wide magnitude) {
    if (magnitude >= 10)
        write_digits(out, magnitude / 10);
    buffer_char(out, (char)('0' + magnitude % 10));
}

const char *describe_wide(const Follower *follower, Wide value) {
    Buffer out = {.arena = &follower->machine->arena};
    buffer_text(&out, value < 0 ? "-" : "");
    write_digits(&out, wide_abs(value));
    return buffer_string(&out);
}

const char *describe_form(const Follower *follower, const Linear *form) {
    Buffer out = {.arena = &follower->machine->arena};
    buffer_text(&out, describe_wide(follower, form->constant));
    for (const Term *term = form->terms; term != form->terms + form->count; term++)
        buffer_format(&out, " %c %s * [u%u = %s]", term->factor < 0 ? '-' : '+',
                      describe_wide(follower, wide_abs(term->factor)), term->unknown.index,
                      describe_wide(follower, follower->numbers[term->unknown.index].value));
    return buffer_string(&out);
}

// Numbers.

static void check_bounds(const Follower *follower, UnknownId unknown, Wide value, Interval bounds) {
    if (value < bounds.low || value > bounds.high)
        refute(follower, "[u%u = %s] is from %s to %s", unknown.index, describe_wide(follower, value),
               describe_wide(follower, bounds.low), describe_wide(follower, bounds.high));
}

void give_number(Follower *follower, UnknownId unknown, Wide value) {
    check_bounds(follower, unknown, value, state_unknown(&follower->proof->state, unknown)->bounds);
    follower->numbers[unknown.index] = (Number){value, true};
    VEC_PUSH(&follower->machine->arena, &follower->numbered, unknown);
}

void forget_numbers(Follower *follower, uint32_t mark, uint32_t time) {
    uint32_t kept = mark;
    for (uint32_t i = mark; i < follower->numbered.count; i++) {
        const UnknownId unknown = follower->numbered.items[i];
        if (state_unknown(&follower->proof->state, unknown)->birth < time)
            follower->numbered.items[kept++] = unknown;
        else
            follower->numbers[unknown.index].is_known = false;
    }
    follower->numbered.count = kept;
}

// The ends of a product's bounds stand for all that lies beyond them.
static Wide product_within(Wide a, Wide b, Interval bounds) {
    if (a != 0 && wide_abs(b) > bounds.high / wide_abs(a))
        return (a < 0) == (b < 0) ? bounds.high : bounds.low;
    return a * b;
}

// An operand that is itself derived has had its number since the statement that made it, so this does not recurse.
static Number sum_of(const Follower *follower, const Linear *form) {
    Number sum = {form->constant, true};
    for (const Term *term = form->terms; term != form->terms + form->count && sum.is_known; term++) {
        const Number *number = &follower->numbers[term->unknown.index];
        sum = (Number){sum.value + term->factor * number->value, number->is_known};
    }
    return sum;
}

static void calculate(Follower *follower, const Derived *derived) {
    const Number left = sum_of(follower, &derived->left), right = sum_of(follower, &derived->right);
    if (!left.is_known || !right.is_known)
        return;
    const Interval bounds = state_unknown(&follower->proof->state, derived->unknown)->bounds;
    if (derived->op == OP_MUL)
        give_number(follower, derived->unknown, product_within(left.value, right.value, bounds));
    else if (derived->op == OP_BIT_AND)
        give_number(follower, derived->unknown, left.value & right.value);
    else if (right.value != 0)
        give_number(follower, derived->unknown,
                    derived->op == OP_DIV ? left.value / right.value : left.value % right.value);
}

Number evaluate_form(Follower *follower, const Linear *form) {
    for (const Term *term = form->terms; term != form->terms + form->count; term++)
        if (!follower->numbers[term->unknown.index].is_known && follower->proof->derivations[term->unknown.index])
            calculate(follower, follower->proof->derivations[term->unknown.index]);
    return sum_of(follower, form);
}

void check_change(Follower *follower, const Change *change) {
    if (change->kind == CHANGE_BINDING)
        return;
    const Linear form = change->kind == CHANGE_BOUNDS ? linear_unknown(change->unknown) : change->fact->form;
    const Number number = evaluate_form(follower, &form);
    if (!number.is_known)
        return;
    if (change->kind == CHANGE_BOUNDS)
        check_bounds(follower, change->unknown, number.value, change->bounds);
    else if (change->kind == CHANGE_FACT ? number.value < 0 : number.value == 0)
        refute(follower, "%s %s 0", describe_form(follower, &form), change->kind == CHANGE_FACT ? ">=" : "!=");
}
