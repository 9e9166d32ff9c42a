" CeeSafe's tokens (spec/grammar.md §1).
if exists('b:current_syntax')
  finish
endif

syntax keyword ceesafeControl await break continue defer else for if in loop match return while yield
syntax keyword ceesafeKeyword as async borrow const drop enum extern fn impl import interface internal let macro move
syntax keyword ceesafeKeyword mut namespace own private public static struct type using var where
syntax keyword ceesafeUnsafe unsafe
syntax keyword ceesafeConstant false null this true
syntax keyword ceesafeType Self bool f32 f64 i8 i16 i32 i64 isize never u8 u16 u32 u64 usize void
syntax match ceesafeKeyword /\<\%(is\|dyn\|region\|union\)\>\ze\s\+[[:alnum:]_@{'"-]/
syntax match ceesafeType /\<\u\w*\l\w*\>/
syntax match ceesafeAttribute /@\h\w*/

syntax match ceesafeNumber /\<\d\w*\%(\.\d\w*\)\=\%([eE]\@1<=[+-]\d\w*\)\=/
syntax match ceesafeNumber /\<0x\w*/
syntax match ceesafeEscape /\\\%([nrt0\\"'{}]\|u{\x\{1,6}}\)/ contained
syntax match ceesafeCharacter /'\%([^'\\]\|\\u{\x*}\|\\.\)'/ contains=ceesafeEscape
syntax region ceesafeString start=/\%(\<c\)\="/ skip=/\\./ end=/"\|$/ contains=ceesafeEscape,@Spell
syntax region ceesafeString start=/"""/ end=/^\s*"""/

syntax match ceesafeSafety /\<Safety:/ contained
syntax region ceesafeComment start=+/\*+ end=+\*/+ contains=@Spell
syntax match ceesafeComment +//.*+ contains=@Spell
syntax match ceesafeDoc +////\@!.*+ contains=ceesafeSafety,@Spell

" A raw string can only be told from the top.
syntax sync fromstart

highlight default link ceesafeControl Statement
highlight default link ceesafeKeyword Keyword
highlight default link ceesafeUnsafe Exception
highlight default link ceesafeConstant Constant
highlight default link ceesafeType Type
highlight default link ceesafeAttribute PreProc
highlight default link ceesafeNumber Number
highlight default link ceesafeEscape SpecialChar
highlight default link ceesafeCharacter Character
highlight default link ceesafeString String
highlight default link ceesafeSafety Todo
highlight default link ceesafeComment Comment
highlight default link ceesafeDoc SpecialComment

let b:current_syntax = 'ceesafe'
