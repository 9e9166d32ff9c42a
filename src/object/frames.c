// Measures stack frames from machine code. The figures of `-fstack-usage` are not a safe bound by themselves: they may
// be stale, and clang leaves out the return address, pushed arguments and realignment. So this file tracks the depth of
// the stack pointer through each function, and keeps the greater depth where paths meet. Every instruction is visited,
// whether or not a path to it is found.
#include "object/frames.h"

#include "object/step.h"
#include "support/map.h"
#include "support/text.h"

#include <inttypes.h>

#define INDIRECT_THUNKS                                                                                   \
    "__x86_indirect_* __llvm_retpoline_* __llvm_external_retpoline_* __llvm_lvi_thunk_* __llvm_slsblr_* " \
    "__call_indirect_*"
#define RETURN_THUNKS "__x86_return_thunk*"
// Such a function calls only pointers that the kernel gave it.
#define CALLS_OUT "ceesafe_call_out_*"

// A depth that is raised more often than this grows in a loop.
enum { MAX_VISITS = 16, X86_RETURN_ADDRESS = 8 };

// How far under the stack pointer the lowest local is addressed when all 128 bytes of the red zone are in use, give or
// take its alignment and an element's size.
enum { FULL_RED_ZONE_LEAST = 104, FULL_RED_ZONE_MOST = 160 };

// A function, or the cold part that gcc split from one. It ends with its symbol, or where the next starts.
typedef struct {
    uint32_t first, end;
    uint32_t next_part; // Of the same function, or zero.
    bool is_cold;
} Part;

typedef struct {
    int64_t depth; // Before the instruction.
    uint8_t visits;
    bool is_branched_to;
    bool is_guessed; // No path from the entry is seen, so the depth may be too small.
} State;

typedef VEC(uint32_t) Indices;

typedef struct {
    Arena *arena;
    const Listing *listing;
    Frames frames;
    VEC(Part) parts;     // In step with the frames, where a cold part has an empty one.
    uint32_t *functions; // These three have an element for each instruction.
    Step *steps;
    State *states;
    Indices pending, returns; // Instructions to visit, and calls whose return is yet to be followed.
} Survey;

// One function, while it is followed.
typedef struct {
    Survey *survey;
    Frame *frame;
    uint32_t function;
    int64_t entry_depth, frame_pointer, switch_depth;
    bool has_frame_pointer;
    bool calls, reserves, reuses_frame_pointer; // Whether any of its steps does.
} Walk;

// Finding the functions.

static void find_parts(Survey *survey) {
    const Listing *listing = survey->listing;
    uint64_t end = UINT64_MAX; // Of the current symbol, if it has a size.
    for (uint32_t i = 0; i < listing->instructions.count; i++) {
        const CodePlace place = listing->instructions.items[i].place;
        const ElfSymbol *label = listing->labels[i];
        if (label || place.offset == 0 || place.offset >= end) {
            const char *section = listing->object->sections.items[place.section].name;
            const char *name =
                label ? label->name : arena_format(survey->arena, "%s+0x%" PRIx64, section, place.offset);
            end = label && label->size != 0 ? place.offset + label->size : UINT64_MAX;
            VEC_PUSH(survey->arena, &survey->parts, (Part){.first = i});
            VEC_PUSH(survey->arena, &survey->frames.list, (Frame){.name = name, .is_nameless = !label});
        }
        VEC_LAST(&survey->parts).end = i + 1;
        survey->functions[i] = survey->parts.count - 1;
    }
}

static void adopt(Survey *survey, uint32_t function, uint32_t cold) {
    Part *parts = survey->parts.items;
    if (!function || function == cold || parts[function].is_cold || parts[cold].next_part)
        return;
    parts[cold].is_cold = true;
    parts[cold].next_part = parts[function].next_part;
    parts[function].next_part = cold;
    for (uint32_t i = parts[cold].first; i < parts[cold].end; i++)
        survey->functions[i] = function;
}

