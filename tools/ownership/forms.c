#include "forms.h"

const char PRELUDE[] = "struct Leaf { n: i32; }\n"
                       "struct Own { leaf: Box<Leaf>; drop { see(this.leaf.n); } }\n"
                       "struct Both<A, B> { f0: A; f1: B; }\n"
                       "enum Either<A, B> { Left(A), Right(B) }\n"
                       "interface Peek { fn peek(borrow this) -> borrow i32; }\n"
                       "impl Peek for Own { fn peek(borrow this) -> borrow i32 => borrow this.leaf.n; }\n"
                       "fn see(n: i32) { if (n < 0) { panic(\"negative\"); } }\n"
                       "fn fresh() -> Own => Own { leaf: Box.create(Leaf { n: 1 })! };\n"
                       "fn again(passes: borrow mut i32) -> bool { passes += 1; return passes < 3; }\n"
                       "fn eat<T>(value: T) { }\n"
                       "fn same<T>(value: T) -> T => value;\n"
                       "fn pick<T>(c: bool, a: T, b: T) -> T => if (c) a else b;\n"
                       "fn put<T>(into: borrow mut T, value: T) { into = value; }\n"
                       "fn run(f: borrow mut fn()) { f(); }\n";

// Allocations are exact, so that a push moves the elements.
const char VECTOR_MAKER[] =
    "fn two<T>(a: T, b: T) -> Vector<T> { var v = Vector<T>.withCapacity(2)!; v.push(a)!; v.push(b)!; return v; }\n";

const char EPILOGUE[] = "fn main() { scene(0); scene(3); scene(5); scene(6); }\n";

static const Form literals[] = {
    {SHAPE_INT, 1, "1"},
    {SHAPE_OWN, 1, "fresh()"},
    {SHAPE_TASK, 1, "Box.create(move () => { $ow.leaf = Box.create(Leaf { n: 3 })!; })!"},
    {SHAPE_DYN, 1, "borrow $pw"},
    {SHAPE_STRUCT, 1, "$Tt { $F }"},
    {SHAPE_BOX, 1, "Box.create($e1)!"},
    {SHAPE_CELL, 1, "$Ht.create($e1)"},
    {SHAPE_OPTIONAL, 4, "Some($e1)"},
    {SHAPE_OPTIONAL, 1, "null"},
    {SHAPE_ARRAY, 1, "[$e1, $e1]"},
    {SHAPE_VECTOR, 1, "two$I1($e1, $e1)"},
    {SHAPE_SHARED, 1, "borrow $p1"},
    {SHAPE_MUTABLE, 1, "borrow mut $m1"},
    {SHAPE_SLICE, 1, "$q1[..]"},
    {SHAPE_SLICE_MUT, 1, "borrow mut $Q1[..]"},
    {SHAPE_READ_GUARD, 1, "$pc1.read()"},
    {SHAPE_WRITE_GUARD, 1, "$pc1.write()"},
    {SHAPE_EITHER, 1, "$Ht.Left($e1)"},
    {SHAPE_EITHER, 1, "$Ht.Right($e2)"},
    {SHAPE_BOTH, 1, "$Ht { f0: $e1, f1: $e2 }"},
    {SHAPE_BOTH, 1, "$Ht { f1: $e2, f0: $e1 }"},
    {SHAPE_READER, 1, "($n1: $T1) => { see($pi); return $e2; }"},
    {SHAPE_WRITER, 1, "($n1: $T1) => { $s return $e2; }"},
};

