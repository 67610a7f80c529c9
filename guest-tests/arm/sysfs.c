/*
 * Trace that is started through sysfs and read from /dev/tmc_*.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "guest-tests/arm/decode.h"
#include "guest-tests/lib/harness.h"

#define BOARD "boards=coresight\n"
#define DEVICES "/sys/bus/coresight/devices"
#define ROUNDS 4000

typedef struct Capture {
    uint8_t frames[1 << 20];
    size_t size;
} Capture;

static void set_sink(const char *sink, const char *value)
{
    char path[64];

    snprintf(path, sizeof(path), DEVICES "/%s/enable_sink", sink);
    write_text(path, value);
}

/* Trace CPU 0, and return its trace ID. */
static int start(const char *sink)
{
    pin_to_cpu(0);
    set_sink(sink, "1");
    write_text(DEVICES "/etm0/enable_source", "1");
    return (int)read_number(DEVICES "/etm0/mgmt/trctraceid");
}

static void stop(const char *sink)
{
    write_text(DEVICES "/etm0/enable_source", "0");
    set_sink(sink, "0");
}

static void read_sink(const char *sink, Capture *capture)
{
    char path[32];
    size_t got;
    int fd;

    snprintf(path, sizeof(path), "/dev/%s", sink);
    fd = (int)MUST(open(path, O_RDONLY));
    capture->size = 0;
    while ((got = MUST(read(fd, capture->frames + capture->size,
                            sizeof(capture->frames) - capture->size)))) {
        capture->size += got;
    }
    close(fd);
}

static void check_capture(const Capture *capture, int id, uint64_t rounds)
{
    Tally tally = {0};

    decode(&tally, id, capture->frames, capture->size);
    CHECK_EQ(tally.instructions, THREE_TO_ONE_INSNS(rounds));
}

static void check_sink(const char *sink)
{
    static Capture capture;
    int id = start(sink);

    three_to_one(ROUNDS, NULL);
    stop(sink);
    read_sink(sink, &capture);
    check_capture(&capture, id, ROUNDS);
}

TEST(etr, "boards=coresight*")
{
    check_sink("tmc_etr0");
}

TEST(etf, BOARD)
{
    check_sink("tmc_etf0");
}

TEST(etb, BOARD)
{
    check_sink("tmc_etb0");
}

/* A read stops the sink and starts it again, while the ETM runs on. */
TEST(read_while_tracing, BOARD)
{
    static Capture first, second;
    int id = start("tmc_etr0");

    three_to_one(ROUNDS, NULL);
    read_sink("tmc_etr0", &first);
    three_to_one(UINT64_C(2) * ROUNDS, NULL);
    stop("tmc_etr0");
    read_sink("tmc_etr0", &second);
    check_capture(&first, id, ROUNDS);
    check_capture(&second, id, UINT64_C(2) * ROUNDS);
}
