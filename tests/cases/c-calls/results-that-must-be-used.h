#include <stdint.h>

#define MUST_USE __attribute__((__warn_unused_result__))

struct pair;
enum mode { MODE_OFF, MODE_ON };
extern volatile uint32_t calls;

MUST_USE int32_t give_number(void);
MUST_USE __attribute__((__returns_nonnull__)) const char *give_text(void);
MUST_USE enum mode give_mode(void);
MUST_USE void *give_block(void);
MUST_USE struct pair give_pair(void);