// Functions are keyed by name and by source file, which is zero for a global one. `f.cold` is joined to the `f` of its
// own file, or else to the global one.
static void join_cold_parts(Survey *survey, Figures *figures) {
    Interner names;
    interner_init(&names, survey->arena);
    Map functions = {0};
    for (unsigned pass = 0; pass < 2; pass++) {
        uint32_t file = 1;
        FOR_EACH (const ElfSymbol, symbol, survey->listing->object->symbols) {
            file += symbol->type == ELF_FILE;
            const uint32_t entry = listing_entry_of(survey->listing, symbol);
            if (entry == NO_INSTRUCTION)
                continue;
            const char *suffix = figures_find(figures, symbol->name) ? NULL : strstr(symbol->name, ".cold");
            const size_t length = suffix ? (size_t)(suffix - symbol->name) : strlen(symbol->name);
            const uint32_t name = intern(&names, symbol->name, length).index;
            if (pass == 0 && !suffix)
                map_put(survey->arena, &functions, map_pair(symbol->is_local ? file : 0, name),
                        survey->functions[entry]);
            if (pass == 0 || !suffix)
                continue;
            const uint32_t local = map_get(&functions, map_pair(file, name));
            adopt(survey, local ? local : map_get(&functions, map_pair(0, name)), survey->functions[entry]);
        }
    }
}

// A function with aliases is listed under any one of its names, or under several.
static void attach_figures(Survey *survey, Figures *figures) {
    FOR_EACH (const ElfSymbol, symbol, survey->listing->object->symbols) {
        Figure *figure = symbol->type == ELF_FUNCTION ? figures_find(figures, symbol->name) : NULL;
        if (!figure || symbol->section == ELF_UNDEFINED)
            continue;
        figure->is_used = true;
        const uint32_t entry = listing_entry_of(survey->listing, symbol);
        Frame *frame = entry == NO_INSTRUCTION ? NULL : &survey->frames.list.items[survey->functions[entry]];
        if (frame && (!frame->figure || frame->figure->most < figure->most))
            frame->figure = figure;
    }
}

// Following one function.

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static void take(Walk *walk, int64_t depth) {
    walk->frame->bytes = (uint64_t)larger((int64_t)walk->frame->bytes, depth);
}

static void reach(Walk *walk, uint32_t at, int64_t depth) {
    State *state = &walk->survey->states[at];
    if (state->visits != 0 && depth <= state->depth)
        return;
    if (state->visits == MAX_VISITS) {
        walk->frame->is_dynamic = true;
        return;
    }
    state->visits++;
    state->depth = depth;
    VEC_PUSH(walk->survey->arena, &walk->survey->pending, at);
}

// Whether the function goes on after this instruction. One that ends in a call that never returns does not.
static bool has_next(const Survey *survey, uint32_t at) {
    const Listing *listing = survey->listing;
    return at + 1 < listing->instructions.count && !listing->labels[at + 1] &&
           survey->functions[at + 1] == survey->functions[at];
}

static int64_t apply(Walk *walk, const Step *step, int64_t depth) {
    Frame *frame = walk->frame;
    switch (step->change) {
    case STACK_KEEP:
        return depth;
    case STACK_GROW:
        frame->largest_reservation = (uint64_t)larger((int64_t)frame->largest_reservation, step->bytes);
        return depth + step->bytes;
    case STACK_ALIGN:
        return depth + step->bytes;
    case STACK_MARK:
        walk->frame_pointer = larger(walk->frame_pointer, depth + step->bytes);
        walk->has_frame_pointer = true;
        return depth;
    case STACK_RESTORE:
        frame->is_dynamic |= !walk->has_frame_pointer;
        return walk->frame_pointer + step->bytes;
    case STACK_DYNAMIC:
        frame->is_dynamic = true;
        return depth;
    }
    UNREACHABLE();
}

static void leave_by_name(Walk *walk, const ElfSymbol *symbol) {
    const bool is_indirect = !symbol || text_matches(symbol->name, INDIRECT_THUNKS);
    if (is_indirect && text_matches(walk->frame->name, CALLS_OUT))
        walk->frame->calls_out = true;
    else if (is_indirect)
        walk->frame->unknown_call = "makes an indirect call";
    else if (!text_matches(symbol->name, RETURN_THUNKS))
        walk->survey->frames.is_called[symbol - walk->survey->listing->object->symbols.items] = true;
}

// A compiler may branch to the end of a function, for a path that cannot be taken.
static bool is_end_of_part(const Walk *walk, CodePlace place) {
    const Survey *survey = walk->survey;
    for (uint32_t part = walk->function; part; part = survey->parts.items[part].next_part) {
        const Instruction *last = &survey->listing->instructions.items[survey->parts.items[part].end - 1];
        if (place.section == last->place.section && place.offset == last->place.offset + last->length)
            return true;
    }
    return false;
}

