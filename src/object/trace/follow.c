// Follows every path from a routine's entry, with what is known of the registers, and joins that where paths meet. The
// frame is the greatest depth of the stack pointer on any of them. Whatever cannot be followed makes it unbounded.
//
// A jump is a tail call only if it goes to the start of a function with a return address in the link register. Any
// other is followed as part of this routine, as are the calls of code that works in its caller's frame. A jump to the
// routine's return address is its return, wherever that address has been kept. A callee is taken to keep the registers
// that the ABI says it keeps.
#include "object/trace/aarch32.h"
#include "object/trace/trace.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { RISCV_RA = 1, RISCV_SP = 2 };

// A set bit for each register that a call may change.
#define RISCV_SCRATCH UINT32_C(0xf003fce2)
#define ARM_SCRATCH UINT32_C(0x500f)

// How often each instruction may be run, on average. Compiled code needs under ten.
enum { MAX_RUNS = 200 };

// The most that a helper of libgcc's or compiler-rt's has on the stack, for an object that leaves it undefined.
enum { SAVE_WORDS = 16, CASE_BYTES = 8 };

// Paths are joined only if all of this is the same.
typedef struct {
    CodePlace place;
    uint32_t caller; // In code that shares the frame, a number for the call that led there; otherwise zero.
    uint8_t assumed; // An Arm condition that is known to hold, or CPU_ALWAYS.
} Position;

typedef struct {
    Position at;
    Registers registers;
} Path;

typedef struct {
    Path path;
    uint32_t next; // At the same place, plus one.
    bool is_pending;
} Meeting;

typedef Path *PathPointer;
typedef Meeting *MeetingPointer;

typedef struct {
    Trace *trace;
    const Code *code;
    Arena *scratch;
    uint32_t routine;
    unsigned sp, link;
    Frame frame;
    bool returns;
    Map meetings_at; // The first at a place, plus one.
    VEC(MeetingPointer) meetings, pending;
    VEC(PathPointer) returned; // From traps and calls out of the file, which may never return.
    Map visited, callees, callers;
    int64_t runs_left;
    Path *last_switch;
} Follower;

static Findings *findings_of(const Follower *follower, uint32_t routine) {
    return &follower->trace->findings.items[routine];
}

static const Routine *routine_of(const Follower *follower, uint32_t routine) {
    return &follower->code->routines.items[routine];
}

static const char *spell(const Follower *follower, const char *what, CodePlace place) {
    const ElfObject *object = follower->code->object;
    const ElfSection *section = &object->sections.items[place.section];
    return object->is_image
               ? arena_format(follower->trace->arena, "%s at 0x%" PRIx64, what, section->address + place.offset)
               : arena_format(follower->trace->arena, "%s at %s+0x%" PRIx64, what, section->name, place.offset);
}

static void give_up(Follower *follower, const char *what, CodePlace place) {
    if (!follower->frame.unknown_call)
        follower->frame.unknown_call = spell(follower, what, place);
    follower->returns = true;
}

static Known stack_pointer(const Follower *follower, const Path *path) {
    return path->registers.of[follower->sp];
}

static void take(Follower *follower, int64_t depth) {
    if (depth > (int64_t)follower->frame.bytes)
        follower->frame.bytes = (uint64_t)depth;
}

// Where paths meet.

static Meeting *find_meeting(const Follower *follower, const Path *path) {
    for (uint32_t i = map_get(&follower->meetings_at, code_key(path->at.place)); i;) {
        VEC_HAS_STORAGE(&follower->meetings);
        Meeting *meeting = follower->meetings.items[i - 1];
        if (meeting->path.at.caller == path->at.caller && meeting->path.at.assumed == path->at.assumed &&
            meeting->path.registers.if_then == path->registers.if_then)
            return meeting;
        i = meeting->next;
    }
    return NULL;
}

static void reach(Follower *follower, const Path *path) {
    Meeting *meeting = find_meeting(follower, path);
    follower->runs_left--;
    if (!meeting) {
        meeting = ARENA_NEW(follower->scratch, Meeting);
        *meeting = (Meeting){*path, map_get(&follower->meetings_at, code_key(path->at.place)), false};
        VEC_PUSH(follower->scratch, &follower->meetings, meeting);
        map_put(follower->scratch, &follower->meetings_at, code_key(path->at.place), follower->meetings.count);
    } else if (!registers_join(&meeting->path.registers, &path->registers) || meeting->is_pending) {
        return;
    }
    meeting->is_pending = true;
    VEC_PUSH(follower->scratch, &follower->pending, meeting);
}