static const Form expressions[] = {
    {SHAPE_ANY, 12, "$Ct"},
    {SHAPE_ANY, 2, "same$It($et)"},
    {SHAPE_ANY, 2, "pick$It($c, $et, $et)"},
    {SHAPE_ANY, 3, "replace$It($gmt, $et)"},
    {SHAPE_ANY, 2, "(if ($c) $et else $et)"},
    {SHAPE_ANY, 3, "(if ($c) { $s $et } else $et)"},
    {SHAPE_ANY, 1, "(if ($c) { $j } else $et)"},
    {SHAPE_ANY, 1, "(if ($c) { let $Nx: $Tx = $ex;$D $et$- } else $et)"},
    {SHAPE_ANY, 2, "($pot ?? $et)"},
    {SHAPE_ANY, 1, "($pot ?? { $j })"},
    {SHAPE_ANY, 1, "(replace$Iot(mut $mot, null) ?? $et)"},
    {SHAPE_ANY, 1, "(match ($pox) { Some($nx) if ($c) => $et,$- _ => $et })"},
    {SHAPE_ANY, 1, "(match (borrow mut $mox) { Some($nmx) => $et,$- null => $et })"},
    {SHAPE_ANY, 1, "$mvt.swapRemove(0)"},
    {SHAPE_ANY, 1, "$pct.replace($et)"},
    {SHAPE_SHARED, 4, "($po1.asBorrow() ?? $et)"},
    {SHAPE_SHARED, 2, "borrow $q1[if ($c) { $s 0 } else 1]"},
    {SHAPE_MUTABLE, 4, "($mo1.asBorrowMut() ?? $et)"},
    {SHAPE_MUTABLE, 2, "borrow mut $Q1[if ($c) { $s 0 } else 1]"},
    {SHAPE_SLICE, 4, "$pv1.view()"},
    {SHAPE_SLICE_MUT, 4, "$mt.splitAtMut(0).right"},
    {SHAPE_OPTIONAL, 2, "$mv1.pop()"},
};

static const Form conditions[] = {
    {SHAPE_ANY, 6, "(k & 1) == 0"},
    {SHAPE_ANY, 6, "(k & 2) == 0"},
    {SHAPE_ANY, 6, "(k & 4) == 0"},
    {SHAPE_ANY, 4, "k != 0"},
    {SHAPE_ANY, 2, "$pi == 1"},
    {SHAPE_ANY, 3, "if (k != 3) { $s k > 4 } else false"},
    {SHAPE_ANY, 1, "(k > 4 && if (k != 5) { $s true } else false)"},
    {SHAPE_ANY, 1, "(k > 4 || if (k != 0) { $s false } else true)"},
};

static const Form actions[] = {
    {SHAPE_ANY, 24, "$at = $et;"},
    {SHAPE_ANY, 24, "$A"},
    {SHAPE_ANY, 8, "$aw = fresh();"},
    {SHAPE_ANY, 4, "$mw.leaf = Box.create(Leaf { n: 2 })!;"},
    {SHAPE_ANY, 5, "eat$It($et);"},
    {SHAPE_ANY, 2, "let _ = $et;"},
    {SHAPE_ANY, 5, "swap$It($gmt, $gmt);"},
    {SHAPE_ANY, 4, "put$It($gmt, $et);"},
    {SHAPE_ANY, 3, "see($pi);"},
    {SHAPE_ANY, 1, "$ai += if ($c) { $s 1 } else 2;"},
    {SHAPE_ANY, 2, "$Qt[if ($c) { $s 1 } else 0] = $et;"},
    {SHAPE_ANY, 4, "run(() => { $s });"},
    {SHAPE_ANY, 2, "if ($c) { $j }"},
    {SHAPE_OPTIONAL, 6, "$at = null;"},
    {SHAPE_VECTOR, 12, "$mt.push($e1)!;"},
    {SHAPE_VECTOR, 3, "$mt.reserve(9)!;"},
    {SHAPE_VECTOR, 2, "$mt.retain(($nr1) => $c);"},
    {SHAPE_SLICE_MUT, 3, "$pt.swap(0, 1);"},
    {SHAPE_SLICE, 3, "$pt.forEach(($nr1) => { $s });"},
    {SHAPE_CELL, 8, "let _ = $pt.replace($e1);"},
    {SHAPE_TASK, 12, "$mt();"},
    {SHAPE_READER, 12, "let _ = $pt($g1);"},
    {SHAPE_WRITER, 16, "let _ = $pt($g1);"},
    {SHAPE_READER, 6, "$a2 = $pt($g1);"},
    {SHAPE_WRITER, 6, "$a2 = $pt($g1);"},
};

