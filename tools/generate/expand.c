// Expands rules from left to right, which is also CeeSafe's order of evaluation: so trace numbers ascend as they are
// written. An alternative that cannot be used where it stands fails, is undone, and gives way to another. Each use of
// a rule has its own random numbers, so that pruning one leaves the rest of the program as it was.
#include "expand.h"

#include "../../tests/random.h"
#include "numbers.h"
#include "support/buffer.h"

#include <ctype.h>
#include <stdlib.h>

enum { LETTERS = 'Z' - 'A' + 1, INDENT = 4, NEXT_LINE_MARK = '\f' };

typedef struct {
    const char *kind;
    const char *text; // Null hides the earlier ones of this kind.
    uint64_t key;
} Declared;

typedef struct {
    Arena *arena;
    const Grammar *grammar;
    const NodeKeys *pruned;
    uint64_t seed;
    Buffer out;
    NodeKeys nodes;
    VEC(Declared) declared;
    uint32_t *nesting; // For each rule.
    uint32_t names, threads, trace;
} Expander;

// One use of a rule.
typedef struct {
    Random random;
    const char *letters[LETTERS];
    uint32_t doubt; // One choice in this many is a nearly right one. Zero for none.
} Node;

static bool expand(Expander *expander, Node *node, Text text);

// The first `wanted` outside parentheses, or the end. The `#` that opens a choice does not count.
static const char *find_outside(Text text, char wanted) {
    uint32_t depth = 0;
    for (const char *at = text.start; at < text.end; at++) {
        if (depth == 0 && *at == wanted && (wanted != '#' || at[1] != '('))
            return at;
        depth += *at == '(';
        depth -= *at == ')';
    }
    return text.end;
}

static Text trimmed(Text text) {
    while (text.start < text.end && *text.start == ' ')
        text.start++;
    while (text.start < text.end && text.end[-1] == ' ')
        text.end--;
    return text;
}

static Text take_until(Text *text, char separator) {
    const Text first = {text->start, find_outside(*text, separator)};
    text->start = first.end + (first.end < text->end);
    return trimmed(first);
}

// Takes the parentheses that `text` starts with, if it does, and gives what is in them.
static Text take_parenthesised(Text *text) {
    if (text->start == text->end || *text->start != '(')
        return (Text){text->start, text->start};
    const Text inside = {text->start + 1, find_outside((Text){text->start + 1, text->end}, ')')};
    if (inside.end == text->end)
        grammar_fail("an open parenthesis", *text);
    text->start = inside.end + 1;
    return inside;
}

// Expands to a string and not to the output. Null if that fails.
static const char *evaluate(Expander *expander, Node *node, Text text) {
    const size_t start = expander->out.length;
    if (!expand(expander, node, trimmed(text)))
        return NULL;
    const char *value =
        arena_text(expander->arena, buffer_string(&expander->out) + start, expander->out.length - start);
    expander->out.length = start;
    return value;
}

static uint32_t take_number(Text *arguments) {
    return (uint32_t)strtoul(take_until(arguments, ',').start, NULL, 10);
}

static bool directive_let(Expander *expander, Node *node, Text arguments) {
    const Text letter = take_until(&arguments, ',');
    if (text_length(letter) != 1 || !isupper((unsigned char)*letter.start))
        grammar_fail("a name that is not one capital", letter);
    const char *value = evaluate(expander, node, arguments);
    node->letters[*letter.start - 'A'] = value;
    return value != NULL;
}

static bool directive_is(Expander *expander, Node *node, Text arguments) {
    const char *value = evaluate(expander, node, take_until(&arguments, ','));
    arguments = trimmed(arguments);
    while (value && arguments.start < arguments.end)
        if (text_is(take_until(&arguments, ' '), text_of(value)))
            return true;
    return false;
}

static bool directive_repeat(Expander *expander, Node *node, Text arguments) {
    const uint32_t least = take_number(&arguments);
    const uint32_t most = take_number(&arguments);
    for (size_t left = least + random_below(&node->random, most - least + 1); left > 0; left--) {
        if (!expand(expander, node, trimmed(arguments)))
            return false;
        if (left > 1)
            buffer_char(&expander->out, '\n');
    }
    return true;
}