static void reach_place(Follower *follower, Path *path, CodePlace place) {
    path->at.place = place;
    path->at.assumed = CPU_ALWAYS;
    path->registers.if_then = 0;
    reach(follower, path);
}

// Calls and returns.

static void add_call(Follower *follower, const Path *path, uint32_t callee, bool is_tail) {
    const int64_t depth = stack_pointer(follower, path).depth;
    const FrameCall call = {callee, is_tail && depth == 0, 0};
    findings_of(follower, callee)->is_reached |= callee != follower->routine;
    if (map_get(&follower->callees, map_pair(callee, call.is_tail)))
        return;
    map_put(follower->scratch, &follower->callees, map_pair(callee, call.is_tail), 1);
    VEC_PUSH(follower->trace->arena, &follower->frame.calls, call);
}

static void forget_scratch_registers(const Follower *follower, Path *path) {
    const uint32_t scratch = follower->code->object->machine == ELF_ARM ? ARM_SCRATCH : RISCV_SCRATCH;
    for (unsigned i = 0; i < CPU_REGISTERS; i++)
        if (bits_of(scratch, i, 1))
            path->registers.of[i] = UNKNOWN;
}

static void leave(Follower *follower, const Path *path) {
    const Known sp = stack_pointer(follower, path);
    follower->returns = true;
    if (sp.kind != KNOWN_STACK || sp.depth != 0)
        give_up(follower, "returns with the stack pointer moved,", path->at.place);
}

// Goes on after a call or a trap. A compiler puts nothing there if it knows that control does not come back, and what
// follows is then the end of the function, its data, or code that a branch leads to.
static void come_back(Follower *follower, Path *path, CodePlace next, bool is_certain) {
    const Routine *around = routine_of(follower, code_routine_around(follower->code, path->at.place));
    const uint64_t end = around->is_sized ? around->end : UINT64_MAX;
    CodePlace after = next;
    for (Effect effect; after.offset < end && (effect = trace_peek(follower->code, after)).going == GOES_ON_IDLY;)
        after.offset += effect.length;
    if (after.offset >= end || code_contents(follower->code, after) == CONTENTS_DATA)
        return;
    path->at.assumed = CPU_ALWAYS;
    path->at.place = path->registers.if_then == 0 ? after : next;
    if (is_certain)
        reach(follower, path);
    else
        VEC_PUSH(follower->scratch, &follower->returned, arena_copy(follower->scratch, path, 1, sizeof *path));
}

// To the address that a link register held.
static void return_to(Follower *follower, Path *path, Known link, bool is_certain) {
    if (link.kind == KNOWN_RETURN) {
        leave(follower, path);
        return;
    }
    const CodePlace next = code_target(follower->code, link.address);
    path->at = (Position){code_after(next, (uint64_t)-2), 0, CPU_ALWAYS};
    come_back(follower, path, next, is_certain);
}

static bool is_link(Known value) {
    return value.kind == KNOWN_RETURN || value.kind == KNOWN_LINK;
}

static void call_out(Follower *follower, const ElfSymbol *symbol) {
    follower->trace->frames.is_called[symbol - follower->code->object->symbols.items] = true;
}

static void follow_switch(Follower *follower, Path *path, Known target) {
    const CodePlaces cases = trace_read_table(follower->trace, follower->scratch, path->at.place, target);
    if (cases.count == 0) {
        give_up(follower, "makes an indirect call", path->at.place);
        return;
    }
    follower->last_switch = follower->last_switch ? follower->last_switch : ARENA_NEW(follower->scratch, Path);
    *follower->last_switch = *path;
    follower->runs_left += cases.count;
    FOR_EACH (const CodePlace, place, cases)
        reach_place(follower, path, *place);
}

// gcc's `bl __gnu_thumb1_case_uqi` is followed by its table: of bytes, halves or words, which may be signed.
static void follow_case_helper(Follower *follower, Path *path, const char *kind, CodePlace next) {
    const bool is_words = text_matches(kind, "si");
    const Address table = code_address_of_place(follower->code, code_after(next, is_words ? next.offset & 2 : 0));
    take(follower, stack_pointer(follower, path).depth + CASE_BYTES);
    path->registers.of[ARM_LR] = UNKNOWN;
    follow_switch(follower, path,
                  (Known){.kind = KNOWN_ENTRY,
                          .size = is_words                        ? 4
                                  : text_matches(kind, "shi uhi") ? 2
                                                                  : 1,
                          .shift = !is_words,
                          .is_signed = kind[0] == 's',
                          .has_base = true,
                          .address = table,
                          .base = table});
}

