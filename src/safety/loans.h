// The loan graph of one body: which values may hold which loans, whatever the point in the function (§25.7).
//
// It is an inclusion-based points-to analysis. Memory is a set of *objects*, each with the slots of shapes.h. A slot is
// a *node*, which stands for two sets: the loans that its references keep alive, and, for links, the objects that they
// may point to, its *targets*. An edge says that one node's loans include another's. Reading or writing through a link
// is recorded as a *use* of its node, and solving turns each use into edges, once for each target. For example:
//
//     let r = borrow mut names;    // r's slot has a new loan of `names`, and `names` as its target.
//     r.first = text;              // A use of that slot. Solved, it is an edge from text's slot to that of `names`.
//
// Sets only grow, and no edge ever leaves a loan behind. docs/design/loans.md has the argument that this is sound.
#ifndef SAFETY_LOANS_H
#define SAFETY_LOANS_H

#include "nir/nir.h"
#include "safety/shapes.h"

DEFINE_ID(ObjectId);
DEFINE_ID(SlotId);
DEFINE_ID(NodeId);
DEFINE_ID(EdgeId);
DEFINE_ID(UseId);
DEFINE_ID(TargetId);

enum { MOST_POINTS_TO_STEPS = 1 << 22 };

typedef enum {
    OBJECT_LOCAL,     // Or memory that a callee's result refers to, which has no LocalId.
    OBJECT_PARAMETER, // Its slots start with stand-ins.
    OBJECT_RESULT,
    OBJECT_LENT,   // All of the caller's memory that one parameter reaches by a last link of one type.
    OBJECT_STATIC, // All static data. It holds no loan, and none may be stored in it.
} ObjectKind;

typedef struct {
    ObjectKind kind;
    uint32_t parameter; // Of an OBJECT_PARAMETER or an OBJECT_LENT.
    TypeId type;        // Of an OBJECT_PARAMETER. For an OBJECT_LENT, the key of the link.
    NodeId reach;       // The loans of its slots, and of all that they lead to.
    SlotId plain, first_link;
} Object;

typedef struct {
    ObjectId object;
    TypeId key;
    NodeId value;
    NodeId stored; // What this body puts there. It is `value`, except in memory that outlasts the body.
    SlotId next_link;
} Slot;

typedef enum {
    LOAN_SHARED,
    LOAN_MUTABLE,
    LOAN_GUARD,
    // Stand-ins for whatever the caller has in a slot.
    LOAN_OF_ARGUMENT, // The slot of a parameter that is a reference.
    LOAN_IN_ARGUMENT, // Any other.
} LoanKind;

typedef struct {
    LoanKind kind;
    NodeId node; // Where it starts.
    union {
        struct {
            PlaceId place;
            uint32_t statement;
        };
        struct { // Of a stand-in.
            SlotId slot;
            ObjectId referent; // If the slot is for links.
        };
    };
} Loan;

typedef struct {
    NodeId to;
    EdgeId next; // From the same node.
    uint32_t statement;
} Edge;

typedef struct {
    ObjectId object;
    TargetId next; // Of the same node.
} LinkTarget;

typedef struct {
    EdgeId first_edge;
    TargetId first_target;
    UseId first_use;
    LocalId holder; // The local whose `reach` this is.
    SlotId slot;    // The one whose `stored` this is.
} Node;

// Where a value is: in one object, or in any target of a node. With neither, nothing there holds a loan.
typedef struct {
    ObjectId object;
    NodeId link;
} Site;

// An argument or a result.
typedef struct {
    Site at;
    TypeId type;
} Passed;

typedef LIST(const Passed) Arguments;

typedef struct Summaries Summaries; // summaries.h

typedef struct {
    Program *program;
    Shapes *shapes;
    Summaries *summaries;
    Arena *arena;
    uint32_t statement; // The one that new edges and loans are put down to.
    bool is_too_large;  // It, or a callee's, took more than MOST_POINTS_TO_STEPS. `statement` says where.

    VEC(Loan) loans; // From index 0.
    VEC(Object) objects;
    VEC(Slot) slots;
    VEC(Node) nodes;
    VEC(Edge) edges;
    VEC(LinkTarget) targets;

    Site statics; // Absent until loans_statics is asked, unless the builder sets it.

    // loans.c's own.
    VEC(struct Use) uses;
    VEC(struct Arrival) arrivals;
    Map slot_index, lent_index, target_index, load_index;
    uint32_t steps;
} LoanGraph;

void loans_init(LoanGraph *graph, Program *program, Shapes *shapes, Summaries *summaries, Arena *arena);

// Objects.

// `local` is absent in a graph that is not a body's.
Site loans_add_local(LoanGraph *graph, LocalId local, TypeId type);
Site loans_add_parameter(LoanGraph *graph, LocalId local, TypeId type, uint32_t position);
Site loans_add_result(LoanGraph *graph, LocalId local, TypeId type);
Site loans_add_memory(LoanGraph *graph);
Site loans_statics(LoanGraph *graph);

// Constraints. Each does nothing if a node or a site is absent.

NodeId loans_add_node(LoanGraph *graph);
void loans_include(LoanGraph *graph, NodeId from, NodeId to); // The loans, and not the targets.
void loans_point_to(LoanGraph *graph, NodeId link, Site referent);
void loans_include_reach(LoanGraph *graph, Site from, NodeId to);
NodeId loans_read(LoanGraph *graph, Site from, TypeId key);
void loans_write(LoanGraph *graph, Site to, TypeId key, NodeId value);
void loans_copy(LoanGraph *graph, Passed from, Site to);

// The same reference as one of another type, such as the type behind a `dyn`.
Passed loans_retype(LoanGraph *graph, Passed reference, TypeId type);

// Finds every target and edge.
void loans_solve(LoanGraph *graph);

// What a link is taken to point to when it is made from a raw pointer.
typedef enum {
    RAW_MEMORY_IS_STATIC, // For checking the body: no loan may be stored through it.
    RAW_MEMORY_IS_LENT,   // For its summary: into what the body's mutable parameters refer to.
} RawMemory;

// statements.c: adds the constraints of a body.
void loans_add_body(LoanGraph *graph, const NirBody *body, RawMemory raw);

static inline bool site_is_present(Site site) {
    return PRESENT(site.object) || PRESENT(site.link);
}

static inline const Object *loans_object(const LoanGraph *graph, ObjectId id) {
    return &graph->objects.items[id.index];
}

static inline const Slot *loans_slot(const LoanGraph *graph, SlotId id) {
    return &graph->slots.items[id.index];
}

static inline const Node *loans_node(const LoanGraph *graph, NodeId id) {
    return &graph->nodes.items[id.index];
}

static inline bool loan_is_stand_in(const Loan *loan) {
    return loan->kind == LOAN_OF_ARGUMENT || loan->kind == LOAN_IN_ARGUMENT;
}

#endif
