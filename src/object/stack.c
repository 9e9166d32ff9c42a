// The largest frame and the deepest chain of calls. A frame is the larger of the C compiler's figure and what its
// instructions take, so a wrong figure cannot lower it or give it a bound. One depth-first search finds each function's
// deepest chain, and every cycle. In an image, the chains of the interrupt handlers go on top of the entry's.
#include "object/checks.h"

#include <inttypes.h>
#include <stdlib.h>

// How far a figure may exceed what the code takes, for rounding, and still be believed to describe it.
enum { FIGURE_SLACK = 16 };

// Where a handler runs with interrupts disabled, only an exception can come on top of it.
enum { UNNESTED_LEVELS = 2 };

typedef enum { UNSEEN, OPEN, DONE } Progress;

typedef struct {
    Progress progress;
    uint32_t next_call;
    uint32_t callee; // Next in its deepest chain, or zero.
    uint64_t share;  // Its own part of that chain.
    uint64_t depth;
    bool is_recursive;
} Node;

const char *object_match_figures(Arena *arena, const Frames *frames, const Figures *figures) {
    FOR_EACH (const Frame, frame, frames->list) {
        const Figure *figure = frame->figure;
        if (!frame->has_code || frame->is_nameless)
            continue;
        if (!figure)
            return arena_format(arena, "is stale or incomplete: it has no figure for '%s'", frame->name);
        if (figures->is_sealed || figure->is_unbounded || frame->is_dynamic)
            continue;
        if (frame->largest_reservation > figure->most + FIGURE_SLACK || figure->least > frame->bytes + FIGURE_SLACK)
            return arena_format(arena, "is stale: it gives '%s' %" PRIu64 " bytes, but the code takes %" PRIu64,
                                frame->name, figure->most, frame->bytes);
    }
    FOR_EACH (const Figure, figure, figures->list)
        if (figure->name && !figure->is_used && !figures->is_sealed)
            return arena_format(arena, "is stale: the object has no function '%s'", figure->name);
    return NULL;
}

static void add_unknown(ObjectReport *report, const Frame *frame, const char *reason) {
    VEC_PUSH(report->arena, &report->stack.unbounded, (StackUnknown){frame->name, reason});
}

static void settle_frame(ObjectReport *report, Frame *frame, uint64_t limit) {
    StackReport *stack = &report->stack;
    if (frame->figure && frame->bytes < frame->figure->most)
        frame->bytes = frame->figure->most;
    if (!stack->largest_frame.function || frame->bytes > stack->largest_frame.bytes)
        stack->largest_frame = (StackShare){frame->name, frame->bytes};
    if (frame->unknown_call)
        add_unknown(report, frame, frame->unknown_call);
    if (frame->is_dynamic || (frame->figure && frame->figure->is_unbounded)) {
        stack->are_frames_bounded = false;
        add_unknown(report, frame, "has a dynamic frame");
        if (limit)
            object_fail(report, OBJECT_CHECK_FRAME, frame->name, "unbounded: '%s' has a dynamic frame", frame->name);
    } else if (limit && frame->bytes > limit) {
        object_fail(report, OBJECT_CHECK_FRAME, frame->name,
                    "'%s' has a frame of %" PRIu64 " bytes, over the limit of %" PRIu64, frame->name, frame->bytes,
                    limit);
    }
}

// The callee is done, or is open and so closes a cycle.
static void count_call(ObjectReport *report, const Frames *frames, Node *nodes, uint32_t caller,
                       const FrameCall *call) {
    const Frame *frame = &frames->list.items[caller];
    Node *node = &nodes[caller];
    if (nodes[call->callee].progress == OPEN) {
        if (!node->is_recursive)
            add_unknown(
                report, frame,
                arena_format(report->arena, "is recursive: it calls '%s'", frames->list.items[call->callee].name));
        node->is_recursive = true;
        return;
    }
    const uint64_t share = call->is_tail ? call->held : frame->bytes;
    if (share + nodes[call->callee].depth > node->depth) {
        node->callee = call->callee;
        node->share = share;
        node->depth = share + nodes[call->callee].depth;
    }
}