static void transfer(Walk *walk, const Step *step, int64_t depth) {
    Survey *survey = walk->survey;
    if (step->target.section == ELF_UNDEFINED) {
        leave_by_name(walk, step->symbol);
        return;
    }
    const bool is_jump = step->control != CONTROL_CALL;
    const uint32_t at = listing_find(survey->listing, step->target);
    const uint32_t callee = at == NO_INSTRUCTION ? 0 : survey->functions[at];
    if (is_jump && callee == walk->function) {
        survey->states[at].is_branched_to = true;
        reach(walk, at, depth);
    } else if (!callee || at != survey->parts.items[callee].first) {
        if (!is_jump || callee || !is_end_of_part(walk, step->target))
            walk->frame->unknown_call = "goes to code that is not the start of a function";
    } else if (text_matches(survey->frames.list.items[callee].name, INDIRECT_THUNKS)) {
        leave_by_name(walk, NULL);
    } else {
        const uint64_t held = (uint64_t)larger(depth - walk->entry_depth, 0);
        VEC_PUSH(survey->arena, &walk->frame->calls, (FrameCall){callee, is_jump, held});
    }
}

static void visit(Walk *walk, uint32_t at) {
    Survey *survey = walk->survey;
    const Step *step = &survey->steps[at];
    const int64_t depth = apply(walk, step, survey->states[at].depth);
    take(walk, depth);
    walk->frame->has_code |= step->control != CONTROL_PADDING;
    walk->calls |= step->control == CONTROL_CALL;
    walk->reserves |= step->reserves;
    walk->reuses_frame_pointer |= step->reuses_frame_pointer;
    if (step->control == CONTROL_CALL || step->control == CONTROL_JUMP || step->control == CONTROL_BRANCH)
        transfer(walk, step, depth);
    if (step->control == CONTROL_SWITCH)
        walk->switch_depth = larger(walk->switch_depth, depth);
    if (!has_next(survey, at))
        return;
    if (step->control == CONTROL_CALL)
        VEC_PUSH(survey->arena, &survey->returns, at);
    else if (step->control == CONTROL_NEXT || step->control == CONTROL_PADDING || step->control == CONTROL_BRANCH)
        reach(walk, at + 1, depth);
}

// A call may never return, and what follows it then has a depth of its own. So a branch knows better, and goes first.
static void follow_return(Walk *walk, uint32_t call) {
    const Survey *survey = walk->survey;
    uint32_t at = call + 1;
    while (survey->steps[at].control == CONTROL_PADDING && !survey->states[at].is_branched_to && has_next(survey, at))
        at++;
    if (!survey->states[at].is_branched_to)
        reach(walk, at, survey->states[call].depth);
}

static void follow_from(Walk *walk, uint32_t at, int64_t depth) {
    Survey *survey = walk->survey;
    reach(walk, at, depth);
    while (survey->pending.count != 0 || survey->returns.count != 0) {
        if (survey->pending.count != 0)
            visit(walk, VEC_POP(&survey->pending));
        else
            follow_return(walk, VEC_POP(&survey->returns));
    }
}

// What no branch reaches is a case of a switch, and starts at the depth of the deepest such jump. Some of those jumps
// are themselves found only in a case.
static void follow_cases(Walk *walk) {
    Survey *survey = walk->survey;
    for (uint32_t part = walk->function; part; part = survey->parts.items[part].next_part)
        for (uint32_t i = survey->parts.items[part].first; i < survey->parts.items[part].end; i++)
            survey->states[i].is_guessed = survey->states[i].visits == 0;
    Indices cases = {0};
    for (uint32_t part = walk->function; part; part = survey->parts.items[part].next_part) {
        for (uint32_t i = survey->parts.items[part].first; i < survey->parts.items[part].end; i++) {
            if (survey->states[i].visits != 0 || survey->steps[i].control == CONTROL_PADDING)
                continue;
            VEC_PUSH(survey->arena, &cases, i);
            follow_from(walk, i, walk->switch_depth);
        }
    }
    const int64_t deepest = walk->switch_depth;
    FOR_EACH (const uint32_t, start, cases)
        follow_from(walk, *start, deepest);
}

