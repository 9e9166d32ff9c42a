// Prints the names that the model's locks and objects hold, for names.cee.
#include <kernel/mutex.h>
#include <kernel/object.h>
#include <kernel/spinlock.h>
#include <stdio.h>

void show_spin_lock(const spinlock_t *lock), show_mutex(const struct mutex *lock);
void show_object(const struct kobject *const *object);
const char *text_from_c(void);

void show_spin_lock(const spinlock_t *lock) {
    puts(lock->name);
}

void show_mutex(const struct mutex *lock) {
    puts(lock->name);
}

void show_object(const struct kobject *const *object) {
    puts((*object)->type->name);
}

const char *text_from_c(void) {
    return "from C";
}
