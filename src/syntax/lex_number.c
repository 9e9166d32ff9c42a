// Integer and float literals (grammar §1.4, §1.5). A malformed one gets one error and is still a token of its kind.
#include "syntax/lexer.h"

#include <inttypes.h>

typedef struct {
    char prefix;
    unsigned radix;
    const char *name;
} Base;

static const Base BASES[] = {{'\0', 10, "decimal"}, {'x', 16, "hexadecimal"}, {'b', 2, "binary"}, {'o', 8, "octal"}};
static const Base *const DECIMAL = &BASES[0];

typedef struct {
    const char *at;
    const Base *base;
    uint64_t value;
    bool has_digits, is_too_wide, is_float;
    const char *bad_digit, *bad_separator; // The first of each.
} Number;

static const Base *base_of(const char *start) {
    for (size_t i = 1; start[0] == '0' && i < COUNT_OF(BASES); i++)
        if (start[1] == BASES[i].prefix)
            return &BASES[i];
    return DECIMAL;
}

// In any base a decimal digit is part of the number, even where it is too large; a letter starts the suffix.
static bool is_digit_in(const Base *base, char c) {
    return is_digit(c) || digit_value(c) < base->radix;
}

static void scan_digits(Number *number) {
    const Base *base = number->base;
    const uint64_t most_before_digit = UINT64_MAX / base->radix;
    const char *first = number->at;
    for (; is_digit_in(base, *number->at) || *number->at == '_'; number->at++) {
        const char *at = number->at;
        if (*at == '_') {
            if (!number->bad_separator && (at == first || !is_digit_in(base, at[1])))
                number->bad_separator = at;
            continue;
        }
        const unsigned digit = digit_value(*at);
        if (!number->bad_digit && digit >= base->radix)
            number->bad_digit = at;
        number->has_digits = true;
        number->is_too_wide |= number->value > most_before_digit || number->value * base->radix > UINT64_MAX - digit;
        number->value = number->value * base->radix + digit;
    }
}

static void scan_float_part(Number *number, size_t introduction) {
    if (!is_digit(number->at[introduction]))
        return;
    number->is_float = true;
    number->at += introduction;
    scan_digits(number);
}

static void scan_fraction_and_exponent(Number *number) {
    if (*number->at == '.')
        scan_float_part(number, 1);
    if (*number->at == 'e' || *number->at == 'E')
        scan_float_part(number, number->at[1] == '+' || number->at[1] == '-' ? 2 : 1);
}

static bool is_suffix(const char *text, size_t length, bool is_float) {
    static const char *const SUFFIXES[] = {"u8",  "u16", "u32", "u64",   "usize", "i8",
                                           "i16", "i32", "i64", "isize", "f32",   "f64"};
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (strncmp(SUFFIXES[i], text, length) == 0 && SUFFIXES[i][length] == '\0')
            return (*text == 'f') == is_float;
    return false;
}

static void report_suffix(Lexer *lexer, const Number *number, const char *end) {
    const char *suffix = number->at;
    Diagnostic *diagnostic = lex_error(lexer, DIAG_BAD_SUFFIX, suffix, end, "'%.*s' is not a suffix of %s literal",
                                       (int)(end - suffix), suffix, number->is_float ? "a float" : "an integer");
    if (number->is_float)
        diag_help(diagnostic, "the suffixes are 'f32' and 'f64'");
    else if (is_suffix(suffix, (size_t)(end - suffix), true))
        diag_help(diagnostic, "a float literal has a fraction or an exponent, as in '1.0f32'");
    else
        diag_help(diagnostic, "a suffix is the name of an integer type, as in '10u64'");
}

// C reads `0644` as octal. `07` has the same value in both languages, and `09` has none in C.
static bool looks_octal(const Number *number, const char *start) {
    return *start == '0' && !number->is_float && number->value >= 10 &&
           start + strspn(start, "01234567_") == number->at;
}

static void report_leading_zero(Lexer *lexer, const Number *number, const char *start, const char *end) {
    const char *digits = start + strspn(start, "0_");
    const int count = (int)(end - digits);
    diag_help(lex_error(lexer, DIAG_LEADING_ZERO, start, end,
                        "this is the decimal number %" PRIu64 ": a leading zero does not mean octal", number->value),
              "write '0o%.*s' for octal, or '%.*s' for decimal", count, digits, count, digits);
}

static void report_fault(Lexer *lexer, const Number *number, const char *start, const char *end) {
    if (!number->has_digits)
        lex_error(lexer, DIAG_BAD_DIGIT, start, end, "no %s digit follows '%.2s'", number->base->name, start);
    else if (number->bad_separator)
        lex_error(lexer, DIAG_BAD_SEPARATOR, number->bad_separator, number->bad_separator + 1,
                  "a '_' in a number must stand between two digits");
    else if (number->bad_digit)
        lex_error(lexer, DIAG_BAD_DIGIT, number->bad_digit, number->bad_digit + 1, "'%c' is not a digit in %s",
                  *number->bad_digit, number->base->name);
    else if (end != number->at && !is_suffix(number->at, (size_t)(end - number->at), number->is_float))
        report_suffix(lexer, number, end);
    else if (number->is_too_wide && !number->is_float)
        lex_error(lexer, DIAG_LITERAL_TOO_WIDE, start, end, "this integer does not fit in 64 bits");
    else if (looks_octal(number, start))
        report_leading_zero(lexer, number, start, end);
}

const char *lex_number(Lexer *lexer, const char *start) {
    const Base *base = base_of(start);
    Number number = {.at = base == DECIMAL ? start : start + 2, .base = base};
    scan_digits(&number);
    if (base == DECIMAL)
        scan_fraction_and_exponent(&number);
    const char *end = number.at;
    while (is_word_character(*end))
        end++;
    report_fault(lexer, &number, start, end);
    if (number.is_float) {
        add_token(lexer, TOKEN_FLOAT, start, end)->symbol = intern(lexer->interner, start, (size_t)(end - start));
        return end;
    }
    const Symbol suffix =
        end == number.at ? (Symbol){0} : intern(lexer->interner, number.at, (size_t)(end - number.at));
    add_integer(lexer, TOKEN_INT, start, end, (IntegerLiteral){number.value, suffix});
    return end;
}
