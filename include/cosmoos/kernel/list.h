/* Circular, doubly linked lists. An empty head, and a node on no list, points to itself. */
#ifndef KERNEL_LIST_H
#define KERNEL_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct list_node {
    struct list_node *next, *prev;
};

static inline void list_init(struct list_node *head) {
    *head = (struct list_node){head, head};
}

static inline bool list_empty(const struct list_node *head) {
    return head == head->next;
}

static inline void list_insert_between(struct list_node *node, struct list_node *before,
                                             struct list_node *after) {
    *node = (struct list_node){.next = after, .prev = before};
    before->next = after->prev = node;
}

static inline void list_insert_after(struct list_node *before, struct list_node *node) {
    list_insert_between(node, before, before->next);
}

static inline void list_insert_before(struct list_node *after, struct list_node *node) {
    list_insert_between(node, after->prev, after);
}

static inline void list_push_front(struct list_node *head, struct list_node *node) {
    list_insert_between(node, head, head->next);
}

static inline void list_push_back(struct list_node *head, struct list_node *node) {
    list_insert_between(node, head->prev, head);
}

static inline void list_remove(struct list_node *node) {
    const struct list_node links = *node;
    links.prev->next = links.next;
    links.next->prev = links.prev;
    list_init(node);
}

/* Null if the list is empty. */
static inline struct list_node *list_pop_front(struct list_node *head) {
    struct list_node *first = head->next;
    list_remove(first);
    return first == head ? NULL : first;
}

#endif
