// The kernel's side: a list, an allocator, and the table through which it calls a file system.
#ifndef VFS_H
#define VFS_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

struct list_node {
    struct list_node *next, *prev;
};

static inline void list_push_back(struct list_node *head, struct list_node *node) {
    *node = (struct list_node){head, head->prev};
    head->prev->next = node;
    head->prev = node;
}

static inline void list_remove(struct list_node *node) {
    node->prev->next = node->next;
    node->next->prev = node->prev;
}

// Null when memory is short. A block is aligned for any type.
void *vfs_allocate(size_t size);
void vfs_free(void *block);

#define VFS_NAME_MAX 15
#define VFS_FILE_MAX 4096

struct vfs_stat {
    uint64_t inode;
#if defined(CONFIG_DEBUG) && CONFIG_DEBUG
    uint64_t write_count;
#endif
    uint64_t size;
    char name[VFS_NAME_MAX + 1];
};

// A negative result is an errno value. The kernel makes one call at a time.
struct vfs_ops {
    const char *name;
    int (*create)(const char *name);
    int (*unlink)(const char *name);
    long (*read)(const char *name, uint64_t offset, void *buffer, size_t length);
    long (*write)(const char *name, uint64_t offset, const void *buffer, size_t length);
    // Visits the files, oldest first, until `visit` returns other than 0, and returns that.
    int (*list)(int (*visit)(void *context, const struct vfs_stat *file), void *context);
};

extern const struct vfs_ops ramfs_ops;

#endif