static const Form statements[] = {
    {SHAPE_ANY, 60, "$s\n"},
    {SHAPE_ANY, 30, "{\n$s\n}\n"},

    {SHAPE_ANY, 20, "var $Vx: $Tx = $ex;$D\n"},
    {SHAPE_ANY, 8, "let $Nt: $Tt = $et;$D\n"},
    {SHAPE_ANY, 8, "let $Nrt: $Trt = $ert;$D\n"},
    {SHAPE_ANY, 8, "let $Nmt: $Tmt = $emt;$D\n"},
    {SHAPE_ANY, 1, "using $Nw = fresh();$D\n"},
    {SHAPE_ANY, 2, "var $Vx: $Tx;\nif ($c) {\n$X = $ex;\n$B} else {\n$X = $ex;\n}$D\n"},
    {SHAPE_ANY, 3, "eat$It($et);\n$B$at = $et;\n"},
    {SHAPE_ANY, 5, "if ($c) {\n$B}\n"},
    {SHAPE_ANY, 3, "if ($c) {\n$B} else {\n$B}\n"},
    {SHAPE_ANY, 4, "for ($ni in 0..2) {\n$B}\n"},
    {SHAPE_ANY, 1, "var $Vi = 0;\nwhile (again(mut $X) && $c) {\n$B}\n"},
    {SHAPE_ANY, 4, "defer {\n$B}\n"},
    {SHAPE_ANY, 1, "let Some($Nt) = $eot else { $j };$D\n"},
    {SHAPE_STRUCT, 6, "let $Tt { $P } = $pt;\n"},
    {SHAPE_BOTH, 4, "let Both { f0: $n1, f1: $n2 } = $pt;\n"},
    {SHAPE_OPTIONAL, 4, "if ($pt is Some($n1) && $c) {\n$B}\n"},
    {SHAPE_OPTIONAL, 6, "if (borrow $pt is Some($nr1)) {\n$B}\n"},
    {SHAPE_OPTIONAL, 6, "if (borrow mut $mt is Some($nm1)) {\n$B}\n"},
    {SHAPE_OPTIONAL, 6, "match ($pt) {\nSome($n1) if ($c) => {\n$B}\nSome($n1) => {\n$B}\nnull => {\n}\n}\n"},
    {SHAPE_EITHER, 8, "match ($pt) {\nEither.Left($n1) if ($c) => {\n$B}\nEither.Right($n2) => {\n$B}\n_ => {\n}\n}\n"},
    {SHAPE_EITHER, 8,
     "match (borrow mut $mt) {\nEither.Left($nm1) if ($c) => {\n$B}\nEither.Right($nm2) => {\n$B}\n_ => {\n}\n}\n"},
    {SHAPE_VECTOR, 4, "for ($n1 in $pt) {\n$B}\n"},
    {SHAPE_SLICE, 4, "if ($pt is [_, $nt @ ..]) {\n$B}\n"},
    {SHAPE_READER, 4, "let $Nt: $Tt = ($n1: $T1) => {\n$Breturn $e2;\n};$D\n"},
    {SHAPE_WRITER, 8, "let $Nt: $Tt = ($n1: $T1) => {\n$Breturn $e2;\n};$D\n"},
};

static const Form stores[] = {
    {SHAPE_ANY, 12, "$at = $et;\n"},
    {SHAPE_ANY, 2, "swap$It($gmt, $gmt);\n"},
    {SHAPE_ANY, 1, "put$It($gmt, $et);\n"},
    {SHAPE_ANY, 3, "let $Nt: $Tt = $et;$D\nrun(() => { $at = $X; });\n"},
    {SHAPE_ANY, 1, "let $Nmt: $Tmt = $emt;$D\n$X = $et;\n"},
    {SHAPE_ANY, 1, "for ($ni in 0..2) {\n$at = $et;\n$s\n}\n"},
};

const Forms STORES = {stores, COUNT_OF(stores)};
const Forms LITERALS = {literals, COUNT_OF(literals)};
const Forms EXPRESSIONS = {expressions, COUNT_OF(expressions)};
const Forms CONDITIONS = {conditions, COUNT_OF(conditions)};
const Forms ACTIONS = {actions, COUNT_OF(actions)};
const Forms STATEMENTS = {statements, COUNT_OF(statements)};
