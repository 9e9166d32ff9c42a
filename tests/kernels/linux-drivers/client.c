// Uses the test drivers from inside QEMU, with the system calls that a shell lacks. main lists the commands.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    uint8_t of;
    uint32_t result;
} Factorial;

#define EDU_INVERT _IOWR('e', 1, uint32_t)
#define EDU_FACTORIAL _IOWR('e', 2, Factorial)
#define TICKS_VANISH _IO('t', 1)
#define TICKS_CANCEL _IO('t', 2)
#define TICKS_WAIT _IO('t', 3)
#define TICKS_INTRUDE _IO('t', 4)

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define FAILS(call, error) REQUIRE((call) == -1 && errno == (error))

static void require(bool holds, const char *text, int line) {
    if (holds)
        return;
    printf("client.c:%d: not so: %s (errno %d)\n", line, text, errno);
    exit(1);
}

static int open_device(const char *path, int flags) {
    const int file = open(path, O_RDWR | flags);
    REQUIRE(file >= 0);
    return file;
}

static bool write_to(const char *path, const char *text) {
    const int file = open(path, O_WRONLY);
    const bool is_written = file >= 0 && write(file, text, strlen(text)) > 0;
    close(file);
    return is_written;
}

static void join(pid_t child) {
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

// False if the call fails. Its padding goes in as ones, and must come back as zeros.
static bool computes_factorial(int file, uint8_t of) {
    Factorial asked, wanted;
    memset(&asked, 0xFF, sizeof asked);
    memset(&wanted, 0, sizeof wanted);
    asked.of = wanted.of = of;
    wanted.result = 1;
    for (uint32_t i = 2; i <= of; i++)
        wanted.result *= i;
    if (ioctl(file, EDU_FACTORIAL, &asked) != 0)
        return false;
    REQUIRE(memcmp((const char *)&asked, (const char *)&wanted, sizeof asked) == 0);
    return true;
}

static void use_edu(const char *path) {
    const int file = open_device(path, 0);
    for (uint32_t i = 0; i < 40; i++) {
        const uint32_t sent = (uint32_t)getpid() << 16 | i;
        uint32_t value = sent;
        REQUIRE(ioctl(file, EDU_INVERT, &value) == 0 && value == ~sent);
        REQUIRE(computes_factorial(file, (uint8_t)((sent + (sent >> 16)) % 13)));
    }
    FAILS(ioctl(file, EDU_INVERT, NULL), EFAULT);
    FAILS(ioctl(file, EDU_INVERT, (void *)0xFFFFFFFF81000000), EFAULT);
    FAILS(ioctl(file, _IO('e', 9), NULL), ENOTTY);
}

// One child is in a read, or between two, and another in `poll`, when the device goes.
static void remove_in_use(const char *path, const char *control, const char *text) {
    const int file = open_device(path, 0);
    char bytes[8];
    const pid_t reader = fork();
    if (reader == 0) {
        while (pread(file, bytes, sizeof bytes, 0) > 0) {
        }
        REQUIRE(errno == ENODEV);
        exit(0);
    }
    const pid_t poller = fork();
    if (poller == 0) {
        struct pollfd wanted = {.fd = file, .events = POLLPRI};
        REQUIRE(poll(&wanted, 1, -1) == 1 && wanted.revents == (POLLERR | POLLHUP));
        exit(0);
    }
    usleep(150000);
    REQUIRE(write_to(control, text));
    join(reader);
    join(poller);
    FAILS(write(file, "x", 1), ENODEV);
    FAILS(ioctl(file, EDU_INVERT, bytes), ENODEV);
    FAILS(open(path, O_RDWR), ENOENT);
}

static void ignore_signal(int number) {
    (void)number;
}

static void use_ticks(void) {
    const int file = open_device("/dev/ticks", 0), other = open_device("/dev/ticks", O_NONBLOCK);
    uint32_t count = 0, delay = 20;
    struct pollfd wanted = {.fd = file, .events = POLLIN | POLLOUT};
    REQUIRE(poll(&wanted, 1, 10) == 0);
    FAILS(ioctl(file, TICKS_WAIT, 10), ETIMEDOUT);
    FAILS(write(file, &delay, 3), EINVAL);

    REQUIRE(sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore_signal}, NULL) == 0);
    ualarm(20000, 20000);
    FAILS(read(file, &count, sizeof count), EINTR);
    ualarm(0, 0);

    const int set = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    REQUIRE(epoll_ctl(set, EPOLL_CTL_ADD, file, &event) == 0);
    REQUIRE(write(file, &delay, sizeof delay) == sizeof delay);
    REQUIRE(epoll_wait(set, &event, 1, -1) == 1 && event.events == EPOLLIN);
    for (int i = 0; i < 10; i++)
        REQUIRE(read(file, &count, sizeof count) == sizeof count && count != 0);
    FAILS(read(other, &count, sizeof count), EAGAIN);

    delay = 300;
    REQUIRE(write(other, &delay, sizeof delay) == sizeof delay && ioctl(other, TICKS_CANCEL) == 7);
    FAILS(ioctl(other, TICKS_WAIT, 400), ETIMEDOUT);
    REQUIRE(ioctl(file, TICKS_VANISH) == 7);

    // The work item often runs on the page tables of this process.
    for (int i = 0; i < 50; i++)
        REQUIRE(ioctl(file, TICKS_INTRUDE, &delay) == 0 && delay == 300);
}

// Each frame has a length and bytes of its own. Frame 0 is the shortest that the driver takes, and 1 the longest.
static ssize_t make_frame(uint8_t *frame, int number) {
    const int length = 60 + number * 1454 % 1455;
    for (int i = 0; i < length; i++)
        frame[i] = (uint8_t)(number + i * 7);
    return length;
}

