// `@derive` (§28.7): the impls that it stands for are synthesised items (synthesis.h).
#ifndef SYNTAX_DERIVE_H
#define SYNTAX_DERIVE_H

#include "syntax/synthesis.h"

// Adds the impls that the parsed files ask for, and reports the names that cannot be derived. The checker reports an
// attribute that is misplaced, repeated or has arguments other than names.
void derive_synthesise(const Synthesiser *synthesiser);

#endif
