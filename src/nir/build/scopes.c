// What happens when scopes are left (§14.5, §14.7). Locals and deferred statements wait on one stack of clean-ups.
// Exits that cross the same clean-ups on the way to one target share their code, so a body stays linear in size.
#include "nir/build/builder.h"

// An exit that only ends this many locals, or fewer, does so itself and needs no shared path.
enum { SHORT_EXIT = 24 };

uint32_t scope_depth(const Builder *builder) {
    return builder->cleanups.count;
}

static uint32_t actions_below(const Builder *builder, uint32_t depth) {
    return depth == 0 ? 0 : builder->cleanups.items[depth - 1].actions;
}

static void push_cleanup(Builder *builder, Cleanup cleanup) {
    const Cleanup fresh = {
        .local = cleanup.local,
        .deferred = cleanup.deferred,
        .extent = cleanup.extent,
        .drops = cleanup.drops,
        .actions = actions_below(builder, scope_depth(builder)) + (cleanup.drops || PRESENT(cleanup.deferred)),
    };
    VEC_PUSH(builder->arena, &builder->cleanups, fresh);
}

PlaceId new_variable(Builder *builder, HirLocalId id) {
    static const LocalKind KINDS[] = {[HIR_LOCAL_LET] = LOCAL_VARIABLE,
                                      [HIR_LOCAL_VAR] = LOCAL_VARIABLE,
                                      [HIR_LOCAL_USING] = LOCAL_USING,
                                      [HIR_LOCAL_PARAMETER] = LOCAL_PARAMETER};
    const HirLocal *local = hir_local(builder->hir, id);
    Binding *binding = &builder->bindings[id.index];
    const bool may_change = local->kind == HIR_LOCAL_VAR || local->kind == HIR_LOCAL_USING || binding->is_moved;
    const LocalKind kind = PRESENT(local->name) ? KINDS[local->kind] : LOCAL_TEMPORARY;
    binding->place = new_local(builder, kind, local->type, local->name, local->span, may_change);
    binding->is_referent = false;
    return binding->place;
}

void start_storage(Builder *builder, PlaceId local) {
    emit_on_place(builder, NIR_STORAGE_LIVE, local,
                  nir_local(builder->nir, nir_place(builder->nir, local)->root)->span);
}

// Called once the local has its value, so that an exit from its initialiser has nothing to drop.
void schedule_end(Builder *builder, PlaceId local, Extent extent) {
    const NirPlace *place = nir_place(builder->nir, local);
    push_cleanup(
        builder,
        (Cleanup){.local = place->root, .extent = extent, .drops = type_needs_drop(builder->program, place->type)});
}

void schedule_deferred(Builder *builder, HirId statement) {
    push_cleanup(builder, (Cleanup){.deferred = statement, .extent = UNTIL_SCOPE_ENDS});
}

// A deferred statement is lowered afresh each time, above whatever is on the stack.
static void run_cleanup(Builder *builder, uint32_t index, Span span) {
    const Cleanup *cleanup = &builder->cleanups.items[index];
    if (!PRESENT(builder->current))
        return;
    if (PRESENT(cleanup->deferred)) {
        lower_branch(builder, NO_PLACE, cleanup->deferred);
        return;
    }
    const NirLocal *local = nir_local(builder->nir, cleanup->local);
    if (cleanup->drops)
        emit_on_place(builder, NIR_DROP, local->place, span);
    if (local->kind != LOCAL_PARAMETER)
        emit_on_place(builder, NIR_STORAGE_DEAD, local->place, span);
}

static void run_cleanups(Builder *builder, uint32_t depth, Span span) {
    for (uint32_t i = scope_depth(builder); i > depth; i--)
        run_cleanup(builder, i - 1, span);
}

void extend_temporaries(Builder *builder, uint32_t depth) {
    for (uint32_t i = depth; i < scope_depth(builder); i++)
        builder->cleanups.items[i].extent = UNTIL_SCOPE_ENDS;
}

void end_temporaries(Builder *builder, uint32_t depth, Span span) {
    const uint32_t top = scope_depth(builder);
    for (uint32_t i = top; i > depth; i--)
        if (builder->cleanups.items[i - 1].extent == UNTIL_STATEMENT_ENDS)
            run_cleanup(builder, i - 1, span);
    builder->cleanups.count = depth;
    for (uint32_t i = depth; i < top; i++)
        if (builder->cleanups.items[i].extent == UNTIL_SCOPE_ENDS)
            push_cleanup(builder, builder->cleanups.items[i]);
}

CleanupList set_cleanups_aside(Builder *builder, uint32_t depth) {
    CleanupList list;
    LIST_ALLOC(builder->arena, &list, scope_depth(builder) - depth);
    for (uint32_t i = list.count; i-- != 0;)
        list.items[i] = VEC_POP(&builder->cleanups);
    return list;
}

void restore_cleanups(Builder *builder, CleanupList list) {
    FOR_EACH (const Cleanup, cleanup, list)
        push_cleanup(builder, *cleanup);
}

void end_scope(Builder *builder, uint32_t depth, Span span) {
    run_cleanups(builder, depth, span);
    builder->cleanups.count = depth;
}

// Writes the part of the shared path that no earlier exit has needed.
static void take_shared_path(Builder *builder, Exit exit, Span span) {
    for (uint32_t i = scope_depth(builder); i > exit.depth; i--) {
        Cleanup *cleanup = &builder->cleanups.items[i - 1];
        if (SAME(cleanup->paths[exit.kind].target, exit.target)) {
            jump(builder, cleanup->paths[exit.kind].entry);
            return;
        }
        const BlockId entry = new_block(builder);
        cleanup->paths[exit.kind].entry = entry;
        cleanup->paths[exit.kind].target = exit.target;
        jump(builder, entry);
        enter(builder, entry);
        run_cleanup(builder, i - 1, span);
        if (!PRESENT(builder->current))
            return; // A deferred statement that never completes.
    }
    jump(builder, exit.target);
}

void leave(Builder *builder, Exit exit, Span span) {
    if (!PRESENT(builder->current))
        return;
    const bool has_actions = actions_below(builder, scope_depth(builder)) != actions_below(builder, exit.depth);
    if (exit.kind == EXIT_RETURN && !has_actions) {
        emit_on_place(builder, NIR_RETURN, NO_PLACE, span);
    } else if (has_actions || scope_depth(builder) - exit.depth > SHORT_EXIT) {
        take_shared_path(builder, exit, span);
    } else {
        run_cleanups(builder, exit.depth, span);
        jump(builder, exit.target);
    }
}
