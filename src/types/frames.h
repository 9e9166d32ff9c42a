// The types of task frames, which the `tasks` pass makes after the optimiser has run.
//
// A frame is a struct whose fields lie in *slots*. A slot is a union of *alternatives*, and an alternative is a run of
// fields, so fields of one slot and different alternatives share their storage.
//
// The library's `Frame<F>` has one field, which stands for the frame of the task type `F`. Until that is known the
// layout of `Frame<F>`, and of every type that holds one, is *open*: type_layout does not know it.
#ifndef TYPES_FRAMES_H
#define TYPES_FRAMES_H

#include "types/program.h"

// A new frame type. Its fields may be selected at once; it has a layout after type_arrange_frame.
TypeId type_new_frame(Program *program, const char *name, FieldList fields);

// `fields` begins with those that the frame has already. `members` lists the ones that have storage, in C's order.
void type_arrange_frame(Program *program, TypeId frame, FieldList fields, FrameMembers members);

bool type_is_frame(const Program *program, TypeId type);

// The end of the slot, or of the alternative, that starts at `first`.
uint32_t frame_slot_end(FrameMembers members, uint32_t first);
uint32_t frame_alternative_end(FrameMembers members, uint32_t first);

bool type_has_open_layout(Program *program, TypeId type);

// Makes `frame` the one field of `task_frame`, which is a `Frame<F>`.
void type_define_task_frame(Program *program, TypeId task_frame, TypeId frame);

// No layout is open afterwards, though none may be asked for before the frames in it are arranged. A `Frame<F>` that
// has not been defined is never started, and stays as it is declared.
void type_close_layouts(Program *program);

// One of the types whose layout was open, if it has turned out larger than TYPE_MAX_BYTES.
TypeId type_find_oversized_holder(Program *program);

#endif
