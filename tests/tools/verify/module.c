// A CosmoOS module that passes every check. Each macro can turn one part of it into a fault.
#ifndef STORAGE
#define STORAGE
#endif
#ifndef STARTUP
#define STARTUP
#endif
#ifndef CALLEE
#define CALLEE use
#endif
#ifndef FRAME
#define FRAME 1900
#endif
#ifndef LINK
#define LINK 1700
#endif
#ifndef MAGIC
#define MAGIC "COSMOMOD"
#endif
#ifndef ABI
#define ABI 11
#endif
#ifndef NAME
#define NAME "demo"
#endif
#ifndef VERSION
#define VERSION "1.0"
#endif
#ifndef DEPENDENCIES
#define DEPENDENCIES ""
#endif
#ifndef INIT
#define INIT start
#endif
#ifndef SHUTDOWN
#define SHUTDOWN stop
#endif
#ifndef RESERVED
#define RESERVED 0
#endif
#ifndef WORDS
#define WORDS 4
#endif
#ifndef ACCESS
#define ACCESS const
#endif

#define KEPT __attribute__((noinline, used)) static

void use(void *memory);

int tentative;
STORAGE int counter = 0;

KEPT void wide(void) {
    extern void CALLEE(void *memory); // NOLINT(readability-redundant-declaration): it may be another function.
    char bytes[FRAME];
    CALLEE(bytes);
}

// The assembler resolves these calls, and leaves no relocation.
#define CHAIN(name, next)  \
    KEPT void name(void) { \
        char bytes[LINK];  \
        next;              \
        use(bytes);        \
    }

CHAIN(link1, (void)0)
CHAIN(link2, link1())
CHAIN(link3, link2())
CHAIN(link4, link3())
CHAIN(link5, link4())
CHAIN(link6, link5())
CHAIN(link7, link6())
CHAIN(link8, link7())
CHAIN(link9, link8())

STARTUP KEPT int start(void) {
    use(&tentative);
    return ++counter;
}

KEPT void stop(void) {
    counter = 0;
}

__attribute__((section(".cosmo.module"), used)) static ACCESS struct {
    char magic[8];
    unsigned abi, capabilities;
    char name[32], version[16], dependencies[128];
    int (*init)(void);
    void (*shutdown)(void);
    unsigned long reserved[WORDS];
} metadata = {MAGIC, ABI, 1, NAME, VERSION, DEPENDENCIES, INIT, (void (*)(void))(SHUTDOWN), {RESERVED}};
