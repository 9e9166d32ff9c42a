"""For gdb's `source`: adds `ceesafe-locals`, which shows a frame's variables as CeeSafe names them.

In the C a field is `f_head`, and a local may be `v_count`, so that no keyword or macro of a header can be mistaken for one.
"""
import re

import gdb

LOCAL = re.compile(r"(?:(?:cee_)?v\d*_|(?!cee|t\d*_|_))(.+)")
TASK_FRAME = re.compile(r"ceeT\d*_Frame_.* \*")
NOT_A_VARIABLE = re.compile(r"f_(resume_at|task_result|stacked_at|temporary_value|await_.*)(_\d+)?")
MOST_ELEMENTS = 100


def show_list(count, element):
    parts = [show(element(i)) for i in range(min(count, MOST_ELEMENTS))]
    return "[%s]" % ", ".join(parts + ["..."] * (count > MOST_ELEMENTS))


def show_view(first, length):
    """Text and bytes have one C type, so bytes that can be read as text are shown as it."""
    if first.dereference().type.name == "uint8_t" and 0 < length:
        text = first.string("utf-8", "replace", min(length, MOST_ELEMENTS))
        if text.isprintable() and "\ufffd" not in text:
            return '"%s"%s' % (text, "..." * (length > MOST_ELEMENTS))
    return show_list(length, lambda i: first[i])


def show_struct(value, fields):
    names = [field.name for field in fields]
    if names == ["f_at", "f_length"] and fields[0].type.code == gdb.TYPE_CODE_PTR:
        return show_view(value["f_at"], int(value["f_length"]))
    if names == ["f_at"] and fields[0].type.code == gdb.TYPE_CODE_ARRAY:
        return show(value["f_at"])
    parts = [
        (re.sub("^[fv]_", "", field.name) + ": " if field.name else "") + show(value[field]) for field in fields
    ]
    return "{ %s }" % ", ".join(parts)


def show(value):
    kind = value.type.strip_typedefs()
    try:
        if kind.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
            return show_struct(value, kind.fields())
        if kind.code == gdb.TYPE_CODE_ARRAY:
            return show_list(kind.range()[1] + 1, lambda i: value[i])
        if kind.code == gdb.TYPE_CODE_PTR:
            return hex(int(value))
        return str(int(value) if kind.code == gdb.TYPE_CODE_INT else value)
    except gdb.error:
        return "<unreadable>"


def kept_variables(value):
    """Those in a task's frame, which has them in unions and structs without names."""
    for field in value.type.strip_typedefs().fields():
        if not field.name:
            yield from kept_variables(value[field])
        elif not NOT_A_VARIABLE.fullmatch(field.name):
            yield field.name[len("f_") :], value[field]


def variables(frame):
    """The innermost first, less those that are declared further down."""
    line = frame.find_sal().line
    is_task = frame.name().endswith("_resume")
    block = frame.block()
    while block:
        for symbol in block:
            local = LOCAL.fullmatch(symbol.name)
            if not local or (is_task and local.group(1) == "resuming"):
                continue
            if is_task and symbol.is_argument and TASK_FRAME.fullmatch(str(symbol.type)):
                yield from kept_variables(symbol.value(frame).dereference())
            elif symbol.is_argument or symbol.line < line:
                yield local.group(1), symbol.value(frame)
        block = None if block.function else block.superblock


class Locals(gdb.Command):
    """Show the frame's CeeSafe parameters and locals, or only those that are named."""

    def __init__(self):
        super().__init__("ceesafe-locals", gdb.COMMAND_DATA)

    def invoke(self, argument, from_tty):
        frame = gdb.selected_frame()
        for name, value in variables(frame):
            if not argument or name in argument.split():
                gdb.write("%s = %s\n" % (name, show(value)))


Locals()
