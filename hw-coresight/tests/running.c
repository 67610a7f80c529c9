/*
 * The Arm devices while the loop of hw-coresight/tests/bare/ runs. Whatever is
 * done to the machine, its count and its trace must cover every round.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/flow.h"
#include "hw-coresight/tests/virt.h"
#include "trace-truth/check/decoder.h"
#include "trace-truth/format/image.h"

#define PROGRAM "-accel tcg -kernel build/hw-coresight/tests/bare/bare.elf "
#define MACHINE DEVICES PROGRAM

/* Odd rounds have five instructions, and even ones four. */
#define LOOP_INSNS(rounds) (4 * (rounds) + ((rounds) + 1) / 2)

typedef struct Decode {
    Qemu *qemu;
    GHashTable *code;
    uint64_t instructions;
} Decode;

static bool read_opcode(void *opaque, uint64_t address, uint32_t *opcode)
{
    Decode *decode = opaque;

    if (!image_get(decode->code, address, opcode)) {
        *opcode = readl(decode->qemu, address);
        image_set(decode->code, address, *opcode);
    }
    return true;
}

static bool count_range(void *opaque, const ocsd_generic_trace_elem *element,
                        G_GNUC_UNUSED size_t offset)
{
    if (element->elem_type == OCSD_GEN_TRC_ELEM_INSTR_RANGE) {
        ((Decode *)opaque)->instructions += element->num_instr_range;
    }
    return true;
}

static uint64_t traced_instructions(Qemu *qemu)
{
    uint32_t size = readl(qemu, ETR + 0x018) - BUFFER;
    g_autofree char *save = g_strdup_printf(
        "'val': %u, 'size': %u, 'filename': 'trace'", BUFFER, size);
    g_autoptr(GHashTable) code = image_new();
    g_autofree char *frames = NULL;
    Decode decode = {qemu, code, 0};
    Decoder decoder = {
        .registers = {0, TRACE_ID, 0x28000ca1, 0x4100f440, 0x10000088, 0},
        .opaque = &decode,
        .read_opcode = read_opcode,
        .element = count_range,
    };

    qmp(qemu, "pmemsave", save, "");
    frames = read_file("trace");
    g_assert_true(decoder_run(&decoder, frames, size));
    return decode.instructions;
}

static void start_loop(Qemu *qemu)
{
    writeq(qemu, PROGRESS, 0);
    writeq(qemu, FINISHED, 0);
    start_trace(qemu, BUFFER, 0);
    writel(qemu, MAILBOX, 1);
    await_progress(qemu, PROGRESS);
}

static void finish_loop(Qemu *qemu)
{
    uint64_t rounds;

    await_progress(qemu, PROGRESS);
    writel(qemu, MAILBOX, 0);
    await_value(qemu, FINISHED, 3);
    stop_trace(qemu);
    rounds = readq(qemu, ROUNDS);
    g_assert_cmpuint(readq(qemu, COUNTED), ==, LOOP_INSNS(rounds));
    g_assert_cmpuint(traced_instructions(qemu), ==, 1 + LOOP_INSNS(rounds) + 3);
}

static void test_migration(void)
{
    g_autoptr(Qemu) qemu = qemu_start("aarch64", MACHINE);

    start_loop(qemu);
    for (int i = 0; i < 3; i++) {
        qemu_migrate(qemu);
        await_progress(qemu, PROGRESS);
    }
    finish_loop(qemu);
    qemu_expect_complaints("");
}

static void test_released_snapshot(void)
{
    g_autoptr(Qemu) qemu = qemu_start_stored("aarch64", MACHINE, "aarch64-1");

    finish_loop(qemu);
    qemu_expect_complaints("");
}

static void test_reset(void)
{
    g_autoptr(Qemu) qemu = qemu_start("aarch64", MACHINE);

    start_loop(qemu);
    qmp(qemu, "system_reset", "", "");
    await_value(qemu, MAILBOX, 0);
    start_loop(qemu);
    finish_loop(qemu);
    qemu_expect_complaints("");
}

