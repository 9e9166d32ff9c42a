// The ids of the tables in a Program.
#ifndef TYPES_IDS_H
#define TYPES_IDS_H

#include "support/base.h"

DEFINE_ID(TypeId);
DEFINE_ID(TypeListId); // Interned like types; none is the empty list.
DEFINE_ID(AdtId);      // A struct or an enum.
DEFINE_ID(GenericId);  // A type parameter.
DEFINE_ID(InterfaceId);
DEFINE_ID(ImplId);
DEFINE_ID(FunctionId);
DEFINE_ID(ConstantId);
DEFINE_ID(StaticId);
DEFINE_ID(MemberId);

typedef struct Program Program;

#endif