static void send_frame(int file, int number) {
    uint8_t frame[2048];
    const ssize_t length = make_frame(frame, number);
    REQUIRE(write(file, frame, (size_t)length) == length);
}

static void receive_frame(int file, int number) {
    uint8_t frame[2048], wanted[2048];
    const ssize_t length = make_frame(wanted, number);
    REQUIRE(read(file, frame, sizeof frame) == length && memcmp(frame, wanted, (size_t)length) == 0);
}

static void use_loopback(void) {
    const int file = open_device("/dev/loopback0", 0), other = open_device("/dev/loopback0", O_NONBLOCK);
    uint8_t frame[2048] = {0};
    FAILS(read(other, frame, sizeof frame), EAGAIN);
    FAILS(write(file, frame, 59), EMSGSIZE);
    FAILS(write(file, frame, 1515), EMSGSIZE);

    // The reader is asleep when the first frame is sent, so only the interrupt can wake it.
    const pid_t writer = fork();
    if (writer == 0) {
        usleep(100000);
        for (int i = 0; i < 50; i++)
            send_frame(file, i);
        exit(0);
    }
    for (int i = 0; i < 50; i++)
        receive_frame(file, i);
    join(writer);

    // A full ring takes no more, and a read that fails loses nothing.
    for (int i = 0; i < 7; i++)
        send_frame(other, i);
    FAILS(write(other, frame, 60), EAGAIN);
    struct pollfd wanted = {.fd = file, .events = POLLIN | POLLOUT};
    REQUIRE(poll(&wanted, 1, -1) == 1 && wanted.revents == POLLIN);
    FAILS(read(file, frame, 59), EMSGSIZE);
    for (int i = 0; i < 7; i++)
        receive_frame(file, i);
}

// A little of every operation. Most may fail, but a result that comes is right.
static void use_briefly(const char *path) {
    const int file = open(path, O_RDWR);
    if (file < 0) {
        usleep(20000);
        return;
    }
    uint32_t word = 0;
    struct pollfd wanted = {.fd = file, .events = POLLIN};
    if (strstr(path, "edu"))
        for (uint8_t i = 0; i < 4; i++)
            computes_factorial(file, i);
    if (strstr(path, "ticks"))
        ioctl(file, TICKS_VANISH);
    if (strstr(path, "loopback") && fcntl(file, F_SETFL, O_NONBLOCK) == 0) {
        uint8_t frame[2048], sent[2048];
        const ssize_t length = make_frame(sent, 1);
        if (write(file, sent, (size_t)length) != length)
            REQUIRE(errno == EFAULT || errno == EAGAIN);
        if (read(file, frame, sizeof frame) > 0)
            REQUIRE(memcmp(frame, sent, (size_t)length) == 0);
    }
    const bool is_written = write(file, &word, sizeof word) == sizeof word;
    poll(&wanted, 1, 0);
    if ((is_written || strstr(path, "entropy")) && pread(file, &word, sizeof word, 0) == sizeof word)
        REQUIRE(word == 0 || !strstr(path, "edu"));
    close(file);
}

static void churn(const char *path) {
    REQUIRE(write_to("/proc/self/make-it-fail", "1"));
    while (access("/enough", F_OK) != 0) {
        use_briefly(path);
        usleep(30000);
    }
}

// Runs the step with its first allocation or copy failing, then its second, and so on until none is left to fail.
static void sweep(char **step) {
    const int control = open_device("/proc/thread-self/fail-nth", 0);
    const bool loads = strcmp(step[0], "load") == 0, binds = strcmp(step[0], "bind") == 0;
    char text[256];
    for (int nth = 1;; nth++) {
        const int image = loads ? open(step[1], O_RDONLY) : -1;
        const int length = snprintf(text, sizeof text, "%d", nth);
        REQUIRE(pwrite(control, text, (size_t)length, 0) == length);
        bool has_worked = true;
        if (loads)
            has_worked = syscall(SYS_finit_module, image, "", 0) == 0;
        else if (binds)
            has_worked = write_to("bind", step[1]);
        else
            use_briefly(step[1]);
        // A failure that the step did not reach may hit one of these two copies.
        const bool has_failed_one = pread(control, text, sizeof text, 0) > 0 && text[0] == '0';
        if (pwrite(control, "0", 1, 0) != 1)
            REQUIRE(errno == EFAULT && !has_failed_one);
        close(image);
        if (!has_failed_one) {
            REQUIRE(has_worked && nth > 1);
            printf("%s %s: %d faults\n", step[0], step[1], nth - 1);
            return;
        }
        if (has_worked && loads)
            REQUIRE(syscall(SYS_delete_module, step[2], 0) == 0);
        if (has_worked && binds)
            REQUIRE(write_to("unbind", step[1]));
    }
}

int main(int count, char **words) {
    const char *command = count > 1 ? words[1] : "";
    if (strcmp(command, "edu") == 0 && count == 3)
        use_edu(words[2]);
    else if (strcmp(command, "remove") == 0 && count == 5)
        remove_in_use(words[2], words[3], words[4]);
    else if (strcmp(command, "ticks") == 0 && count == 2)
        use_ticks();
    else if (strcmp(command, "loopback") == 0 && count == 2)
        use_loopback();
    else if (strcmp(command, "churn") == 0 && count == 3)
        churn(words[2]);
    else if (strcmp(command, "sweep") == 0 && count >= 4)
        sweep(words + 2);
    else
        return 2;
    return 0;
}