static void test_icount(void)
{
    g_autoptr(Qemu) qemu = qemu_start("aarch64", MACHINE "-icount shift=0");

    start_loop(qemu);
    finish_loop(qemu);
    qemu_expect_complaints("");
}

/* How many of the flow-logger's lines are of this @kind, and jump so far. */
static uint64_t count_flows(const char *log, unsigned kind, int64_t distance)
{
    uint64_t count = 0;

    for (const char *line = log; *line; line = strchr(line, '\n') + 1) {
        char *rest = (char *)line + strlen("flow");
        uint64_t its_kind = g_ascii_strtoull(rest, &rest, 16);
        uint64_t from = g_ascii_strtoull(rest, &rest, 16);
        uint64_t to = g_ascii_strtoull(rest, &rest, 16);

        count += its_kind == kind && (int64_t)(to - from) == distance;
    }
    return count;
}

/* A unit of one small file sees each branch, and disturbs neither device. */
static void test_third_unit(void)
{
    g_autoptr(Qemu) qemu =
        qemu_start_with_loggers("aarch64", MACHINE "-device flow-logger");
    g_autofree char *source = source_file("probe/tests/flow-logger.c");
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autofree char *log = NULL;
    uint64_t rounds;

    g_assert_cmpuint(g_strv_length(lines), <, 50);
    start_loop(qemu);
    finish_loop(qemu);
    rounds = readq(qemu, ROUNDS);
    log = qemu_log_lines("flow ");
    g_assert_cmpuint(count_flows(log, FLOW_COND_TAKEN, -16), ==, rounds - 1);
    /* The loop's TBZ in its odd rounds, its end, and the end of the wait. */
    g_assert_cmpuint(count_flows(log, FLOW_COND_NOT_TAKEN, 4), ==,
                     (rounds + 1) / 2 + 2);
    qemu_expect_complaints("");
}

static void test_storm(const void *arguments)
{
    static const char *const rules[] = {
        "etm0: TRC\\w+: written while the ETM is not idle",
        "etm0: TRCTRACEIDR: ID \\w+ is reserved",
        "tmc_etr0: \\w+: written while the TMC is running",
        "tmc_etr0: RWP: the buffer at \\w+ is not in RAM",
        "tmc_etr0: DBA: the scatter-gather",
        "tmc_etb0: MODE: this TMC has no mode",
        "funnel0: no writable register",
        "replicator0: .* takes no 8-bit access",
    };
    g_autoptr(Qemu) qemu = qemu_start("aarch64", arguments);
    g_autofree char *complaints = NULL;

    writeq(qemu, SEED, g_str_hash(arguments));
    qmp(qemu, "cont", "", "");
    await_value(qemu, SEED, 0);
    g_assert_cmpuint(readq(qemu, OVERFLOWS), >, 1000);
    g_assert_cmpuint(readq(qemu, CAPTURES), >, 1000);

    complaints = qemu_complaints();
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        ASSERT_MATCH(complaints, rules[i]);
    }
    ASSERT_MATCH(complaints, "\\A(.*\\n){1,100}\\z");

    start_loop(qemu);
    finish_loop(qemu);
    qemu_expect_complaints(complaints);
}

int main(int argc, char **argv)
{
    static const char *const storms[][2] = {
        {"/storm/el1", MACHINE "-S"},
        {"/storm/el2", MACHINE "-S -M virtualization=on"},
        {"/storm/icount", MACHINE "-S -M virtualization=on -icount shift=0"},
        {"/storm/long-counters", MACHINE "-S -M virtualization=on -cpu max"},
        {"/storm/truth", MACHINE "-S -global coresight.truth-dir=truth"},
    };

    drive_init(&argc, &argv);
    g_test_add_func("/migration", test_migration);
    g_test_add_func("/released-snapshot", test_released_snapshot);
    g_test_add_func("/reset", test_reset);
    g_test_add_func("/third-unit", test_third_unit);
    g_test_add_func("/icount", test_icount);
    for (size_t i = 0; i < G_N_ELEMENTS(storms); i++) {
        g_test_add_data_func(storms[i][0], storms[i][1], test_storm);
    }
    return g_test_run();
}
