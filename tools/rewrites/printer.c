#include "printer.h"

static void append(Buffer *out, const char *format, va_list arguments) {
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        buffer_bytes(out, format, (size_t)(mark - format));
        if (mark[1] == 's')
            buffer_text(out, va_arg(arguments, const char *));
        else
            buffer_decimal(out, va_arg(arguments, unsigned));
    }
    buffer_text(out, format);
}

const char *text(const Printer *printer, const char *format, ...) {
    Buffer out = {.arena = printer->arena};
    va_list arguments;
    va_start(arguments, format);
    append(&out, format, arguments);
    va_end(arguments);
    return buffer_string(&out);
}

void line(Body *body, const char *format, ...) {
    buffer_repeat(body->out, ' ', 4 * (size_t)body->indent);
    va_list arguments;
    va_start(arguments, format);
    append(body->out, format, arguments);
    va_end(arguments);
    buffer_char(body->out, '\n');
}

const char *join(const Printer *printer, const char *first, const char *second) {
    return !*first ? second : !*second ? first : text(printer, "%s, %s", first, second);
}

const char *angled(const Printer *printer, const char *list) {
    return *list ? text(printer, "<%s>", list) : "";
}