// What `__riscv_save_N` leaves on the stack: the return address and N registers, in steps of 16 bytes.
static int64_t saved_bytes(const Follower *follower, const char *name) {
    const int64_t words = 1 + (int64_t)(strtoul(strrchr(name, '_') + 1, NULL, 10) % SAVE_WORDS);
    return (words * follower->code->object->word_bytes + 15) / 16 * 16;
}

static void move_stack_pointer(const Follower *follower, Path *path, int64_t bytes) {
    path->registers.of[follower->sp] = known_offset(follower->code, stack_pointer(follower, path), bytes);
}

static void follow_call(Follower *follower, Path *path, const Effect *effect) {
    const Code *code = follower->code;
    const bool is_direct = effect->target.kind == KNOWN_NUMBER;
    const CodePlace here = path->at.place, next = code_after(here, effect->length);
    const CodePlace place = is_direct ? code_target(code, effect->target.address) : (CodePlace){0};
    const ElfSymbol *symbol = is_direct ? code_undefined(code, effect->target.address) : NULL;
    const uint32_t known = code_routine_at(code, place), around = code_routine_around(code, here);
    const char *name = symbol ? symbol->name : known ? routine_of(follower, known)->name : "";
    const bool is_code = code_contents(code, place) != CONTENTS_DATA;
    const bool is_far_jump =
        !known && around && routine_of(follower, around)->is_sized && code_routine_around(code, place) == around;
    if (symbol)
        call_out(follower, symbol);
    if (text_starts(name, "__gnu_thumb1_case_") && code->object->machine == ELF_ARM) {
        follow_case_helper(follower, path, name + strlen("__gnu_thumb1_case_"), next);
    } else if (symbol && text_starts(name, "__riscv_save_")) {
        take(follower, stack_pointer(follower, path).depth + SAVE_WORDS * (int64_t)code->object->word_bytes);
        move_stack_pointer(follower, path, -saved_bytes(follower, name));
        path->registers.of[effect->link] = path->registers.of[effect->link + 1] = UNKNOWN;
        reach_place(follower, path, next);
    } else if (is_code &&
               (is_far_jump || effect->link != follower->link || routine_of(follower, known)->shares_a_frame)) {
        if (!is_far_jump && !map_get(&follower->callers, code_key(here)))
            map_put(follower->scratch, &follower->callers, code_key(here), follower->callers.count + 1);
        path->at.caller = is_far_jump ? path->at.caller : map_get(&follower->callers, code_key(here));
        path->registers.of[effect->link] = (Known){.kind = KNOWN_LINK, .address = code_address_of_place(code, next)};
        findings_of(follower, known)->is_reached = true;
        reach_place(follower, path, place);
    } else if (effect->link != follower->link) {
        give_up(follower, "calls code that may share its frame", here);
    } else {
        const uint32_t callee = is_code ? trace_want(follower->trace, place) : 0;
        if (callee)
            add_call(follower, path, callee, false);
        else if (!symbol)
            give_up(follower, is_direct ? "calls code that is not in the file" : "makes an indirect call", here);
        forget_scratch_registers(follower, path);
        if (!findings_of(follower, callee)->never_returns)
            come_back(follower, path, next, callee != 0);
    }
}

static void follow_tail_call(Follower *follower, Path *path, uint32_t callee) {
    const Known link = path->registers.of[follower->link];
    if (callee)
        add_call(follower, path, callee, true);
    forget_scratch_registers(follower, path);
    if (findings_of(follower, callee)->never_returns)
        return;
    if (is_link(link))
        return_to(follower, path, link, callee != 0);
    else
        follower->returns = true;
}

static void go_to_place(Follower *follower, Path *path, CodePlace place) {
    const uint32_t callee = code_routine_at(follower->code, place);
    const Routine *around = routine_of(follower, code_routine_around(follower->code, path->at.place));
    const Known link = path->registers.of[follower->link], sp = stack_pointer(follower, path);
    const bool is_function = callee && callee != follower->routine && !routine_of(follower, callee)->shares_a_frame &&
                             (routine_of(follower, callee)->is_function || callee < follower->code->named_end);
    const bool is_released = sp.kind == KNOWN_STACK && sp.depth == 0;
    if (code_contents(follower->code, place) == CONTENTS_DATA) {
        // A compiler may branch to the end of a function, for a path that cannot be taken.
        if (!around->is_sized || place.section != around->start.section || place.offset != around->end)
            give_up(follower, "goes to what is not code,", path->at.place);
    } else if (is_function && (link.kind == KNOWN_LINK || (link.kind == KNOWN_RETURN && is_released))) {
        follow_tail_call(follower, path, trace_want(follower->trace, place));
    } else {
        findings_of(follower, callee)->is_reached |= callee != follower->routine;
        reach_place(follower, path, place);
    }
}

