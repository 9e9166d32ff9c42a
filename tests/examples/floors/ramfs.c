// Gives the RAM file system and a twin in plain C the same seeded calls, some while memory is short, and compares every
// result. Every errno value must come up, and at the end no block may be left.
#include "../../../docs/examples/ramfs/vfs.h"
#include "../../random.h"
#include "ceesafe/rt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLS = 20000, MOST_FILES = 8, LONGEST_TRANSFER = 700, STOPPED = 99 };

static const char *const NAMES[MOST_FILES] = {
    "a", "ab", "b", "caf\303\251", "x.y", "fifteen-bytes..", "sixteen-bytes...", ""};

// The callbacks of the kernel's interface take no context.
static struct {
    bool is_short_of_memory;
    long live_blocks;
    struct {
        struct vfs_stat stat;
        unsigned char bytes[VFS_FILE_MAX];
    } files[MOST_FILES];
    int file_count;
    uint64_t last_inode;
} world;

void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    (void)fprintf(stderr, "panic: %s at %s:%u\n", ceesafe_panic_reason(kind), loc.file, loc.line);
    abort();
}

void *vfs_allocate(size_t size) {
    void *block = world.is_short_of_memory ? NULL : malloc(size);
    world.live_blocks += block != NULL;
    return block ? memset(block, 0xDD, size) : NULL;
}

void vfs_free(void *block) {
    world.live_blocks--;
    free(block);
}

// The file's index, or a negative errno value.
static int twin_find(const char *name) {
    if (!*name || strlen(name) > VFS_NAME_MAX)
        return -EINVAL;
    for (int i = 0; i < world.file_count; i++)
        if (strcmp(world.files[i].stat.name, name) == 0)
            return i;
    return -ENOENT;
}

static int twin_create(const char *name) {
    const int found = twin_find(name);
    if (found != -ENOENT)
        return found < 0 ? found : -EEXIST;
    if (world.is_short_of_memory)
        return -ENOMEM;
    const int index = world.file_count++;
    memset(&world.files[index], 0, sizeof world.files[index]);
    world.files[index].stat.inode = ++world.last_inode;
    memcpy(world.files[index].stat.name, name, strlen(name) + 1);
    return 0;
}

static int twin_unlink(const char *name) {
    const int found = twin_find(name);
    if (found < 0)
        return found;
    memmove(&world.files[found], &world.files[found + 1], (size_t)(--world.file_count - found) * sizeof world.files[0]);
    return 0;
}

static long twin_read(const char *name, uint64_t offset, void *buffer, size_t length) {
    const int found = twin_find(name);
    if (found < 0)
        return found;
    const uint64_t size = world.files[found].stat.size;
    if (offset >= size)
        return 0;
    const size_t count = length < size - offset ? length : size - offset;
    memcpy(buffer, world.files[found].bytes + offset, count);
    return (long)count;
}

static long twin_write(const char *name, uint64_t offset, const void *buffer, size_t length) {
    const int found = twin_find(name);
    if (found < 0)
        return found;
    if (offset > VFS_FILE_MAX || length > VFS_FILE_MAX - offset)
        return -EFBIG;
    struct vfs_stat *stat = &world.files[found].stat;
    memcpy(world.files[found].bytes + offset, buffer, length);
    stat->size = stat->size > offset + length ? stat->size : offset + length;
#ifdef CONFIG_DEBUG
    stat->write_count++;
#endif
    return (long)length;
}

static int twin_list(int (*visit)(void *, const struct vfs_stat *), void *context) {
    int verdict = 0;
    for (int i = 0; i < world.file_count && verdict == 0; i++)
        verdict = visit(context, &world.files[i].stat);
    return verdict;
}

static const struct vfs_ops twin_ops = {"ramfs", twin_create, twin_unlink, twin_read, twin_write, twin_list};

// All that one call gives back.
typedef struct {
    long status;
    uint64_t visited, visit_limit;
    struct vfs_stat files[MOST_FILES];
    unsigned char buffer[LONGEST_TRANSFER];
} Outcome;

static int record(void *context, const struct vfs_stat *file) {
    Outcome *outcome = context;
    outcome->files[outcome->visited++] = *file;
    return outcome->visited == outcome->visit_limit ? STOPPED : 0;
}

static void call(const struct vfs_ops *ops, uint64_t seed, Outcome *outcome) {
    Random random = {seed};
    *outcome = (Outcome){.visit_limit = random_below(&random, MOST_FILES)};
    const char *name = NAMES[random_below(&random, MOST_FILES)];
    const uint64_t offset =
        random_below(&random, 20) ? random_below(&random, VFS_FILE_MAX + 100) : UINT64_MAX - seed % 9;
    const size_t length = random_below(&random, LONGEST_TRANSFER + 1);
    for (size_t i = 0; i < length; i++)
        outcome->buffer[i] = (unsigned char)random_bits(&random);
    world.is_short_of_memory = random_below(&random, 5) == 0;
    const size_t choice = random_below(&random, 12);
    if (choice < 2)
        outcome->status = ops->create(name);
    else if (choice < 3)
        outcome->status = ops->unlink(name);
    else if (choice < 7)
        outcome->status = ops->write(name, offset, outcome->buffer, length);
    else if (choice < 11)
        outcome->status = ops->read(name, offset, outcome->buffer, length);
    else
        outcome->status = ops->list(record, outcome);
}

static bool are_same(const Outcome *a, const Outcome *b) {
    return a->status == b->status && a->visited == b->visited && memcmp(a->files, b->files, sizeof a->files) == 0 &&
           memcmp(a->buffer, b->buffer, sizeof a->buffer) == 0;
}

int main(void) {
    uint64_t errors = 0;
    for (unsigned seed = 0; seed < CALLS; seed++) {
        Outcome found;
        Outcome wanted;
        call(&ramfs_ops, seed, &found);
        call(&twin_ops, seed, &wanted);
        if (!are_same(&found, &wanted)) {
            (void)printf("call %u gave %ld, and the twin's %ld\n", seed, found.status, wanted.status);
            return 1;
        }
        errors |= found.status < 0 ? UINT64_C(1) << -found.status : 0;
    }
    for (int i = 0; i < MOST_FILES; i++)
        (void)ramfs_ops.unlink(NAMES[i]);
    const bool saw_every_error = errors == (1U << ENOENT | 1U << ENOMEM | 1U << EEXIST | 1U << EINVAL | 1U << EFBIG);
    (void)printf("%s: %s, %ld blocks left\n", ramfs_ops.name, saw_every_error ? "every error" : "errors missing",
                 world.live_blocks);
    return 0;
}
