# Renames the library's special methods, in the library or in a program, by adding an `X`.
s/(fn |\.)(push|alloc|allocArray|enter|create|createIn|fromRaw|spawn|both|wipe)([(<])/\1\2X\3/g
/@calledAs/s/([a-zA-Z])([,)])/\1X\2/g

# Moves the first field of `Vector`, `ScratchFrame` and `OnceCell` after the second.
/@lang\("(vectorElements|frameMemory)"\)/{
    N
    h
    d
}
/private raw: RawCell<T\?>;/{
    h
    d
}
/private (room: usize|right: ScratchRight|isFilling: Cell<bool>);/G
