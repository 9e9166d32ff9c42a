# Completion for ceesafec. It asks `--help` for the commands, options and choices, so it fits any version.

# _ceesafec_terms PROGRAM [COMMAND]: the first column of the help, such as `build` or `--emit exe|c|obj|lib`.
_ceesafec_terms() {
    "$@" --help 2>/dev/null | awk -F '  +' '/^  /{ print $2 }'
}

_ceesafec() {
    local program=${1/#\~\//$HOME/} word=$2 option=$3 command=${COMP_WORDS[1]} terms value path
    COMPREPLY=()
    # Bash splits `--emit=obj` into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$(_ceesafec_terms "$program")" -- "$word")
        return
    fi
    terms=$(_ceesafec_terms "$program" "$command")
    [[ $option == -* ]] && value=$(awk -v option="$option" '$1 == option { print $2 }' <<<"$terms")
    case $value in
    '') ;;
    PATH | FILE | DIR | COMMAND)
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -- "$word")
        return
        ;;
    [[:lower:]]*)
        mapfile -t COMPREPLY < <(compgen -W "${value//|/ }" -- "$word")
        return
        ;;
    *) return ;;
    esac

    if [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$(cut -d ' ' -f 1 <<<"$terms")" -- "$word")
        return
    fi
    compopt -o filenames 2>/dev/null
    while IFS= read -r path; do
        [[ -d $path || $path == *.cee || $path == *.c || $command == verify ]] && COMPREPLY+=("$path")
    done < <(compgen -f -- "$word")
    return 0
}

complete -F _ceesafec ceesafec