// Whether an instruction of a function that has been followed uses memory below the stack pointer.
//
// An operand such as `-8(%rsp)` plainly does. A biased one need not: `-1(%rsp,%rax)` is `a[i - 1]` for an array at the
// bottom of an honest frame. Compilers use the red zone only in a function that calls nothing, and reserve a frame
// there only for what does not fit in the zone. So a biased operand counts in such a function if there is no frame for
// it to lead back into, or if it starts where a full red zone would.
static bool uses_red_zone(const Walk *walk, uint32_t at) {
    const Step *step = &walk->survey->steps[at];
    const State *state = &walk->survey->states[at];
    int64_t below = step->below_stack;
    if (step->below_frame > 0 && walk->has_frame_pointer && !walk->reuses_frame_pointer && !walk->frame->is_dynamic)
        below =
            walk->frame_pointer + step->below_frame - (state->is_guessed ? (int64_t)walk->frame->bytes : state->depth);
    if (below <= 0 || !step->is_biased)
        return below > 0;
    return !walk->calls && (!walk->reserves || (below >= FULL_RED_ZONE_LEAST && below <= FULL_RED_ZONE_MOST));
}

static const Instruction *find_red_zone_use(const Walk *walk) {
    const Survey *survey = walk->survey;
    for (uint32_t part = walk->function; part; part = survey->parts.items[part].next_part)
        for (uint32_t i = survey->parts.items[part].first; i < survey->parts.items[part].end; i++)
            if (uses_red_zone(walk, i))
                return &survey->listing->instructions.items[i];
    return NULL;
}

// On x86-64, kCFI puts the hash of a function's type in front of it, as a `mov` that has a symbol and never runs.
static bool is_cfi_preamble(const Survey *survey, uint32_t function) {
    const Part *part = &survey->parts.items[function];
    if (!text_starts(survey->frames.list.items[function].name, "__cfi_"))
        return false;
    for (uint32_t i = part->first; i < part->end; i++) {
        const Instruction *instruction = &survey->listing->instructions.items[i];
        const bool is_hash = text_matches(instruction->mnemonic, "mov movl") && instruction->operands[0] == '$' &&
                             text_ends(instruction->operands, ",%eax");
        if (!is_hash && survey->steps[i].control != CONTROL_PADDING)
            return false;
    }
    return true;
}

static void measure(Survey *survey, uint32_t function) {
    const int64_t entry_depth = survey->listing->object->machine == ELF_X86_64 ? X86_RETURN_ADDRESS : 0;
    Walk walk = {.survey = survey,
                 .frame = &survey->frames.list.items[function],
                 .function = function,
                 .entry_depth = entry_depth,
                 .switch_depth = entry_depth};
    if (text_matches(walk.frame->name, INDIRECT_THUNKS " " RETURN_THUNKS) || is_cfi_preamble(survey, function))
        return;
    follow_from(&walk, survey->parts.items[function].first, entry_depth);
    follow_cases(&walk);
    walk.frame->red_zone_use = find_red_zone_use(&walk);
}

Frames frames_measure(Arena *arena, const Listing *listing, Figures *figures) {
    const uint32_t count = listing->instructions.count;
    Survey survey = {.arena = arena,
                     .listing = listing,
                     .frames.is_called = ARENA_ARRAY(arena, bool, listing->object->symbols.count),
                     .functions = ARENA_ARRAY(arena, uint32_t, count),
                     .steps = ARENA_ARRAY(arena, Step, count),
                     .states = ARENA_ARRAY(arena, State, count)};
    VEC_PUSH(arena, &survey.parts, (Part){0});
    VEC_PUSH(arena, &survey.frames.list, (Frame){0});
    find_parts(&survey);
    join_cold_parts(&survey, figures);
    attach_figures(&survey, figures);
    for (uint32_t i = 1; i < survey.parts.count; i++) {
        const Part *part = &survey.parts.items[i], *function = &survey.parts.items[survey.functions[part->first]];
        const CodeRun run = {listing, survey.functions, part->first, part->end, function->first};
        (listing->object->machine == ELF_X86_64 ? step_decode_x86_64 : step_decode_aarch64)(&run, survey.steps);
    }
    for (uint32_t function = 1; function < survey.parts.count; function++)
        if (!survey.parts.items[function].is_cold)
            measure(&survey, function);
    return survey.frames;
}
