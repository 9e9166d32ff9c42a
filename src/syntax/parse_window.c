// A large file is lexed a few thousand tokens at a time, so that its tokens stay in the processor's cache and take no
// memory to speak of. The window moves only between items, when no rule holds a token.
//
// It is as if the whole file had been lexed, because the window always ends with a function or a public item that is
// outside every bracket and follows a `}`. No earlier item goes past that, even to recover from an error, and the
// window moves before that item is begun.
#include "syntax/lexer.h"
#include "syntax/parser.h"

enum { WINDOW_TOKENS = 4096 };

static bool stops_earlier_items(const Token *token) {
    return token[-1].kind == TOKEN_CLOSE_BRACE && starts_function_or_visibility(token);
}

// Lexes until there is such an item after the cursor, which is token 1, and gives the index of the last. The end of the
// file serves too.
static uint32_t fill(Lexer *lexer) {
    uint32_t last = 1;
    for (uint32_t next = 1; last == 1;) {
        const uint32_t end = lex_more(lexer, WINDOW_TOKENS);
        const Token *tokens = lexer->tokens.list.items;
        if (lexer->parts.count == 0)
            return end;
        for (; next != end; next = (uint32_t)(after_group(&tokens[next]) - tokens))
            if (stops_earlier_items(&tokens[next]))
                last = next;
    }
    return last;
}

static void show(Parser *parser, uint32_t failure) {
    const uint32_t last = fill(parser->lexer);
    parser->tokens = parser->lexer->tokens;
    parser->at = parser->tokens.list.items + 1;
    parser->end = &VEC_LAST(&parser->tokens.list) - TOKEN_LOOK_AHEAD;
    parser->last_item = parser->tokens.list.items + last;
    parser->failure = parser->tokens.list.items + failure;
}

void open_window(Parser *parser) {
    show(parser, 0);
}

void move_window(Parser *parser) {
    Lexer *lexer = parser->lexer;
    if (parser->at < parser->last_item || lexer->parts.count == 0 || parser->has_stopped)
        return;
    const Token *kept = parser->at - 1;
    const uint32_t failure = parser->failure > kept ? (uint32_t)(parser->failure - kept) : 0;
    lexer->tokens.list.count -= (uint32_t)(kept - lexer->tokens.list.items);
    memmove(lexer->tokens.list.items, kept, lexer->tokens.list.count * sizeof *kept);
    show(parser, failure);
}
