// What a program does when nothing refuses it for its loans.
#ifndef TOOLS_REWRITES_ORACLE_H
#define TOOLS_REWRITES_ORACLE_H

#include "../ownership/trial.h"

// A trial with the loan check switched off.
Verdict oracle_run(const Trial *trial, const char *program);

#endif
