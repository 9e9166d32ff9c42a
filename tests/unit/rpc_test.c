// What no input can show of the servers: that they outlive a fault in the compiler.
#include "tooling/rpc.h"

#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include <cmocka.h>

enum { MORE_THAN_A_PIPE_HOLDS = 1 << 20 };

static void succeed(void *counter, Buffer *reply) {
    ++*(int *)counter;
    buffer_repeat(reply, 'x', MORE_THAN_A_PIPE_HOLDS);
}

static void give_up(void *context, Buffer *reply) {
    (void)context;
    buffer_text(reply, "half");
    _exit(EXIT_INTERNAL);
}

static void be_killed(void *context, Buffer *reply) {
    (void)context, (void)reply;
    (void)raise(SIGKILL);
}

static void work_leaves_nothing_but_its_reply(void **state) {
    (void)state;
    Arena arena = {0};
    Buffer reply = {.arena = &arena};
    int counter = 0;
    rpc_reply_isolated(&reply, &(RpcCall){.id = "7"}, succeed, &counter);
    assert_int_equal(strspn(buffer_string(&reply), "x"), MORE_THAN_A_PIPE_HOLDS);
    assert_int_equal(counter, 0);
    arena_free(&arena);
}

static void work_that_fails_is_an_internal_error(void **state) {
    (void)state;
    Arena arena = {0};
    Buffer reply = {.arena = &arena};
    rpc_reply_isolated(&reply, &(RpcCall){.id = "7"}, give_up, NULL);
    assert_string_equal(buffer_string(&reply), "{\"jsonrpc\":\"2.0\",\"id\":7,\"error\":{\"code\":-32603,\"message\":"
                                               "\"the compiler did not finish: it exited with status 101\"}}");
    rpc_reply_isolated(&reply, &(RpcCall){.id = "8"}, be_killed, NULL);
    assert_non_null(strstr(buffer_string(&reply), "ended by signal 9"));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_leaves_nothing_but_its_reply),
        cmocka_unit_test(work_that_fails_is_an_internal_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
