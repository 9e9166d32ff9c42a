// What libFuzzer calls. Changing single bytes seldom gives a text that still parses, so most changes to a text replace,
// remove or repeat a whole piece of it.
#include "../../tests/random.h"
#include "support/buffer.h"
#include "target.h"

#include <ctype.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Arena arena = {0};
    fuzz_one(&arena, arena_text(&arena, (const char *)bytes, length), length);
    arena_free(&arena);
    return 0;
}

typedef enum { GRAIN_WORD, GRAIN_OPERAND, GRAIN_STATEMENT, GRAIN_LINE, GRAIN_COUNT } Grain;

typedef struct {
    size_t start, end;
} Piece;

static bool is_separator(Grain grain, uint8_t byte) {
    static const char *const separators[] = {
        [GRAIN_OPERAND] = "(),;:={}[]\n", [GRAIN_STATEMENT] = ";{}\n", [GRAIN_LINE] = "\n"};
    return grain == GRAIN_WORD ? !isalnum(byte) && byte != '_' : strchr(separators[grain], byte) != NULL;
}

// A statement includes its `;`, and a line its end.
static Piece choose_piece(Random *random, Grain grain, const uint8_t *bytes, size_t length) {
    size_t at = random_below(random, length);
    while (at + 1 < length && is_separator(grain, bytes[at]))
        at++;
    Piece piece = {at, at};
    while (piece.start > 0 && !is_separator(grain, bytes[piece.start - 1]))
        piece.start--;
    while (piece.end < length && !is_separator(grain, bytes[piece.end]))
        piece.end++;
    if (grain >= GRAIN_STATEMENT && piece.end < length && strchr(";\n", bytes[piece.end]))
        piece.end++;
    return piece;
}

static size_t move_piece(Random *random, uint8_t *bytes, size_t length, size_t capacity) {
    const Grain grain = (Grain)random_below(random, GRAIN_COUNT);
    Piece to = choose_piece(random, grain, bytes, length);
    Piece from = choose_piece(random, grain, bytes, length);
    const size_t way = grain >= GRAIN_STATEMENT ? random_below(random, 3) : 0;
    if (way == 1)
        to.end = to.start;
    else if (way == 2)
        from.end = from.start;

    Arena arena = {0};
    Buffer changed = {.arena = &arena};
    const char *text = (const char *)bytes;
    buffer_bytes(&changed, text, to.start);
    buffer_bytes(&changed, text + from.start, from.end - from.start);
    buffer_bytes(&changed, text + to.end, length - to.end);
    const size_t kept = changed.length < capacity ? changed.length : capacity;
    memcpy(bytes, buffer_string(&changed), kept);
    arena_free(&arena);
    return kept;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed) {
    Random random = {seed};
    if (!fuzz_reads_text || length == 0 || random_below(&random, 4) == 0)
        return LLVMFuzzerMutate(bytes, length, capacity);
    return move_piece(&random, bytes, length, capacity);
}