static bool directive_declare(Expander *expander, Node *node, Text arguments) {
    const char *kind = evaluate(expander, node, take_until(&arguments, ','));
    const char *text = evaluate(expander, node, arguments);
    if (kind && text)
        VEC_PUSH(expander->arena, &expander->declared, (Declared){kind, text, random_bits(&node->random)});
    return kind && text;
}

static bool directive_hide(Expander *expander, Node *node, Text arguments) {
    const char *kind = evaluate(expander, node, arguments);
    if (kind)
        VEC_PUSH(expander->arena, &expander->declared, (Declared){.kind = kind});
    return kind != NULL;
}

// The highest score wins, so the choice does not change when a loser is pruned.
static bool directive_pick(Expander *expander, Node *node, Text arguments) {
    const char *kind = evaluate(expander, node, arguments);
    const uint64_t salt = random_bits(&node->random);
    const char *best = NULL;
    uint64_t best_score = 0;
    for (uint32_t i = expander->declared.count; kind && i-- > 0;) {
        const Declared *declared = &expander->declared.items[i];
        if (strcmp(declared->kind, kind) != 0)
            continue;
        if (!declared->text)
            break;
        const uint64_t score = random_bits(&(Random){declared->key ^ salt});
        if (score >= best_score) {
            best = declared->text;
            best_score = score;
        }
    }
    if (best)
        buffer_text(&expander->out, best);
    return best != NULL;
}

static bool directive_scope(Expander *expander, Node *node, Text arguments) {
    const uint32_t count = expander->declared.count;
    const bool is_done = expand(expander, node, arguments);
    expander->declared.count = count;
    return is_done;
}

static bool directive_thread(Expander *expander, Node *node, Text arguments) {
    const uint32_t trace = expander->trace;
    expander->trace = ++expander->threads * TRACES_PER_THREAD;
    const bool is_done = expand(expander, node, arguments);
    expander->trace = trace;
    return is_done;
}

static bool directive_doubt(Expander *expander, Node *node, Text arguments) {
    (void)expander;
    node->doubt = take_number(&arguments);
    return true;
}

static const struct {
    const char *name;
    bool (*apply)(Expander *expander, Node *node, Text arguments);
} directives[] = {
    {"let", directive_let},         {"is", directive_is},         {"repeat", directive_repeat},
    {"declare", directive_declare}, {"hide", directive_hide},     {"pick", directive_pick},
    {"scope", directive_scope},     {"thread", directive_thread}, {"doubt", directive_doubt},
};

static bool is_pruned(const Expander *expander, NodeKey key) {
    FOR_EACH (const NodeKey, pruned, *expander->pruned)
        if (*pruned == key)
            return true;
    return false;
}

static bool try_alternative(Expander *expander, Node node, const Rule *rule, uint32_t index, NodeKey key) {
    const size_t length = expander->out.length;
    const uint32_t nodes = expander->nodes.count;
    const uint32_t declared = expander->declared.count;
    if (index != 0)
        VEC_PUSH(expander->arena, &expander->nodes, key);
    if (expand(expander, &node, rule->alternatives.items[index].text))
        return true;
    expander->out.length = length;
    expander->nodes.count = nodes;
    expander->declared.count = declared;
    return false;
}

// Draws alternatives by weight, without putting them back, until one can be used.
static bool try_alternatives(Expander *expander, Node *node, const Rule *rule, NodeKey key) {
    uint32_t *weights = ARENA_ARRAY(expander->arena, uint32_t, rule->alternatives.count);
    size_t total = 0;
    for (uint32_t i = 0; i < rule->alternatives.count; i++)
        total += weights[i] = rule->alternatives.items[i].weight;
    while (total != 0) {
        uint32_t index = 0;
        for (size_t draw = random_below(&node->random, total); draw >= weights[index]; index++)
            draw -= weights[index];
        if (try_alternative(expander, *node, rule, index, key))
            return true;
        total -= weights[index];
        weights[index] = 0;
    }
    return false;
}

static bool expand_rule(Expander *expander, Node *parent, const Rule *rule, Text argument) {
    const NodeKey key = random_bits(&parent->random);
    Node node = *parent;
    node.random = (Random){key};
    if (text_length(argument) != 0) {
        node.letters['T' - 'A'] = evaluate(expander, parent, argument);
        if (!node.letters['T' - 'A'])
            return false;
    }
    uint32_t *nesting = &expander->nesting[rule - expander->grammar->rules.items];
    const bool is_simplest = (rule->most_nested != 0 && *nesting == rule->most_nested) || is_pruned(expander, key);
    *nesting += !is_simplest;
    const bool is_done =
        is_simplest ? try_alternative(expander, node, rule, 0, key) : try_alternatives(expander, &node, rule, key);
    *nesting -= !is_simplest;
    return is_done;
}

