// The borrow checker (§13.4, §25.7). An access is refused if it conflicts with a loan that may have been made before
// it, and that some live local may still hold:
//
//     let r = borrow x;    // Makes a loan of `x`, which `r` holds.
//     x = 1;               // Refused, because `r` is live here:
//     print(r);            // it is used later.
//
// Loans are checked in batches of 64. The loan graph gives the locals that may hold each loan, and their live intervals
// are entered in a segment tree, which answers "which loans are live at this statement?". Only the accesses to the
// borrowed locals themselves are looked up in it. A live loan that conflicts with one is a *suspect*. A last dataflow
// analysis decides whether the loan really reaches the access. It runs only for a batch that has a suspect, which a
// correct function seldom does.
#include "safety/conflicts.h"
#include "safety/escapes.h"
#include "safety/liveness.h"

#include <stdlib.h>

enum { ENOUGH_ERRORS = 1000 }; // In one function. Explaining each takes a search.

typedef struct {
    LocalId local;
    Bits loans;
} Root;

// The loans of the batch whose places start with one place.
typedef struct {
    Bits within;
    Bits in_fields; // Those that go on with a field which shares its storage with no other.
} Lent;

typedef struct {
    Span span;
    AccessId access;
    uint32_t loan; // In the batch.
} Conflict;

typedef struct {
    Analysis *analysis;
    const LoanGraph *graph;
    const Intervals *liveness; // Null until needed.
    Map ended;                 // The locals reported as ending while borrowed.

    // Node `n` of the tree has the children `2n` and `2n + 1`, and the leaves are the points.
    Bits *tree;
    uint32_t point_count;
    VEC(uint32_t) painted;

    // Of the batch.
    LoanBatch batch;
    Escapes escapes;
    Interval extent; // No loan is live outside it.
    Root roots[WORD_BITS];
    uint32_t root_count;
    Bits mutable_loans;
    Lent *lent; // By PlaceId.
    Events events;
    VEC(Conflict) conflicts;
} BorrowChecker;

// Live loans.

// Only a local that a real loan can reach matters.
static const bool *find_holders(const BorrowChecker *checker) {
    const LoanGraph *graph = checker->graph;
    Arena *arena = checker->analysis->arena;
    bool *is_holder = ARENA_ARRAY(arena, bool, checker->analysis->body->locals.count);
    bool *is_reached = ARENA_ARRAY(arena, bool, graph->nodes.count);
    NodeId *stack = ARENA_ARRAY(arena, NodeId, graph->nodes.count);
    uint32_t depth = 0;
    FOR_EACH (const Loan, loan, graph->loans)
        if (!loan_is_stand_in(loan))
            stack[depth++] = loan->node;
    FOR_EACH (const Loan, loan, graph->loans)
        is_reached[loan->node.index] = !loan_is_stand_in(loan);
    while (depth != 0) {
        const Node *node = &graph->nodes.items[stack[--depth].index];
        is_holder[node->holder.index] = true;
        for (EdgeId id = node->first_edge; PRESENT(id); id = graph->edges.items[id.index].next) {
            const NodeId to = graph->edges.items[id.index].to;
            if (!is_reached[to.index])
                stack[depth++] = to;
            is_reached[to.index] = true;
        }
    }
    return is_holder;
}

static void paint_node(BorrowChecker *checker, uint32_t node, Bits loans) {
    if (!checker->tree[node])
        VEC_PUSH(checker->analysis->arena, &checker->painted, node);
    checker->tree[node] |= loans;
}

static void paint(BorrowChecker *checker, Interval interval, Bits loans) {
    if (interval.start < checker->extent.start)
        checker->extent.start = interval.start;
    if (interval.end > checker->extent.end)
        checker->extent.end = interval.end;
    uint32_t low = interval.start + checker->point_count, high = interval.end + checker->point_count;
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2 != 0)
            paint_node(checker, low++, loans);
        if (high % 2 != 0)
            paint_node(checker, --high, loans);
    }
}