static void search(ObjectReport *report, const Frames *frames, Node *nodes, uint32_t root) {
    VEC(uint32_t) path = {0};
    VEC_PUSH(report->arena, &path, root);
    while (path.count != 0) {
        const uint32_t function = VEC_LAST(&path);
        const Frame *frame = &frames->list.items[function];
        Node *node = &nodes[function];
        if (node->progress == UNSEEN)
            *node = (Node){.progress = OPEN, .share = frame->bytes, .depth = frame->bytes};
        if (node->next_call == frame->calls.count) {
            node->progress = DONE;
            path.count--;
        } else if (nodes[frame->calls.items[node->next_call].callee].progress == UNSEEN) {
            VEC_PUSH(report->arena, &path, frame->calls.items[node->next_call].callee);
        } else {
            count_call(report, frames, nodes, function, &frame->calls.items[node->next_call++]);
        }
    }
}

static void add_chain(ObjectReport *report, const Frames *frames, const Node *nodes, uint32_t root) {
    report->stack.depth += nodes[root].depth;
    for (uint32_t at = root; at; at = nodes[at].callee)
        VEC_PUSH(report->arena, &report->stack.chain, (StackShare){frames->list.items[at].name, nodes[at].share});
}

typedef struct {
    uint64_t depth;
    uint32_t function;
} Handler;

static int compare_handlers(const void *first, const void *second) {
    const Handler *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return (a->function > b->function) - (a->function < b->function);
}

// The priorities are set while the program runs. So unless `levels` says otherwise, every vector may have its own.
static void add_interrupts(ObjectReport *report, const Frames *frames, const Node *nodes, uint64_t levels) {
    const Interrupts *interrupts = &frames->interrupts;
    const uint32_t count = interrupts->handlers.count;
    if (count == 0)
        return;
    Handler *handlers = ARENA_ARRAY(report->arena, Handler, count);
    for (uint32_t i = 0; i < count; i++)
        handlers[i] = (Handler){nodes[interrupts->handlers.items[i]].depth, interrupts->handlers.items[i]};
    qsort(handlers, count, sizeof *handlers, compare_handlers);
    if (levels == 0 && interrupts->enabler)
        add_unknown(report, &frames->list.items[interrupts->enabler],
                    "may enable interrupts in a handler; say how deep they nest with '--interrupt-levels'");
    if (levels == 0)
        levels = interrupts->may_reenter ? UNNESTED_LEVELS : count;
    for (uint64_t level = 0; level < levels && (interrupts->may_reenter || level < count); level++) {
        report->stack.depth += interrupts->pushed_bytes;
        VEC_PUSH(report->arena, &report->stack.chain, (StackShare){"[interrupt]", interrupts->pushed_bytes});
        add_chain(report, frames, nodes, handlers[interrupts->may_reenter ? 0 : level].function);
    }
}

// Any function of an object may be entered from outside, since its address may have been given away.
static void find_deepest_chain(ObjectReport *report, const Frames *frames, uint64_t interrupt_levels) {
    Node *nodes = ARENA_ARRAY(report->arena, Node, frames->list.count);
    uint32_t deepest = 0;
    for (uint32_t function = 1; function < frames->list.count; function++) {
        if (!frames->list.items[function].has_code)
            continue;
        search(report, frames, nodes, function);
        if (!deepest || nodes[function].depth > nodes[deepest].depth)
            deepest = function;
    }
    add_chain(report, frames, nodes, frames->entry ? frames->entry : deepest);
    add_interrupts(report, frames, nodes, interrupt_levels);
}

void object_measure_stack(ObjectReport *report, const ElfObject *object, const Frames *frames,
                          const ObjectRequest *request) {
    report->stack = (StackReport){.is_measured = true, .are_frames_bounded = true};
    FOR_EACH (Frame, frame, frames->list)
        if (frame->has_code)
            settle_frame(report, frame, request->max_frame);
    find_deepest_chain(report, frames, request->interrupt_levels);
    for (uint32_t i = 0; i < object->symbols.count; i++)
        if (frames->is_called[i])
            VEC_PUSH(report->arena, &report->stack.external_calls, object->symbols.items[i].name);
    FOR_EACH (const Frame, frame, frames->list)
        if (frame->calls_out)
            VEC_PUSH(report->arena, &report->stack.external_calls, frame->name);
}
