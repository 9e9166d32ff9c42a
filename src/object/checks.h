// The checks that object_verify runs.
#ifndef OBJECT_CHECKS_H
#define OBJECT_CHECKS_H

#include "object/frames.h"
#include "object/verify.h"

// Records that a check ran, and what the table says of it unless it failed.
void object_conclude(ObjectReport *report, ObjectCheck check, const char *format, ...) PRINTF_LIKE(3, 4);

// Null if the object is not a module.
const ElfSection *object_find_metadata(const ElfObject *object);

void object_check_loader(ObjectReport *report, const ElfObject *object);
void object_check_relocations(ObjectReport *report, const ElfObject *object);
void object_check_metadata(ObjectReport *report, const ElfObject *object, const ElfSection *metadata);
void object_check_symbols(ObjectReport *report, const ElfObject *object, const ObjectRequest *request);
void object_check_sections(ObjectReport *report, const ElfObject *object);
void object_check_registers(ObjectReport *report, const Listing *listing);

// Null, or what is wrong with the figures, to follow their file's name.
const char *object_match_figures(Arena *arena, const Frames *frames, const Figures *figures);

// Fills in `report->stack`.
void object_measure_stack(ObjectReport *report, const ElfObject *object, const Frames *frames,
                          const ObjectRequest *request);

#endif