static void follow_jump(Follower *follower, Path *path, Known target) {
    const ElfSymbol *symbol = target.kind == KNOWN_NUMBER ? code_undefined(follower->code, target.address) : NULL;
    if (symbol)
        call_out(follower, symbol);
    if (is_link(target)) {
        return_to(follower, path, target, true);
    } else if (symbol && text_starts(symbol->name, "__riscv_restore_")) {
        move_stack_pointer(follower, path, saved_bytes(follower, symbol->name));
        leave(follower, path);
    } else if (symbol) {
        follow_tail_call(follower, path, 0);
    } else if (target.kind == KNOWN_NUMBER) {
        go_to_place(follower, path, code_target(follower->code, target.address));
    } else {
        follow_switch(follower, path, target);
    }
}

// Instructions.

// Only an image's entry may load the stack pointer, before it has used the stack.
static bool check_stack_pointer(Follower *follower, Path *path, bool is_upper_half) {
    Known *sp = &path->registers.of[follower->sp];
    if (sp->kind == KNOWN_NUMBER && follower->routine == follower->trace->frames.entry && follower->frame.bytes == 0) {
        *sp = is_upper_half ? *sp : (Known){.kind = KNOWN_STACK};
        return true;
    }
    if (known_is_stack(*sp)) {
        take(follower, sp->depth);
        return true;
    }
    if (sp->kind == KNOWN_NUMBER)
        give_up(follower, "changes to another stack", path->at.place);
    else
        follower->frame.is_dynamic = follower->returns = true;
    return false;
}

static void note_effect(Follower *follower, CodePlace place, const Effect *effect) {
    Findings *findings = findings_of(follower, follower->routine);
    findings->may_enable_interrupts |= effect->may_enable_interrupts;
    findings->returns_from_trap |= effect->going == GOES_OUT_OF_TRAP;
    if (effect->sets_trap_vector)
        VEC_PUSH(follower->trace->arena, &findings->trap_vectors, effect->trap_vector);
    if (effect->uses_floats && !follower->frame.float_use)
        follower->frame.float_use = spell(follower, "uses a floating-point or vector register", place);
    if (effect->literal.kind == KNOWN_NUMBER)
        trace_end_tables_at(follower->trace, code_place(follower->code, effect->literal.address));
    if (!map_get(&follower->visited, code_key(place))) {
        map_put(follower->scratch, &follower->visited, code_key(place), effect->length);
        follower->runs_left += MAX_RUNS;
    }
}

// True if the path goes straight on, with nothing to join.
static bool advance(Follower *follower, Path *path, unsigned length, bool was_conditional) {
    const CodePlace next = code_after(path->at.place, length);
    if (code_contents(follower->code, next) == CONTENTS_DATA || code_routine_at(follower->code, next)) {
        go_to_place(follower, path, next);
        return false;
    }
    path->at.place = next;
    if (!was_conditional && !map_get(&follower->meetings_at, code_key(next)))
        return true;
    reach(follower, path);
    return false;
}

// Forks at an instruction with a condition, so that `addeq sp, #8` and `popeq {pc}` happen together or not at all.
// False if the condition is known not to hold.
static bool fork_on_condition(Follower *follower, Path *path, Path *skipped, const Effect *effect) {
    const uint8_t condition = (uint8_t)effect->condition, opposite = condition ^ 1;
    if (path->at.assumed != condition) {
        skipped->at.assumed = opposite;
        skipped->registers.if_then = path->registers.if_then;
        advance(follower, skipped, effect->length, true);
    }
    const bool may_hold = path->at.assumed != opposite;
    path->at.assumed = effect->sets_flags ? CPU_ALWAYS : condition;
    return may_hold;
}

