// The packages of a build, found by following the manifests from the root's.
//
// `fetch` and the other commands take the same walk. They differ in who says which commit a line of a manifest means:
// git and the solver for `fetch`, and the lock for the others.
#ifndef PACKAGES_GRAPH_H
#define PACKAGES_GRAPH_H

#include "packages/registry.h"

#define LOCK_NAME "ceesafe.lock"

// Where a line of a manifest leads.
typedef struct {
    Pin pin;                 // The hash is the one that is promised, or null.
    const char *address;     // Of the folder or the repository: absolute, and the same however it was written.
    Remote index;            // Of a package of a registry.
    const IndexEntry *entry; // Likewise, if it was chosen now.
} Origin;

typedef struct GraphNode GraphNode;

typedef struct {
    GraphNode *to;
    Span span;
} GraphEdge;

struct GraphNode {
    Contents contents;
    Site site;
    Origin origin; // With the hash that it has.
    const char *first_user;
    Span first_use;
    VEC(GraphEdge) edges;
    uint32_t number; // Its place in `Graph.nodes`.
};

typedef struct {
    GraphNode *user;
    const Request *request;
} Line;

typedef struct {
    Arena *arena;
    SourceMap *sources;
    Diagnostics *diagnostics;
    Cache cache;
    const char *working_folder; // Null if paths are to be absolute.

    Interner names;
    VEC(GraphNode *)
    nodes; // Each at its name's Symbol, less 1. The root is first, and graph_complete sorts the others.
    Interner patched;

    const char *lock_path;
    bool has_lock;
    Lock lock;
    Buffer references; // Which tag or branch each commit was taken for. The lock does not say.

    bool is_resolving; // For `fetch`.
    Registry registry;
    bool is_solved;
    VEC(Line) unsolved;
} Graph;

// Each gives false after a report. This one reads the root package.
bool graph_open(Graph *graph, SourceMap *sources, Diagnostics *diagnostics, const char *manifest_path,
                CacheAccess access);

bool graph_read_lock(Graph *graph);

// Adds all that the root depends on, each after all that depend on it. Only `nodes` is of use afterwards.
bool graph_complete(Graph *graph);

static inline GraphNode *graph_root(const Graph *graph) {
    return graph->nodes.items[0];
}

// Null if it has not been reached.
GraphNode *graph_find(const Graph *graph, const char *name);

// origins.c

// The index that a line of a registry dependency asks.
bool origin_find_index(const Graph *graph, Line line, Remote *index);

bool origin_find(Graph *graph, Line line, Origin *origin);

// Reports that the lock does not have what the line asks for, and gives false.
bool origin_report_stale(const Graph *graph, const Request *request);

// order.c

// Refuses a cycle and an unused patch, and sorts the nodes by their longest path from the root.
bool graph_sort(Graph *graph);

#endif
