struct entry {
    int tag;
    union {
        unsigned long long count;
        long long step;
        void (*call)(void);
    } as;
};
