#!/bin/sh
# `man.sh COMPILER` prints the man page. Its commands and options are those of `--help`, and so of the table that the
# compiler parses by. An option is described once, and each command lists those that it takes.
set -eu

compiler=$1
unset CEESAFEC_COMPAT
version=$("$compiler" --version)
commands=$("$compiler" --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p')

cat <<END
.TH CEESAFEC 1 "" "$version" "User Commands"
.nh
.ad l
.SH NAME
ceesafec \\- compile CeeSafe, a memory-safe systems language, to C
.SH SYNOPSIS
.B ceesafec
.I COMMAND
.RI [ OPTION ...]
.IR FILE ...
.SH DESCRIPTION
.B ceesafec
checks CeeSafe programs, and compiles them to C11 for a kernel or for this host.
The CeeSafe files form one program.
Options follow the command, and a value is written
.BI \\-\\-name " value"
or
.BI \\-\\-name= value\\fR.
.SH COMMANDS
END

for command in $commands ''; do
    "$compiler" ${command:+"$command"} --help
done | awk '
    function roff(text) {
        gsub(/\\/, "\\e", text)
        gsub(/-/, "\\-", text)
        gsub(/\047/, "\\(aq", text)
        return "\\&" text
    }
    /^Usage: / {
        is_command = $3 != "COMMAND"
        if (is_command) print ".TP\n\\fB" roff($3) "\\fR " roff(substr($0, index($0, "]") + 2)) "\n" roff(summary) "\n.br\nOptions:"
    }
    /^  -/ {
        if (is_command) print "\\fB" roff($1) "\\fR"
        split(substr($0, 3), row, /   */)
        value = roff(substr(row[1], length($1) + 1))
        if (length(row[1]) > 60) gsub(/\|/, "|\\:", value) # A long list of choices may be broken.
        if (!seen[$1]++) options = options ".TP\n\\fB" roff($1) "\\fI" value "\\fR\n" roff(row[2]) "\n"
    }
    NF { summary = $0 }
    END { printf ".SH OPTIONS\n%s", options }
'

cat <<'END'
.SH EXIT STATUS
.TP
.B 0
Success, with or without warnings.
.TP
.B 1
The program has errors, a test went wrong, or an object fails
.BR verify .
.TP
.B 2
Wrong usage, a file that cannot be read or written, or a C tool that is missing or fails.
.TP
.B 70
The interpreter found a fault in the program.
.TP
.B 101
An internal error.
.PP
Once its program has started,
.B run
ends as the program does.
.SH ENVIRONMENT
.TP
.BR CC ", " OBJDUMP
The C compiler and the disassembler, when no option names them.
.TP
.B TMPDIR
Where temporary folders go.
.TP
.B CEESAFE_HOME
Where fetched packages are kept; by default
.IR ~/.ceesafe .
.TP
.B CEESAFE_INDEX
The repository in which the versions of dependencies are looked up.
.TP
.B NO_COLOR
No colour in diagnostics.
.TP
.B CEESAFEC_COMPAT
The version that
.B \-\-version
prints.
.SH EXAMPLES
.nf
ceesafec run hello.cee \-\- first second
ceesafec build \-\-profile freestanding \-\-emit obj codec.cee
.fi
.SH SEE ALSO
.BR cc (1),
and the manual in the
.I docs
folder of the sources.
END