static const char *letter_value(const Node *node, Text letter) {
    const char *value = node->letters[*letter.start - 'A'];
    if (!value)
        grammar_fail("a letter without a value", letter);
    return value;
}

// The names that stand for a number or a fresh name. False for any other.
static bool write_value(Expander *expander, Node *node, Text name) {
    if (text_is(name, text_of("seed")))
        buffer_decimal(&expander->out, expander->seed);
    else if (text_is(name, text_of("fresh")))
        buffer_format(&expander->out, "v%u", ++expander->names);
    else if (text_is(name, text_of("line")))
        buffer_char(&expander->out, NEXT_LINE_MARK);
    else if (text_is(name, text_of("trace")))
        buffer_decimal(&expander->out, ++expander->trace);
    else
        return write_number(&expander->out, &node->random, name, node->letters['T' - 'A'],
                            expander->grammar->word_bits);
    return true;
}

// `rest` starts after a `$`.
static bool expand_name(Expander *expander, Node *node, Text *rest) {
    Text name = {rest->start, rest->start};
    if (isupper((unsigned char)*name.start)) {
        name.end = ++rest->start;
        buffer_text(&expander->out, letter_value(node, name));
        return true;
    }
    while (name.end < rest->end && (islower((unsigned char)*name.end) || *name.end == '_'))
        name.end++;
    rest->start = name.end;
    if (write_value(expander, node, name))
        return true;
    const Text arguments = take_parenthesised(rest);
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (text_is(name, text_of(directives[i].name)))
            return directives[i].apply(expander, node, arguments);
    return expand_rule(expander, node, grammar_rule(expander->grammar, name), arguments);
}

static Text choose(Random *random, Text options) {
    Text chosen = take_until(&options, '#');
    for (size_t seen = 2; options.start < options.end; seen++) {
        const Text option = take_until(&options, '#');
        if (random_below(random, seen) == 0)
            chosen = option;
    }
    return chosen;
}

static bool expand_choice(Expander *expander, Node *node, Text options) {
    const Text right = take_until(&options, '`');
    const bool is_doubtful =
        options.start < options.end && node->doubt && random_below(&node->random, node->doubt) == 0;
    return expand(expander, node, choose(&node->random, is_doubtful ? options : right));
}

static bool expand(Expander *expander, Node *node, Text text) {
    bool is_done = true;
    while (is_done && text.start < text.end) {
        const char next = *text.start++;
        if (next == '$')
            is_done = expand_name(expander, node, &text);
        else if (next == '#')
            is_done = expand_choice(expander, node, take_parenthesised(&text));
        else
            buffer_char(&expander->out, next);
    }
    return is_done;
}

// Indents by braces, leaves out empty lines, and fills in the numbers of lines.
static const char *lay_out(Arena *arena, const char *text) {
    Buffer out = {.arena = arena};
    size_t depth = 0, line = 0;
    for (text += strspn(text, " \n"); *text; text += strspn(text, " \n")) {
        line++;
        buffer_repeat(&out, ' ', INDENT * (depth - (*text == '}')));
        for (; *text && *text != '\n'; text++) {
            depth += *text == '{';
            depth -= *text == '}';
            if (*text == NEXT_LINE_MARK)
                buffer_decimal(&out, line + 1);
            else
                buffer_char(&out, *text);
        }
        buffer_char(&out, '\n');
    }
    return buffer_string(&out);
}

Generated generate(Arena *arena, const Grammar *grammar, uint64_t seed, const NodeKeys *pruned) {
    Expander expander = {.arena = arena, .grammar = grammar, .pruned = pruned, .seed = seed, .out = {.arena = arena}};
    expander.nesting = ARENA_ARRAY(arena, uint32_t, grammar->rules.count);
    const Text root = text_of(arena_format(arena, "$%s", grammar->root));
    if (!expand(&expander, &(Node){.random = {seed}}, root))
        grammar_fail("no usable alternative", root);
    return (Generated){seed, lay_out(arena, buffer_string(&expander.out)), expander.nodes};
}