static void paint_batch(BorrowChecker *checker, Bits real_loans) {
    Analysis *analysis = checker->analysis;
    if (!checker->liveness) {
        checker->liveness = liveness_solve(analysis, find_holders(checker));
        checker->point_count = analysis->body->statements.count;
        checker->tree = ARENA_ARRAY(analysis->arena, Bits, 2 * (size_t)checker->point_count);
    }
    while (checker->painted.count != 0)
        checker->tree[VEC_POP(&checker->painted)] = 0;
    checker->extent = (Interval){checker->point_count, 0};
    if (checker->escapes.stored & real_loans)
        paint(checker, (Interval){0, checker->point_count}, checker->escapes.stored & real_loans);
    FOR_EACH (const NodeId, node, checker->batch.reached) {
        const Bits loans = checker->batch.held[node->index] & real_loans;
        const Intervals live = checker->liveness[loans_node(checker->graph, *node)->holder.index];
        for (uint32_t i = 0; loans && i < live.count; i++)
            paint(checker, live.items[i], loans);
    }
}

static Bits live_at(const BorrowChecker *checker, uint32_t point) {
    if (point < checker->extent.start || point >= checker->extent.end)
        return 0;
    Bits live = 0;
    for (uint32_t node = point + checker->point_count; node != 0; node /= 2)
        live |= checker->tree[node];
    return live;
}

// Finding conflicts.

// Gives the loans of the batch that are not stand-ins.
static Bits group_by_root(BorrowChecker *checker) {
    Bits real_loans = 0;
    checker->root_count = 0;
    checker->mutable_loans = 0;
    for (uint32_t i = 0; i < checker->batch.count; i++) {
        const Loan *loan = &checker->batch.loans[i];
        if (loan_is_stand_in(loan))
            continue;
        const LocalId local = nir_place(checker->analysis->body, loan->place)->root;
        uint32_t at = 0;
        while (at < checker->root_count && !SAME(checker->roots[at].local, local))
            at++;
        if (at == checker->root_count)
            checker->roots[checker->root_count++] = (Root){local, 0};
        checker->roots[at].loans |= bit_of(i);
        checker->mutable_loans |= loan->kind == LOAN_MUTABLE ? bit_of(i) : 0;
        real_loans |= bit_of(i);
    }
    return real_loans;
}

// Enters the batch in `lent`, or takes it out again.
static void index_places(BorrowChecker *checker, Bits loans, bool is_entering) {
    const Analysis *analysis = checker->analysis;
    if (!checker->lent)
        checker->lent = ARENA_ARRAY(analysis->arena, Lent, analysis->body->places.count);
    for (; loans; loans &= loans - 1) {
        const Bits loan = bit_of(bits_lowest(loans));
        bool is_in_field = false;
        for (PlaceId id = checker->batch.loans[bits_lowest(loans)].place; PRESENT(id);) {
            const NirPlace *place = nir_place(analysis->body, id);
            Lent *lent = &checker->lent[id.index];
            *lent = is_entering ? (Lent){lent->within | loan, lent->in_fields | (is_in_field ? loan : 0)} : (Lent){0};
            is_in_field = place->kind == PLACE_FIELD &&
                          !type_is_imported(analysis->program, nir_place(analysis->body, place->base)->type);
            id = place->base;
        }
    }
}

// The loans that part from the place at a field: a word of them at once, where access_conflicts tests one.
static Bits in_other_fields(const BorrowChecker *checker, PlaceId id) {
    Bits apart = 0;
    for (const NirPlace *place; (place = nir_place(checker->analysis->body, id))->depth != 0; id = place->base)
        if (place->kind == PLACE_FIELD)
            apart |= checker->lent[place->base.index].in_fields & ~checker->lent[id.index].within;
    return apart;
}

typedef bool LoanTest(const Analysis *analysis, const Access *access, const Loan *loan);

static Bits select_loans(const BorrowChecker *checker, Bits loans, const Access *access, LoanTest *test) {
    Bits selected = 0;
    for (; loans; loans &= loans - 1)
        if (test(checker->analysis, access, &checker->batch.loans[bits_lowest(loans)]))
            selected |= bit_of(bits_lowest(loans));
    return selected;
}