// Runs one instruction. True if the path goes straight on.
static bool step(Follower *follower, Path *path) {
    Path other = *path;
    const CodePlace place = path->at.place;
    const Effect effect = trace_run(follower->code, &path->registers, place);
    const bool was_conditional = effect.condition < CPU_ALWAYS || path->at.assumed != CPU_ALWAYS;
    note_effect(follower, place, &effect);
    if (effect.condition >= CPU_ALWAYS)
        path->at.assumed = CPU_ALWAYS;
    else if (!fork_on_condition(follower, path, &other, &effect))
        return false;
    if (!check_stack_pointer(follower, path, effect.is_upper_half))
        return false;
    switch (effect.going) {
    case GOES_TO_OR_ON:
        other = *path;
        follow_jump(follower, &other, effect.target);
        return advance(follower, path, effect.length, was_conditional);
    case GOES_ON:
    case GOES_ON_IDLY:
        return advance(follower, path, effect.length, was_conditional);
    case GOES_TO:
        follow_jump(follower, path, effect.target);
        return false;
    case GOES_CALLING:
        follow_call(follower, path, &effect);
        return false;
    case GOES_TRAPPING:
        come_back(follower, path, code_after(place, effect.length), false);
        return false;
    case GOES_OUT_OF_TRAP:
        leave(follower, path);
        return false;
    case GOES_NOWHERE:
        return false;
    case GOES_TO_OTHER_STACK:
        give_up(follower, "changes to another stack", place);
        return false;
    case GOES_UNDECODED:
        give_up(follower, "has an instruction that verify does not know", place);
        return false;
    }
    UNREACHABLE();
}

// Compiled code has one depth at each instruction. So if a branch has led there with another, the call does not return.
// The earliest call goes first, since those that end the program tend to come last.
static void resume_after_call(Follower *follower) {
    PathPointer *earliest = follower->returned.items;
    FOR_EACH (PathPointer, path, follower->returned)
        if ((*path)->at.place.offset < (*earliest)->at.place.offset)
            earliest = path;
    const Path *path = *earliest;
    *earliest = VEC_POP(&follower->returned);
    const Meeting *meeting = find_meeting(follower, path);
    const Known sp = meeting ? stack_pointer(follower, &meeting->path) : UNKNOWN;
    if (!known_is_stack(sp) || sp.depth >= stack_pointer(follower, path).depth ||
        meeting->path.registers.of[follower->link].kind != KNOWN_RETURN)
        reach(follower, path);
}

static void follow_paths(Follower *follower) {
    while (follower->pending.count != 0 || follower->returned.count != 0) {
        if (follower->runs_left < 0) {
            give_up(follower, "has too many paths to follow, from its start",
                    routine_of(follower, follower->routine)->start);
            return;
        }
        if (follower->pending.count == 0) {
            resume_after_call(follower);
            continue;
        }
        Meeting *meeting = VEC_POP(&follower->pending);
        meeting->is_pending = false;
        Path path = meeting->path;
        if (code_contents(follower->code, path.at.place) == CONTENTS_DATA)
            give_up(follower, "goes to what is not code,", path.at.place);
        else if (check_stack_pointer(follower, &path, true))
            while (step(follower, &path))
                follower->runs_left--;
    }
}

// So that no bound depends on how much of a table was read, the code that no path has reached is taken for more cases.
static void follow_other_cases(Follower *follower) {
    const Routine routine = *routine_of(follower, code_routine_around(follower->code, follower->last_switch->at.place));
    for (CodePlace place = routine.start; place.offset < routine.end && follower->runs_left >= 0;) {
        const Effect effect = trace_peek(follower->code, place);
        if (!map_get(&follower->visited, code_key(place)) && effect.going != GOES_ON_IDLY &&
            code_contents(follower->code, place) != CONTENTS_DATA) {
            Path path = *follower->last_switch;
            reach_place(follower, &path, place);
            follow_paths(follower);
        }
        place.offset += effect.length;
    }
}

void trace_follow(Trace *trace, Arena *scratch, uint32_t routine) {
    const bool is_arm = trace->code.object->machine == ELF_ARM;
    Follower follower = {.trace = trace,
                         .code = &trace->code,
                         .scratch = scratch,
                         .routine = routine,
                         .sp = is_arm ? ARM_SP : RISCV_SP,
                         .link = is_arm ? ARM_LR : RISCV_RA,
                         .frame = {.name = trace->code.routines.items[routine].name, .has_code = true},
                         .runs_left = MAX_RUNS};
    Path path = {0};
    path.registers.of[follower.sp].kind = KNOWN_STACK;
    path.registers.of[follower.link].kind = KNOWN_RETURN;
    reach_place(&follower, &path, trace->code.routines.items[routine].start);
    follow_paths(&follower);
    if (follower.last_switch)
        follow_other_cases(&follower);
    trace->frames.list.items[routine] = follower.frame;
    Findings *findings = findings_of(&follower, routine);
    trace->has_learnt |= !follower.returns && !findings->never_returns;
    findings->never_returns |= !follower.returns;
}
