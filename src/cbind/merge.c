// One set of bindings for several configurations. A declaration stays if its text is the same in all of them, and so
// does each member of a struct. The rest gets an obstacle, as does whatever mentions a type that is gone.
#include "cbind/bindings.h"

static const char DIFFERS[] = "not the same in each configuration";

typedef struct {
    Job *job;
    const Configurations *configurations;
    const Bindings *each;
    Bindings merged;
} Merger;

// What the configurations say of one name.
typedef struct {
    Translation translation;
    Buffer absences;
} Vote;

// `other` is null if that configuration has no such name.
static void count_vote(const Merger *merger, Vote *vote, uint32_t configuration, const Translation *other) {
    if (!other)
        buffer_format(&vote->absences, "%s%s", vote->absences.length == 0 ? "absent in " : ", ",
                      merger->configurations->items[configuration].name);
    else if (vote->translation.text && (!other->text || strcmp(vote->translation.text, other->text) != 0))
        vote->translation = (Translation){.obstacle = other->text ? DIFFERS : other->obstacle};
}

static Translation outcome(Vote *vote) {
    return vote->absences.length != 0 ? (Translation){.obstacle = buffer_string(&vote->absences)} : vote->translation;
}

static uint64_t member_key(const Merger *merger, uint32_t configuration, const BoundMember *member) {
    return map_pair(configuration, intern_text(&merger->job->names, member->c_name).index);
}

static BoundMember merge_member(const Merger *merger, Symbol type, const Map *positions, BoundMember member) {
    Vote vote = {member.translation, {.arena = merger->job->arena}};
    for (uint32_t i = 0; i < merger->configurations->count; i++) {
        const uint32_t position = map_get(positions, member_key(merger, i, &member));
        const BoundMember *other =
            position ? &bindings_find(&merger->each[i], type)->members.items[position - 1] : NULL;
        count_vote(merger, &vote, i, other ? &other->translation : NULL);
        if (other && (other->overlay == 0) != (member.overlay == 0))
            count_vote(merger, &vote, i, &(Translation){.obstacle = DIFFERS});
    }
    member.translation = outcome(&vote);
    return member;
}

static void merge_members(const Merger *merger, Binding *type) {
    Arena *arena = merger->job->arena;
    Map positions = {0}, seen = {0};
    Binding all = {0};
    for (uint32_t i = 0; i < merger->configurations->count; i++) {
        const Binding *own = bindings_find(&merger->each[i], type->key);
        for (uint32_t at = 0; own && at < own->members.count; at++) {
            const BoundMember *member = &own->members.items[at];
            map_put(arena, &positions, member_key(merger, i, member), at + 1);
            if (!map_get(&seen, member_key(merger, 0, member)))
                VEC_PUSH(arena, &all.members, *member);
            map_put(arena, &seen, member_key(merger, 0, member), 1);
        }
    }
    FOR_EACH (BoundMember, member, all.members)
        *member = merge_member(merger, type->key, &positions, *member);
    type->members = all.members;
}

static void merge_binding(Merger *merger, Binding binding) {
    Vote vote = {binding.translation, {.arena = merger->job->arena}};
    for (uint32_t i = 0; i < merger->configurations->count; i++) {
        const Binding *other = bindings_find(&merger->each[i], binding.key);
        count_vote(merger, &vote, i, other ? &other->translation : NULL);
        if (other && !PRESENT(binding.owner))
            binding.owner = other->owner;
    }
    binding.translation = outcome(&vote);
    if (binding.kind == BINDS_RECORD)
        merge_members(merger, &binding);
    bindings_add(merger->job->arena, &merger->merged, binding);
}

// Only members mention types in a type, so one pass is enough.
static void require_mentions(const Merger *merger, Translation *translation) {
    FOR_EACH (const Mention, mention, translation->mentions) {
        const char *obstacle = bindings_find(&merger->merged, mention->key)->translation.obstacle;
        if (obstacle) {
            *translation = (Translation){.obstacle = arena_format(merger->job->arena, "it needs '%s': %s",
                                                                  job_text(merger->job, mention->key), obstacle)};
            return;
        }
    }
}

Bindings bindings_merge(Job *job, const Configurations *configurations, const Bindings *each) {
    Merger merger = {.job = job, .configurations = configurations, .each = each};
    if (configurations->count == 1)
        return each[0];
    for (uint32_t i = 0; i < configurations->count; i++)
        FOR_EACH (const Binding, binding, each[i].list)
            if (!bindings_find(&merger.merged, binding->key))
                merge_binding(&merger, *binding);
    FOR_EACH (Binding, binding, merger.merged.list) {
        require_mentions(&merger, &binding->translation);
        FOR_EACH (BoundMember, member, binding->members)
            require_mentions(&merger, &member->translation);
    }
    return merger.merged;
}