// Adds an event for each access that conflicts with a live loan, and gives those loans.
static Bits find_suspects(BorrowChecker *checker, const Root *root) {
    Analysis *analysis = checker->analysis;
    Bits suspects = 0;
    for (AccessId id = analysis->locals[root->local.index].first; PRESENT(id); id = access_at(analysis, id)->next) {
        const Access *access = access_at(analysis, id);
        if (access->statement >= checker->extent.end)
            break;
        Bits loans = !access_has(access, IS_EXCLUSIVE) ? root->loans & checker->mutable_loans : root->loans;
        if (access_has(access, IS_OF_SCOPE))
            loans &= ~checker->escapes.refused;
        if (loans && access_point(access) >= checker->extent.start)
            loans &= ~in_other_fields(checker, access->place);
        if (loans)
            loans = select_loans(checker, loans & live_at(checker, access_point(access)), access, access_conflicts);
        if (loans)
            VEC_PUSH(analysis->arena, &checker->events, (Event){id, access->statement, .asked = loans});
        suspects |= loans;
    }
    return suspects;
}

// Adds the events that make and end the suspects. A loan is made by the last access before its statement's write.
static void add_lifespans(BorrowChecker *checker, const Root *root, Bits suspects) {
    Analysis *analysis = checker->analysis;
    for (Bits left = suspects; left; left &= left - 1) {
        const uint32_t statement = checker->batch.loans[bits_lowest(left)].statement;
        const AccessId before_write = {analysis->first_access[statement + 1].index - 2};
        VEC_PUSH(analysis->arena, &checker->events, (Event){before_write, statement, .gen = bit_of(bits_lowest(left))});
    }
    for (AccessId id = analysis->locals[root->local.index].first; PRESENT(id); id = access_at(analysis, id)->next) {
        const Access *access = access_at(analysis, id);
        const Bits ended =
            access_has(access, IS_DISCARD) ? select_loans(checker, suspects, access, access_ends_loan) : 0;
        if (ended)
            VEC_PUSH(analysis->arena, &checker->events, (Event){id, access->statement, .kill = ended});
    }
}

