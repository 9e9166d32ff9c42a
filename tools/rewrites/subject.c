#include "subject.h"

#include "print.h"

Subject subject_make(Arena *arena, uint64_t seed, bool has_task) {
    // The states of consecutive seeds must not be a few steps apart.
    Random random = {random_bits(&(Random){seed})};
    Plan *plan = ARENA_NEW(arena, Plan);
    plan_make(plan, arena, &random);
    const uint64_t rewrite_seed = random_bits(&random);
    return (Subject){arena, seed, rewrite_seed, plan, has_task, 0, rewrite_plan(plan, rewrite_seed, 0, has_task)};
}

static Subject without(const Subject *subject, RewriteSet rewrites) {
    Subject fewer = *subject;
    fewer.left_out |= rewrites;
    fewer.rewritten = rewrite_plan(fewer.plan, fewer.rewrite_seed, fewer.left_out, fewer.has_task);
    return fewer;
}

Subject subject_concrete(const Subject *subject) {
    return without(subject, ~(RewriteSet)0);
}

const char *subject_text(const Subject *subject, Twins twin) {
    Buffer out = {.arena = subject->arena};
    buffer_text(&out, "// Seed ");
    buffer_decimal(&out, subject->seed);
    buffer_text(&out, twin == TWIN_SAFE ? ", safe twin" : ", unsafe twin");
    const char *separator = ": ";
    for (unsigned i = 0; i < MAX_REWRITES; i++) {
        if (!subject->rewritten.names[i])
            continue;
        buffer_text(&out, separator);
        buffer_text(&out, subject->rewritten.names[i]);
        separator = ", ";
    }
    buffer_text(&out, ".\n");
    const char *program = print_program(subject->arena, subject->plan, &subject->rewritten.style, twin);
    INVARIANT(program);
    buffer_text(&out, program);
    return buffer_string(&out);
}

Subject subject_shrink(const Subject *subject, Twins twin, const Trial *trial, ProgramTest *test) {
    Subject least = *subject;
    // One that was not applied might be, once another is gone.
    for (unsigned i = 0; i < MAX_REWRITES; i++)
        least.left_out |= (RewriteSet)!least.rewritten.names[i] << i;
    for (unsigned i = MAX_REWRITES; i-- > 0;) {
        if (!least.rewritten.names[i])
            continue;
        const Subject fewer = without(&least, (RewriteSet)1 << i);
        if (test(trial, subject_text(&fewer, twin)))
            least = fewer;
    }
    return least;
}
