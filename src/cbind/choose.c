// Which bindings are written, and into which header's file. First come a header's own, or those that `--only` names.
// A type of another header that they mention is a guest of the first file that needs it. A guest has its members, and
// so has what it holds by value; what it only points to is declared by name, or one header would bring in a kernel.
#include "cbind/bindings.h"

typedef struct {
    Job *job;
    const Wishes *wishes;
    Bindings *bindings;
    VEC(Binding *) pending; // Each shows all, and its mentions are not followed yet.
} Chooser;

static void show(Chooser *chooser, Binding *binding, Shown shown, HeaderId user) {
    if (binding->shown >= shown || wishes_leave(chooser->wishes, binding))
        return;
    binding->shown = shown;
    if (!PRESENT(binding->owner)) {
        binding->owner = user;
        binding->is_guest = binding_is_type(binding);
    }
    if (shown == SHOWS_ALL)
        VEC_PUSH(chooser->job->arena, &chooser->pending, binding);
}

static void follow(Chooser *chooser, const Binding *user, const Translation *translation, bool is_root) {
    FOR_EACH (const Mention, mention, translation->mentions)
        show(chooser, bindings_find(chooser->bindings, mention->key),
             is_root || mention->is_by_value ? SHOWS_ALL : SHOWS_NAME, user->owner);
}

static bool is_asked_for(const Wishes *wishes, const Binding *binding) {
    return map_get(&wishes->only, binding->c_name.index) ||
           (PRESENT(binding->name) && map_get(&wishes->only, binding->name.index));
}

static bool check_only(const Chooser *chooser) {
    Job *job = chooser->job;
    FOR_EACH (const Symbol, name, chooser->wishes->only_in_order) {
        const char *obstacle = "the headers do not declare it";
        FOR_EACH (const Binding, binding, chooser->bindings->list)
            if (obstacle && (SAME(binding->c_name, *name) || SAME(binding->name, *name)))
                obstacle = wishes_leave(chooser->wishes, binding) ? "it is left to another file"
                                                                  : binding->translation.obstacle;
        if (obstacle)
            return job_fail(job, EXIT_PROGRAM_ERRORS, "'--only' names '%s', which cannot be written: %s",
                            job_text(job, *name), obstacle);
    }
    return true;
}

// An enumerator goes where its enum goes. What is neither shown nor left out for a reason has no owner in the end.
static void settle(Chooser *chooser, Binding *binding) {
    const Binding *parent = bindings_find(chooser->bindings, binding->parent);
    if (parent && parent->shown == SHOWS_ALL && binding->translation.text) {
        show(chooser, binding, SHOWS_ALL, parent->owner);
        binding->owner = parent->owner;
    }
    const bool is_listed =
        binding->translation.obstacle && chooser->wishes->only.count == 0 && !wishes_leave(chooser->wishes, binding);
    if (binding->shown == SHOWS_NOTHING && !is_listed)
        binding->owner = (HeaderId){0};
}

bool bindings_choose(Job *job, const Wishes *wishes, Bindings *bindings) {
    Chooser chooser = {.job = job, .wishes = wishes, .bindings = bindings};
    if (!check_only(&chooser))
        return false;
    for (HeaderId header = {1}; header.index <= job->options->headers.count; header.index++)
        FOR_EACH (Binding, binding, bindings->list)
            if (binding->translation.text && (SAME(binding->owner, header) || !PRESENT(binding->owner)) &&
                (wishes->only.count != 0 ? is_asked_for(wishes, binding) : PRESENT(binding->owner)))
                show(&chooser, binding, SHOWS_ALL, header);
    const uint32_t root_count = chooser.pending.count;
    for (uint32_t i = 0; i < chooser.pending.count; i++) {
        const Binding *user = chooser.pending.items[i];
        follow(&chooser, user, &user->translation, i < root_count);
        FOR_EACH (const BoundMember, member, user->members)
            follow(&chooser, user, &member->translation, i < root_count);
    }
    FOR_EACH (Binding, binding, bindings->list)
        settle(&chooser, binding);
    return true;
}