// In a loop, the local of a task scope is live again in each pass, but it starts empty. So a loan that no local holds
// as a scope begins is over, although the scope held it in an earlier pass (§40.5).
static void add_scope_starts(BorrowChecker *checker, Bits suspects) {
    Analysis *analysis = checker->analysis;
    const FunctionId begin = analysis->program->lang.beginScope;
    const uint32_t first = checker->extent.start - (checker->extent.start != 0); // A local is live after its write.
    for (uint32_t i = first; PRESENT(begin) && i < checker->extent.end; i++) {
        const NirStatement *statement = &analysis->body->statements.items[i];
        if (statement->kind != NIR_CALL || !SAME(statement->callee.function, begin))
            continue;
        const AccessId write = {analysis->first_access[i + 1].index - 1};
        VEC_PUSH(analysis->arena, &checker->events, (Event){write, i, .kill = suspects & ~live_at(checker, i)});
    }
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

// At one access the question comes before the change.
static int compare_events(const void *left, const void *right) {
    const Event *a = left, *b = right;
    return compare_numbers(map_pair(a->access.index, !a->asked), map_pair(b->access.index, !b->asked));
}

static int compare_conflicts(const void *left, const void *right) {
    const Conflict *a = left, *b = right;
    const int by_position = compare_numbers(map_pair(a->loan, a->span.start), map_pair(b->loan, b->span.start));
    return by_position != 0 ? by_position : compare_numbers(a->access.index, b->access.index);
}

static void find_conflicts(BorrowChecker *checker) {
    Analysis *analysis = checker->analysis;
    checker->events.count = checker->conflicts.count = 0;
    Bits all_suspects = 0;
    for (uint32_t i = 0; i < checker->root_count; i++) {
        const Bits suspects = find_suspects(checker, &checker->roots[i]);
        if (suspects)
            add_lifespans(checker, &checker->roots[i], suspects);
        all_suspects |= suspects;
    }
    if (checker->events.count == 0)
        return;
    add_scope_starts(checker, all_suspects);
    qsort(checker->events.items, checker->events.count, sizeof(Event), compare_events);
    dataflow_forward(analysis, checker->events, 0, NULL);
    Bits moved = 0; // The end of a local that was moved under a loan is not a second fault.
    FOR_EACH (const Event, event, checker->events) {
        const Access *access = access_at(analysis, event->access);
        const Bits loans = event->asked & event->state & (access_has(access, IS_OF_SCOPE) ? ~moved : ~(Bits)0);
        moved |= access->kind == ACCESS_MOVE ? loans : 0;
        if (loans)
            VEC_PUSH(analysis->arena, &checker->conflicts, (Conflict){access->span, event->access, bits_lowest(loans)});
    }
}

// Reporting them.

// The nearest use, by a named local if there is one.
static const Access *find_later_use(BorrowChecker *checker, const Access *access, uint32_t loan) {
    Analysis *analysis = checker->analysis;
    AccessId best = {0};
    FOR_EACH (const NodeId, node, checker->batch.reached) {
        const LocalId local = loans_node(checker->graph, *node)->holder;
        if (!(checker->batch.held[node->index] & bit_of(loan)))
            continue;
        const AccessId use = liveness_next_use(analysis, checker->liveness, local, access_point(access));
        if (PRESENT(use) && PRESENT(nir_local(analysis->body, local)->name))
            return access_at(analysis, use);
        best = PRESENT(best) ? best : use;
    }
    return PRESENT(best) ? access_at(analysis, best) : NULL;
}

static void report(BorrowChecker *checker, const Conflict *conflict) {
    Analysis *analysis = checker->analysis;
    const Access *access = access_at(analysis, conflict->access);
    if (access_has(access, IS_OF_SCOPE)) {
        if (map_get(&checker->ended, access->root.index))
            return;
        map_put(analysis->arena, &checker->ended, access->root.index, 1);
        // A closure's environment that ends with one of its captures is not a second fault.
        if (!claim_span(analysis, access->span) &&
            type_is_environment(analysis->program, nir_local(analysis->body, access->root)->type))
            return;
    } else if (!claim_span(analysis, access->span)) {
        return;
    }
    report_conflict(analysis, access, &checker->batch.loans[conflict->loan],
                    find_later_use(checker, access, conflict->loan));
}

// One expression can make several accesses, as `s[i] += 1` does. Of those against one loan, the most drastic is shown.
static void report_conflicts(BorrowChecker *checker) {
    const Analysis *analysis = checker->analysis;
    const Conflict *conflicts = checker->conflicts.items;
    const uint32_t count = checker->conflicts.count;
    if (count > 1)
        qsort(checker->conflicts.items, count, sizeof(Conflict), compare_conflicts);
    for (uint32_t i = 0; i < count;) {
        const Conflict *worst = &conflicts[i];
        for (i++; i < count && conflicts[i].loan == worst->loan && conflicts[i].span.start < worst->span.end; i++)
            if (access_at(analysis, conflicts[i].access)->kind > access_at(analysis, worst->access)->kind)
                worst = &conflicts[i];
        report(checker, worst);
    }
}

static void refuse_large_graph(Analysis *analysis, const LoanGraph *graph) {
    diag_help(diag_report(analysis->diagnostics, DIAG_LIMIT, analysis->body->statements.items[graph->statement].span,
                          "following the references that this function stores takes more than %d steps",
                          MOST_POINTS_TO_STEPS),
              "split it into smaller functions");
}

void check_borrows(Analysis *analysis, const LoanGraph *graph) {
    if (graph->is_too_large) {
        refuse_large_graph(analysis, graph);
        return;
    }
    BorrowChecker checker = {.analysis = analysis, .graph = graph};
    for (uint32_t first = 0; first < graph->loans.count; first += WORD_BITS) {
        batch_spread(graph, &checker.batch, first);
        checker.escapes = check_escapes(analysis, graph, &checker.batch);
        const Bits real_loans = group_by_root(&checker);
        if (!real_loans || analysis->diagnostics->error_count >= ENOUGH_ERRORS)
            continue;
        paint_batch(&checker, real_loans);
        index_places(&checker, real_loans, true);
        find_conflicts(&checker);
        index_places(&checker, real_loans, false);
        report_conflicts(&checker);
    }
}
