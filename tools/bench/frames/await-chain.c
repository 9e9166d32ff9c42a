// The twin of await-chain.cee as hand-written state machines: a struct and a `switch` for each function. It has no
// executor, so a wait costs it only the way out and back in.
#include "../common.h"

enum { BLOCK_BYTES = 4096 };

typedef struct {
    uint8_t block[BLOCK_BYTES];
    size_t at;
} Input;

typedef struct {
    uint8_t state, value;
} Byte;

typedef struct {
    uint32_t value;
    Byte byte;
    uint8_t state;
} Half;

typedef struct {
    uint32_t value;
    Half half;
    uint8_t state;
} Word;

typedef struct {
    uint64_t sum;
    union {
        Byte byte;
        Word word;
    };
    uint8_t left, state;
} Record;

typedef struct {
    uint64_t sum;
    size_t left;
    Record record;
    uint8_t state;
} Records;

static inline bool read_byte(Byte *self, Input *input) {
    if (self->state == 1) {
        input->at = 0;
    } else if (input->at >= BLOCK_BYTES) {
        self->state = 1;
        return false;
    }
    self->value = input->block[input->at++];
    return true;
}

static inline bool wait_at(uint8_t *state, uint8_t next) {
    *state = next;
    return false;
}

static inline bool read_half(Half *self, Input *input) {
    switch (self->state) {
    case 0:
        self->byte.state = 0;
        __attribute__((fallthrough));
    case 1:
        if (!read_byte(&self->byte, input))
            return wait_at(&self->state, 1);
        self->value = self->byte.value;
        self->byte.state = 0;
        __attribute__((fallthrough));
    default:
        if (!read_byte(&self->byte, input))
            return wait_at(&self->state, 2);
        self->value |= (uint32_t)self->byte.value << 8;
        return true;
    }
}

static inline bool read_word(Word *self, Input *input) {
    switch (self->state) {
    case 0:
        self->half.state = 0;
        __attribute__((fallthrough));
    case 1:
        if (!read_half(&self->half, input))
            return wait_at(&self->state, 1);
        self->value = self->half.value;
        self->half.state = 0;
        __attribute__((fallthrough));
    default:
        if (!read_half(&self->half, input))
            return wait_at(&self->state, 2);
        self->value |= self->half.value << 16;
        return true;
    }
}

static inline bool read_record(Record *self, Input *input) {
    switch (self->state) {
    case 0:
        self->sum = 0;
        self->byte.state = 0;
        __attribute__((fallthrough));
    case 1:
        if (!read_byte(&self->byte, input))
            return wait_at(&self->state, 1);
        for (self->left = self->byte.value & 7; self->left != 0; self->left--) {
            self->word.state = 0;
            __attribute__((fallthrough));
        default:
            if (!read_word(&self->word, input))
                return wait_at(&self->state, 2);
            self->sum = mix(self->sum, self->word.value);
        }
    }
    return true;
}

static __attribute__((noinline)) bool read_records(Records *self, Input *input) {
    switch (self->state) {
    case 0:
        for (; self->left != 0; self->left--) {
            self->record.state = 0;
            __attribute__((fallthrough));
        default:
            if (!read_record(&self->record, input))
                return wait_at(&self->state, 1);
            self->sum = mix(self->sum, self->record.sum);
        }
    }
    return true;
}

static uint64_t work(uint64_t *random, size_t one) {
    Input input = {.at = 0};
    random_fill(random, input.block, BLOCK_BYTES);
    Records records = {.left = 5000000 / one};
    while (!read_records(&records, &input))
        continue;
    return records.sum;
}
